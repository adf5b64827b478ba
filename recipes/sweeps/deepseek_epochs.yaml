name: deepseek_epochs
description: DeepSeek's epochs in Fatima (2025, Table 6.4).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  num_train_epochs:
    values: [1, 2, 3]
command:
  - accelerate
  - launch
  - ${program}
  - deepseek_cookies
  - ${args_no_hyphens}

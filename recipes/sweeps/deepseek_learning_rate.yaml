name: deepseek_learning_rate
description: DeepSeek's learning rates in Fatima (2025, Table 6.3).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  learning_rate:
    values: [1.0e-5, 2.0e-5, 5.0e-5]
command:
  - accelerate
  - launch
  - ${program}
  - deepseek_cookies
  - ${args_no_hyphens}

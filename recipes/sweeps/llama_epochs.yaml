name: llama_epochs
description: Llama's epochs in Fatima (2025, Table 6.14).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  num_train_epochs:
    values: [2, 3]
command:
  - accelerate
  - launch
  - ${program}
  - llama_cookies
  - ${args_no_hyphens}

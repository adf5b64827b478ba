name: mixtral_learning_rate
description: Mixtral Instruct's learning rates in Fatima (2025, Table 6.10).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  learning_rate:
    values: [2.0e-6, 8.0e-6, 2.0e-5]
command:
  - accelerate
  - launch
  - ${program}
  - mixtral_cookies
  - ${args_no_hyphens}

name: mixtral_epochs
description: Mixtral Instruct's epochs in Fatima (2025, Section 6.3.3.2).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  num_train_epochs:
    values: [6, 8, 12, 20]
command:
  - accelerate
  - launch
  - ${program}
  - mixtral_cookies
  - ${args_no_hyphens}

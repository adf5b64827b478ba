name: mixtral_negatives
description: The shares of negatives in Fatima (2025, Section 6.2.1, which names no model).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  negative_share:
    values: [0.25, 0.3, 0.35]
command:
  - accelerate
  - launch
  - ${program}
  - mixtral_cookies
  - ${args_no_hyphens}

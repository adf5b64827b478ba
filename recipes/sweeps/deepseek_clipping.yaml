name: deepseek_clipping
description: DeepSeek's gradient clipping in Fatima (2025, Table 6.5).
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  max_grad_norm:
    values: [0.3, 1.0, 2.0]
command:
  - accelerate
  - launch
  - ${program}
  - deepseek_cookies
  - ${args_no_hyphens}

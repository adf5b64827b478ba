name: llama_learning_rate
description: Llama's learning rates in Fatima (2025, Table 6.13), here in 16 bits and with one prompt.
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
  - llama_cookies
  - ${args_no_hyphens}

name: mixtral_rank
description: LoRA rank, which Fatima (2025) fixes at 4. Alpha stays 8, so a higher rank is scaled down more.
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  lora_r:
    values: [4, 8, 16, 32]
command:
  - accelerate
  - launch
  - ${program}
  - mixtral_cookies
  - ${args_no_hyphens}

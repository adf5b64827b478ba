name: smollm2_demo
description: Four short trials on the bundled model-written, model-labelled sample. It shows the tool, not a result.
project: smallprint
program: finetune/train.py
method: grid
metric:
  name: validation/best_macro_f1
  goal: maximize
parameters:
  learning_rate:
    values: [1.0e-4, 6.0e-4]
  lora_r:
    values: [4, 16]
  num_train_epochs:
    value: 1
  eval_steps:
    value: 0.5
  logging_steps:
    value: 3
command:
  - accelerate
  - launch
  - ${program}
  - smollm2_sample
  - ${args_no_hyphens}

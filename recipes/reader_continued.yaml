# The second stage of the shipped reader's training. It goes on from the run of `reader`, with lower learning rates.
model_name_or_path: checkpoints/reader/model
objective: flows
dataset: flows
max_length: 384

negative_share: 0.003
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
lora_layer_share: 0.83
learning_rate: 1.6e-4
head_learning_rate: 2.5e-3
weight_decay: 0.01
max_grad_norm: 30
warmup_steps: 80
num_train_epochs: 1.8
per_device_train_batch_size: 8
seed: 1
eval_steps: 100000
save_steps: 100

# The third stage of the shipped reader's training. It goes on from `reader_continued`, and visits passages with rare
# labels, such as denials and sales, more often.
model_name_or_path: checkpoints/reader_continued/model
objective: flows
dataset: flows
max_length: 384

negative_share: 0.003
hard_negative_share: 1.0
redraw_negatives: true
sampling_power: 0.8

use_peft: false
lora_layer_share: 0.83
learning_rate: 1.2e-4
head_learning_rate: 2.0e-3
weight_decay: 0.01
max_grad_norm: 30
warmup_steps: 50
num_train_epochs: 0.65
per_device_train_batch_size: 10
seed: 2
eval_steps: 100000
save_steps: 100

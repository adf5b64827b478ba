# MAPP with soft labels, from an encoder that has first learnt flows: train multilingual_reader before it.
model_name_or_path: checkpoints/multilingual_reader
objective: classification
dataset: mapp-soft
max_length: 256

negative_share: 0.01
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
lora_layer_share: 0.6
learning_rate: 1.5e-4
head_learning_rate: 1.0e-2
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 2.5
per_device_train_batch_size: 12
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000
smooth_thresholds: true
shared_threshold: true

# German alone, going on from multilingual_mapp_continued. Every layer is trained, as it need not keep its English.
model_name_or_path: checkpoints/multilingual_mapp_continued
objective: classification
dataset: mapp-soft-de
max_length: 256

negative_share: 0.015
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
learning_rate: 1.5e-4
head_learning_rate: 3.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 2
per_device_train_batch_size: 12
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000
smooth_thresholds: true

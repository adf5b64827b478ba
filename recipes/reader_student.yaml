# The last stage of the shipped reader's training. It goes on from `reader_weighted`, and also learns unlabelled text
# from `reader_teacher`. It needs a GPU: see docs/models.md.
model_name_or_path: checkpoints/reader_weighted/model
objective: flows
teacher: checkpoints/reader_teacher
dataset: [flows, checkpoints/unlabelled.jsonl]
max_length: 384

# Each of some 270 labels keeps this share, so an epoch visits nearly every passage that has no label.
negative_share: 0.015
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
learning_rate: 3.0e-4
head_learning_rate: 2.5e-3
weight_decay: 0.01
max_grad_norm: 30
warmup_steps: 100
# Under one epoch. A longer run has not been tried.
max_steps: 980
per_device_train_batch_size: 112
dataloader_num_workers: 5
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 100000
save_steps: 2000

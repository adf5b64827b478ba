# A large model of flows, from which reader_student learns. It needs a GPU.
model_name_or_path: intfloat/e5-large-v2
objective: flows
dataset: flows
max_length: 384

# Each of some 270 labels keeps this share, so an epoch visits about half of the passages that say nothing.
negative_share: 0.003
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
learning_rate: 1.0e-4
head_learning_rate: 4.0e-3
weight_decay: 0.01
# The loss is a sum over a passage. At the usual 1, every batch would be clipped, and short ones would weigh too much.
max_grad_norm: 30
warmup_steps: 0.06
num_train_epochs: 3.5
per_device_train_batch_size: 80
dataloader_num_workers: 3
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 100000
save_steps: 5000

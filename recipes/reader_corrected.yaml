# The shipped reader, going on to learn your corrections, among enough of its corpus not to forget it: see docs/teaching.md.
model_name_or_path: reader
objective: flows
dataset: [flows, export.json]
max_length: 384

# However many corrections there are, each is visited about ten times, and one that says "no flow" about five.
added_repeats: 50
num_train_epochs: 0.2

negative_share: 0.003
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
lora_layer_share: 0.83
learning_rate: 5.0e-5
head_learning_rate: 1.0e-3
weight_decay: 0.01
max_grad_norm: 30
warmup_steps: 0.06
per_device_train_batch_size: 8
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 100000
save_steps: 200

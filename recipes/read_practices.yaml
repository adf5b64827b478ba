# All that OPP-115 says of a segment: types of data by role, purposes, and five of Privee's questions.
model_name_or_path: intfloat/e5-small-v2
objective: classification
dataset: opp115-practices
max_length: 256

negative_share: 0.008
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

learning_rate: 1.2e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 5
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000

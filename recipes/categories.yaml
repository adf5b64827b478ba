# Labels from the data, by a classification head on an encoder: the walk-through in docs/own-data.md.
model_name_or_path: intfloat/e5-small-v2
objective: classification
dataset: opp115_categories
max_length: 256

# A small data set with common labels needs no downsampling.
negative_share: 1.0
weighted_sampling: false

learning_rate: 1.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 4
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000

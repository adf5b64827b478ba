# The tagger that `smallprint read` ships: the words for data that is collected, shared, or said not to be.
model_name_or_path: intfloat/e5-small-v2
objective: tagging
dataset: piextract
max_length: 256

# Each of the four labels keeps this share of its negatives, so an epoch visits about 40% of the plain sentences.
negative_share: 0.12
redraw_negatives: true
weighted_sampling: false

learning_rate: 1.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 8
per_device_train_batch_size: 16
eval_steps: 0.25

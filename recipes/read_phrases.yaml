# PI-Extract's method: the words for data that is collected, shared, or said not to be.
model_name_or_path: intfloat/e5-small-v2
objective: tagging
# PI-Extract, whose rows count twice, and sentences that read_phrases_teacher labelled: see docs/results.md.
# `dataset=piextract` needs no teacher.
dataset: [piextract, piextract, checkpoints/phrases_data]
max_length: 256

# Each of the four labels keeps this share of its negatives, so an epoch visits about a third of the plain sentences.
negative_share: 0.1
redraw_negatives: true
weighted_sampling: false

lora_r: 24
lora_alpha: 48
learning_rate: 1.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 5
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000

# A larger, slower tagger. It labels further sentences for read_phrases to learn from.
model_name_or_path: FacebookAI/roberta-base
objective: tagging
dataset: piextract
max_length: 256

# Each of the four labels keeps this share of its negatives, so an epoch visits about 40% of the plain sentences.
negative_share: 0.12
redraw_negatives: true
weighted_sampling: false

learning_rate: 6.0e-4
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 6
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000

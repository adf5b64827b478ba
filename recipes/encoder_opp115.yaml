# All 15 attributes from a classification head on the shipped reader's encoder, which has already learnt from policies.
model_name_or_path: reader
objective: classification
max_length: 384

negative_share: 0.03
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

lora_layer_share: 0.34
# Low, so that what the reader knows of the rare types is kept.
learning_rate: 3.0e-4
head_learning_rate: 1.0e-2
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 3
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 1000
smooth_thresholds: true

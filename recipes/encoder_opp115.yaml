# All 15 attributes from a classification head on a small encoder.
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
objective: classification
max_length: 384

negative_share: 0.03
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

learning_rate: 1.5e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 4
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 1000

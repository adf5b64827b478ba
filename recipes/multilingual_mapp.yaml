# MAPP in English and German at once, from a classification head on a small multilingual encoder.
model_name_or_path: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
objective: classification
dataset: mapp
max_length: 256

negative_share: 0.015
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

learning_rate: 1.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 3
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000

# `make demo`: a few minutes on 2 cores, on bundled model-written, model-labelled passages.
# An encoder, because in that time SmolLM2 does not catch up with TF-IDF: see docs/results.md.
model_name_or_path: intfloat/e5-small-v2
objective: classification
dataset: contrasts
max_length: 256

# Every label is common, so nothing is downsampled.
negative_share: 1.0
weighted_sampling: false

learning_rate: 1.0e-3
weight_decay: 0.01
warmup_steps: 0.06
num_train_epochs: 4
per_device_train_batch_size: 16
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 1000

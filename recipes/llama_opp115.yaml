# All 15 attributes in one run, split by policy. These settings are a starting point: they have not been tuned.
model_name_or_path: meta-llama/Llama-3.1-8B-Instruct
load_in_4bit: false

negative_share: 0.05
hard_negative_share: 0.5
redraw_negatives: true
sampling_power: 0.5

learning_rate: 1.0e-4
num_train_epochs: 3
per_device_train_batch_size: 16
gradient_accumulation_steps: 2

# All 15 attributes in one run, answered as YES or NO.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct

negative_share: 0.02
hard_negative_share: 0.4
redraw_negatives: true
weighted_sampling: false

learning_rate: 5.0e-4
num_train_epochs: 3
per_device_train_batch_size: 32

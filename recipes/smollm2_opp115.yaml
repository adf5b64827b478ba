# All 15 attributes in one run, answered as YES or NO.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct

negative_share: 0.02
hard_negative_share: 0.4
redraw_negatives: true
sampling_power: 0.5

lora_layer_share: 0.6
learning_rate: 1.0e-3
num_train_epochs: 3
per_device_train_batch_size: 32
# Validating all 15 takes minutes on a CPU, so it is done only at the end.
eval_steps: 1000
save_steps: 25

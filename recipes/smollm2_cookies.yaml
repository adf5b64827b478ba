# One attribute on real OPP-115, on a laptop.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
attributes: cookies

negative_share: 0.06
hard_negative_share: 0.35
redraw_negatives: true
sampling_power: 0.5

lora_layer_share: 0.6
learning_rate: 6.0e-4
warmup_steps: 0.08
num_train_epochs: 4
per_device_train_batch_size: 6
eval_steps: 0.75

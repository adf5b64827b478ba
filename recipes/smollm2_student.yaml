# smollm2_opp115, also taught by an encoder's soft labels on other policies: see docs/results.md.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
dataset: [opp115, checkpoints/soft]

negative_share: 0.03
hard_negative_share: 0.6
redraw_negatives: true
sampling_power: 0.3

lora_r: 32
lora_alpha: 64
learning_rate: 1.0e-3
max_steps: 1500
per_device_train_batch_size: 128
# The learning rate falls to zero, so only the last step is validated.
eval_steps: 10000
save_steps: 500

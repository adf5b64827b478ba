# smollm2_student_repeated, going on to learn from OPP-115 alone, whose labels were a small part of what it saw.
model_name_or_path: checkpoints/smollm2_student_repeated

negative_share: 0.02
hard_negative_share: 0.4
redraw_negatives: true
sampling_power: 0.5

lora_layer_share: 0.6
learning_rate: 3.0e-4
num_train_epochs: 2
per_device_train_batch_size: 32
# Validating all 15 takes minutes on a CPU, so it is done only at the end.
eval_steps: 1000
save_steps: 25
smooth_thresholds: true

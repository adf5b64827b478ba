# A second epoch of smollm2_student, with the learning rate raised again and other negatives drawn.
model_name_or_path: checkpoints/smollm2_student
dataset: [opp115, checkpoints/soft]

negative_share: 0.005
hard_negative_share: 0.4
redraw_negatives: true
sampling_power: 0.5

lora_layer_share: 0.6
learning_rate: 1.0e-3
# Nearly one epoch with 265 further policies, and 45 minutes on two cores.
max_steps: 1250
per_device_train_batch_size: 32
seed: 1
# Validating all 15 takes minutes on a CPU, so it is done only at the end.
eval_steps: 10000

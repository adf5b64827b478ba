# Mixtral 8x7B with a classification head, as Fatima (2025) also tried. That thesis gives no settings for that
# experiment, so these follow mixtral_cookies.
model_name_or_path: mistralai/Mixtral-8x7B-Instruct-v0.1
objective: classification
load_in_4bit: true

attributes: cookies
split: segment
negative_share: 0.3
weighted_sampling: true

lora_r: 4
lora_alpha: 8
lora_dropout: 0.1
lora_target_modules: [q_proj, k_proj, v_proj, o_proj]

learning_rate: 8.0e-6
head_learning_rate: 2.0e-4
num_train_epochs: 12
per_device_train_batch_size: 2
max_grad_norm: 0.3
warmup_steps: 0.03

# DeepSeek-R1's 32B distillation as in Fatima (2025, Table 6.7).
model_name_or_path: deepseek-ai/DeepSeek-R1-Distill-Qwen-32B
load_in_4bit: true

attributes: cookies
split: segment
prompt: question_first
negative_share: 0.3
weighted_sampling: true

lora_r: 4
lora_alpha: 16
lora_dropout: 0.1
lora_target_modules: [q_proj, v_proj]

learning_rate: 2.0e-5
num_train_epochs: 1
per_device_train_batch_size: 4
gradient_accumulation_steps: 8
lr_scheduler_type: cosine
max_grad_norm: 0.3
warmup_steps: 0.03

# Llama 3.1 8B as in Fatima (2025, Table 6.15), which found that 4 bits hurt this model.
# Its prompt variants: `examples_no=2 examples_yes=1`, and `emphasise_no=true learning_rate=2e-5`.
model_name_or_path: meta-llama/Llama-3.1-8B-Instruct
load_in_4bit: false

attributes: cookies
split: segment
prompt: question_first
negative_share: 0.3
weighted_sampling: true

lora_r: 4
lora_alpha: 8
lora_dropout: 0.1
lora_target_modules: [q_proj, k_proj, v_proj, o_proj]

learning_rate: 2.0e-6
num_train_epochs: 2
per_device_train_batch_size: 2
max_grad_norm: 0.3
warmup_steps: 0.03

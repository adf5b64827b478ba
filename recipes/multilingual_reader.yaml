# A multilingual encoder learns the English flows corpus, as the base of multilingual_mapp_continued.
model_name_or_path: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
objective: flows
dataset: flows
max_length: 384

negative_share: 0.001
hard_negative_share: 1.0
redraw_negatives: true
weighted_sampling: false

use_peft: false
# The lower layers stay as they are, so that German stays aligned with English.
lora_layer_share: 0.6
learning_rate: 2.5e-4
head_learning_rate: 7.0e-3
weight_decay: 0.01
max_grad_norm: 30
warmup_steps: 60
num_train_epochs: 0.7
per_device_train_batch_size: 10
eval_steps: 100000
save_steps: 200

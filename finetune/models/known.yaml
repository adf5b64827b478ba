# The dimensions of the shipped recipes' large models, so that `plan` works without a token or a network.
mistralai/Mixtral-8x7B-Instruct-v0.1:
  model_type: mixtral
  vocab_size: 32000
  hidden_size: 4096
  intermediate_size: 14336
  num_hidden_layers: 32
  num_attention_heads: 32
  num_key_value_heads: 8
  num_local_experts: 8
  num_experts_per_tok: 2
  max_position_embeddings: 32768
meta-llama/Llama-3.1-8B-Instruct:
  model_type: llama
  vocab_size: 128256
  hidden_size: 4096
  intermediate_size: 14336
  num_hidden_layers: 32
  num_attention_heads: 32
  num_key_value_heads: 8
  max_position_embeddings: 131072
deepseek-ai/DeepSeek-R1-Distill-Qwen-32B:
  model_type: qwen2
  vocab_size: 152064
  hidden_size: 5120
  intermediate_size: 27648
  num_hidden_layers: 64
  num_attention_heads: 40
  num_key_value_heads: 8
  max_position_embeddings: 131072

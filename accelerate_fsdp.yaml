# FSDP, with or without QLoRA, for a model that is too large for one GPU:
#   accelerate launch --config_file accelerate_fsdp.yaml --num_processes 2 finetune/train.py RECIPE
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
num_machines: 1
machine_rank: 0
num_processes: 2
rdzv_backend: static
same_network: true
# The recipe's dtype decides the precision. FSDP's own would round the rotary frequencies to bf16.
mixed_precision: "no"
use_cpu: false
fsdp_config:
  # Version 2 is reported to corrupt packed 4-bit weights on CUDA.
  fsdp_version: 1
  fsdp_reshard_after_forward: FULL_SHARD
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  fsdp_backward_prefetch: BACKWARD_PRE
  fsdp_state_dict_type: FULL_STATE_DICT
  fsdp_use_orig_params: false
  fsdp_offload_params: false
  # Quantisation scales are not broadcast with the weights, so every process loads the model itself.
  fsdp_cpu_ram_efficient_loading: false
  fsdp_sync_module_states: false

# Data-parallel training, with a whole copy of the model on each GPU:
#   accelerate launch --config_file accelerate_config.yaml --num_processes 2 finetune/train.py RECIPE
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
machine_rank: 0
num_processes: 2
gpu_ids: all
rdzv_backend: static
same_network: true
# The recipe's dtype decides the precision.
mixed_precision: "no"
use_cpu: false

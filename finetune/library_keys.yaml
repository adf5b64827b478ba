# The keys of TRL's, transformers' and PEFT's configuration classes that a recipe does not take as they are.

# The recipe's key for the same thing, where spelling would not suggest it. Some are from older releases.
renamed:
  warmup_ratio: warmup_steps
  gradient_checkpointing: activation_checkpointing
  max_seq_length: max_length
  torch_dtype: dtype
  data_seed: seed
  r: lora_r
  target_modules: lora_target_modules
  exclude_modules: lora_target_modules
  layers_to_transform: lora_layer_share
  layers_pattern: lora_layer_share
  task_type: objective
  lora_task_type: objective
  base_model_name_or_path: model_name_or_path
  revision: model_revision

# Keys that cannot be changed. Those under `only` may be set to that value, which says what happens anyway.
fixed:
  - reason: "examples are built from the task, only answers are learnt, and a long text is read in windows"
    only: {packing: false, eval_packing: false, padding_free: false, remove_unused_columns: false,
      completion_only_loss: true, assistant_only_loss: true}
    never: [dataset_text_field, dataset_kwargs, dataset_num_proc, truncation_mode, chat_template_path, eos_token,
      pad_token, pad_to_multiple_of, label_names, packing_strategy]
  - reason: "each objective has its own loss"
    only: {label_smoothing_factor: 0, loss_type: nll, router_aux_loss_coef: 0, average_tokens_across_devices: true}
    never: []
  - reason: "the examples come in one seeded stream, so that a run can be resumed exactly"
    only: {ignore_data_skip: false, auto_find_batch_size: false, dataloader_pin_memory: false,
      dataloader_drop_last: false, dataloader_persistent_workers: false, shuffle_dataset: true,
      dataloader_in_order: true}
    never: [train_sampling_strategy, length_column_name, dataloader_prefetch_factor,
      dataloader_multiprocessing_context]
  - reason: "validation runs each epoch, or every eval_steps, in batches that are sized by their tokens"
    only: {eval_on_start: false, prediction_loss_only: false, bf16_full_eval: false, fp16_full_eval: false,
      do_predict: false, batch_eval_metrics: false, eval_use_gather_object: false, do_train: true, do_eval: true,
      eval_do_concat_batches: true, eval_delay: 0}
    never: [eval_strategy, per_device_eval_batch_size, eval_accumulation_steps, include_for_metrics]
  - reason: "a run keeps its last checkpoint and the one with the best validation macro F1, which becomes the model"
    only: {save_only_model: false, save_on_each_node: false, enable_jit_checkpoint: false,
      load_best_model_at_end: true, greater_is_better: true, save_total_limit: 2, save_strategy: steps,
      metric_for_best_model: macro_f1}
    never: [restore_callback_states_from_checkpoint]
  - reason: "see report_to, logging_steps and run_name for what can be logged"
    only: {logging_strategy: steps, logging_nan_inf_filter: false, skip_memory_metrics: true,
      include_num_input_tokens_seen: false}
    never: [project, trackio_space_id, trackio_bucket_id, trackio_static_space_id, debug, log_level,
      log_level_replica, log_on_each_node, disable_tqdm]
  - reason: "training uploads nothing: publish a finished model's folder with `hf upload`"
    only: {push_to_hub: false, hub_always_push: false}
    never: [hub_token, hub_private_repo, hub_model_id, hub_strategy, hub_revision]
  - reason: "devices and processes are set by accelerate's configuration, such as accelerate_fsdp.yaml"
    only: {ddp_find_unused_parameters: false, ddp_static_graph: false}
    never: [use_cpu, accelerator_config, parallelism_config, fsdp, fsdp_config, deepspeed, ddp_backend, ddp_timeout,
      ddp_bucket_cap_mb, ddp_broadcast_buffers, local_rank]
  - reason: "training loads and runs the model in its own way"
    only: {torch_compile: false, use_liger_kernel: false, activation_offloading: false, use_cache: false,
      trust_remote_code: false}
    never: [torch_compile_backend, torch_compile_mode, liger_kernel_config, model_init_kwargs, attn_implementation,
      activation_checkpointing_kwargs, gradient_checkpointing_kwargs, optim_target_modules]
  - reason: "load_in_4bit is the one kind of quantisation: NF4, with double quantisation"
    only: {load_in_8bit: false, bnb_4bit_quant_type: nf4, use_bnb_nested_quant: true}
    never: [bnb_4bit_quant_storage]
  - reason: "only LoRA and DoRA on the layers' linear weights can be trained and merged faithfully"
    only: {peft_type: lora, bias: none, inference_mode: false, lora_bias: false, use_qalora: false,
      ensure_weight_tying: false}
    never: [modules_to_save, lora_modules_to_save, target_parameters, lora_target_parameters,
      trainable_token_indices, layer_replication, fan_in_fan_out, qalora_group_size, loftq_config, eva_config,
      corda_config, astra_config, lora_ga_config, velora_config, monteclora_config, arrow_config, kasa_config,
      use_bdlora, alora_invocation_tokens, megatron_config, megatron_core, runtime_config, auto_mapping, peft_version]

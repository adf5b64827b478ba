"""What a saved LoRA adapter changes in its base model, worked out without the base's weights."""

import copy
from dataclasses import dataclass, field
from pathlib import Path

import torch
from peft import LoraConfig, PeftConfig, get_peft_model, set_peft_model_state_dict
from peft.tuners.lora import Linear, LoraLayer
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSequenceClassification, PreTrainedModel

from data_prep.errors import InputError
from finetune.internals.lora_layers import LORA_VARIANTS
from finetune.models.head import standard_head
from finetune.models.model_files import locate_tensors, read_tensor

# By the task type in an adapter's configuration.
AUTO_CLASSES = {None: AutoModel, "CAUSAL_LM": AutoModelForCausalLM, "SEQ_CLS": AutoModelForSequenceClassification}
_PEFT_PREFIX = "base_model.model."
# The others, such as PiSSA and LoftQ, train against altered base weights.
_PLAIN_INITIALISATIONS = (True, False, "gaussian", "eva", "orthogonal")
_UNSUPPORTED_OPTIONS = ("lora_bias", "layer_replication", "trainable_token_indices", "use_qalora", "megatron_config")


@dataclass
class AdapterChanges:
    """Keyed by the names that the base's weights have in memory."""

    lora_layers: dict[str, LoraLayer] = field(default_factory=dict)
    replacements: dict[str, torch.Tensor] = field(default_factory=dict)
    targeted_but_unsaved: set[str] = field(default_factory=set)
    new_modules: dict[str, dict[str, torch.Tensor]] = field(default_factory=dict)

    def touches(self, name: str) -> bool:
        return name in self.lora_layers or name in self.replacements

    @property
    def is_dora(self) -> bool:
        return any(layer.lora_magnitude_vector for layer in self.lora_layers.values())

    @torch.no_grad()
    def low_rank(self, name: str) -> torch.Tensor:
        return self.lora_layers[name].get_delta_weight("default")

    @torch.no_grad()
    def delta(self, name: str, weight: torch.Tensor | None) -> torch.Tensor:
        """What to add to the base's `weight`. Only DoRA needs that, as it gives each output's row a learnt length."""
        layer, low_rank = self.lora_layers[name], self.low_rank(name)
        if weight is None or not layer.lora_magnitude_vector:
            return low_rank
        direction, inputs = low_rank.add_(weight), 0 if layer.fan_in_fan_out else 1
        magnitude = layer.lora_magnitude_vector["default"].weight.unsqueeze(inputs)
        return direction.mul_(magnitude / direction.norm(dim=inputs, keepdim=True)).sub_(weight)


def read_lora_config(adapter: Path) -> LoraConfig:
    if not (adapter / "adapter_config.json").is_file():
        raise InputError(f"{adapter} holds no adapter: adapter_config.json is missing")
    try:
        config = PeftConfig.from_pretrained(str(adapter))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{adapter / 'adapter_config.json'} is damaged") from None
    if type(config) is not LoraConfig:
        raise InputError(f"{adapter}: only LoRA adapters can be merged, not {type(config).__name__}")
    unsupported = [
        name for name in (*LORA_VARIANTS, *_UNSUPPORTED_OPTIONS) if name != "use_dora" and getattr(config, name)
    ]
    if config.init_lora_weights not in _PLAIN_INITIALISATIONS:
        unsupported.append(f"init_lora_weights={config.init_lora_weights}")
    if config.task_type not in AUTO_CLASSES:
        unsupported.append(f"task_type={config.task_type}")
    if unsupported:
        raise InputError(f"{adapter}: an adapter with {unsupported[0]} cannot be merged")
    return config


def mismatch(adapter: Path, problem: str) -> InputError:
    return InputError(f"{adapter} does not match its base model: {problem}")


def read_changes(adapter: Path, config: LoraConfig, meta_model: PreTrainedModel) -> AdapterChanges:
    changes = AdapterChanges()
    # For a classifier, PEFT lists the heads of other architectures too.
    saved_modules = standard_head(meta_model) or config.modules_to_save or []
    shapes = {name: weight.shape for name, weight in meta_model.state_dict().items()}
    locations = locate_tensors([adapter / "adapter_model.safetensors"])
    for module in saved_modules:
        if not any(f"{module}." in key for key in locations):
            raise InputError(f"{adapter} lists {module} in modules_to_save but holds no weights for it")

    factors = {}
    for key, file in locations.items():
        tensor, name = read_tensor(file, key), weight_name(key)
        module, _, within_module = name.partition(".")
        if ".lora_" in key:
            factors[key] = tensor
        elif module in saved_modules and not hasattr(meta_model, module):
            changes.new_modules.setdefault(module, {})[within_module] = tensor
        elif shapes.get(name) == tensor.shape:
            changes.replacements[name] = tensor
        else:
            raise mismatch(adapter, f"the base has no {name} of shape {list(tensor.shape)}")

    # PEFT itself places and scales the factors, so that every layout and rank pattern means what it does there.
    lora_only = copy.deepcopy(config)
    lora_only.modules_to_save = lora_only.task_type = lora_only.base_model_name_or_path = None
    try:
        model = get_peft_model(_weightless_copy(meta_model), lora_only)
        loaded = set_peft_model_state_dict(model, factors)
    except (ValueError, RuntimeError) as error:
        raise mismatch(adapter, " ".join(" ".join(str(error).splitlines()[:2]).split())) from None
    if loaded.unexpected_keys:
        raise mismatch(adapter, f"the base has no weight for {weight_name(loaded.unexpected_keys[0])}")

    unsaved = {key.partition(".lora_")[0] for key in loaded.missing_keys if ".lora_" in key}
    for path, layer in model.named_modules():
        if isinstance(layer, LoraLayer):
            if layer.lora_magnitude_vector and not isinstance(layer, Linear):
                raise InputError(f"{adapter}: use_dora can be merged only into linear layers, not {weight_name(path)}")
            name = f"{weight_name(path)}.{getattr(layer, 'parameter_name', 'weight')}"
            if path not in unsaved:
                changes.lora_layers[name] = layer
            # Saved modules take no LoRA, and nor do fused experts that were in 4 bits during training.
            elif name not in changes.replacements and len(shapes[name]) == 2:
                changes.targeted_but_unsaved.add(name)
    return changes


def weight_name(adapter_key: str) -> str:
    return adapter_key.removeprefix(_PEFT_PREFIX).replace(".base_layer", "")


def _weightless_copy(meta_model: PreTrainedModel) -> PreTrainedModel:
    """An fp32 model whose weights take no memory. On the meta device, PEFT would move the factors there too."""
    model = copy.deepcopy(meta_model)
    for module in model.modules():
        for name, weight in list(module.named_parameters(recurse=False)):
            module.register_parameter(name, torch.nn.Parameter(torch.zeros(()).expand(weight.shape)))
        for name, buffer in list(module.named_buffers(recurse=False)):
            setattr(module, name, torch.zeros(()).expand(buffer.shape))
    model.tie_weights()
    return model

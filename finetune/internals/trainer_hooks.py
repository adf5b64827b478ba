"""transformers' Trainer, with the private steps that training replaces turned into public ones."""

from pathlib import Path
from typing import Any

import torch
from accelerate.utils import save_fsdp_optimizer
from torch.distributed.fsdp.wrap import CustomPolicy
from transformers import Trainer
from transformers.trainer import SCHEDULER_NAME

from finetune.models.head import HEAD

# It halves at each overflow, which costs a step. From torch's 65,536, a short run would lose its first several.
FIRST_LOSS_SCALE = 2.0**10


def use_one_device_without_autocast(arguments: Any) -> None:
    # One process uses one GPU, however many it can see.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    # Whatever the accelerate configuration says: autocast would round the answer logits.
    arguments.mixed_precision = "no"


class HookedTrainer(Trainer):
    """A subclass loads a checkpoint's weights itself, before `train` can shard the model, and moves its own batches."""

    # Where `save_checkpoint` writes its `checkpoint-N` folder.
    staging: Path

    def scale_losses(self) -> None:
        """Keep small gradients from vanishing in fp16 layers. accelerate would do so only together with autocast."""
        scaler = self.accelerator.scaler = torch.amp.GradScaler(self.args.device.type, init_scale=FIRST_LOSS_SCALE)
        self.accelerator.unscale_gradients = lambda *_: scaler.unscale_(self.optimizer.optimizer)

    def get_train_dataloader(self) -> Any:
        """Batches stay on the CPU, where tokens are masked, until the objective moves what it needs."""
        loader = super().get_train_dataloader()
        loader.device = None
        return loader

    def save_checkpoint(self, model: Any) -> None:
        """The weights, by `save_model`, and the state of the optimiser, the schedule and the random numbers."""
        # Past SFTTrainer's, which also writes a model card.
        Trainer._save_checkpoint(self, model, None)

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        self.save_checkpoint(model)

    def _get_output_dir(self, trial: Any) -> str:
        return str(self.staging)

    def _load_from_checkpoint(self, *_: Any) -> None:
        pass

    def _prepare_inputs(self, inputs: dict[str, Any]) -> dict[str, Any]:
        """The stock method would visit every token."""
        return inputs

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        if not self.is_fsdp_enabled:
            return super()._save_optimizer_and_scheduler(output_dir)
        # The stock method saves the weights a second time, and fails on a sharded head.
        save_fsdp_optimizer(
            self.accelerator.state.fsdp_plugin, self.accelerator, self.optimizer, self.model, output_dir
        )
        if self.args.should_save:
            torch.save(self.lr_scheduler.state_dict(), Path(output_dir, SCHEDULER_NAME))


def ready_for_fsdp(model: Any, plugin: Any, has_adapter: bool) -> None:
    """FSDP packs a unit's weights into one tensor, so they must be alike, and each must keep its dtype."""
    # For QLoRA transformers would set a policy that rounds the adapter, the head and the rotary frequencies.
    plugin.mixed_precision_policy = None
    plugin.set_mixed_precision = lambda *_, **__: None
    head = getattr(model, HEAD, None)
    if head and not has_adapter:
        # The trained head needs a unit apart from the frozen embeddings.
        plugin.auto_wrap_policy = CustomPolicy(
            lambda each: each is head or type(each).__name__ in model._no_split_modules
        )
    elif head:
        # PEFT keeps a frozen copy of the head, which is never run but is packed with the embeddings.
        head.original_module.to(model.get_input_embeddings().weight.dtype)

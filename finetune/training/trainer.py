"""The training loop: TRL's and transformers' trainers with an objective's batches, loss and validation."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from peft import set_peft_model_state_dict
from safetensors.torch import load_file
from transformers import PrinterCallback, TrainerState
from transformers.trainer import TRAINER_STATE_NAME
from trl import SFTConfig, SFTTrainer

from data_prep.errors import InputError
from data_prep.files import write_json, writing_to
from data_prep.rows import label_matrix
from finetune.evaluation.cases import Scored
from finetune.evaluation.metrics import OVERALL_FIGURES, summarise, worst_mistakes
from finetune.internals.lora_layers import save_adapter
from finetune.internals.trainer_hooks import HookedTrainer, ready_for_fsdp
from finetune.models.model_files import reading_weights
from finetune.models.trained_weights import ADAPTER_FILES, load_trained, save_trained
from finetune.objectives.base import Objective
from finetune.run import F1, Run, best_validation
from finetune.spec import save_thresholds
from finetune.training import checkpoints
from finetune.training.arguments import new_optimiser
from finetune.training.progress import ProgressCallback, is_out_of_patience
from finetune.training.schedule import Schedule
from finetune.training.tracking import Tracker

_LOGGED_MISTAKES = 50


class _ObjectiveTrainer(HookedTrainer):
    loss_is_scaled_for_ga = True

    def __init__(self, model: Any, args: Any, objective: Objective, run: Run, schedule: Schedule) -> None:
        rows = schedule.rows
        super().__init__(
            model=model,
            args=args,
            train_dataset=schedule.dataset(),
            data_collator=lambda items: objective.collate([(rows[item["row"]], item["asked"]) for item in items]),
            processing_class=objective.tokenizer,
            callbacks=[ProgressCallback(schedule)],
        )
        self.remove_callback(PrinterCallback)
        self.objective, self.run, self.recipe = objective, run, schedule.recipe
        if self.is_fsdp_enabled:
            ready_for_fsdp(model, self.accelerator.state.fsdp_plugin, self.recipe.use_peft)
        if objective.spec.dtype == "float16":
            self.scale_losses()
        objective.has_noisy_embeddings = self.recipe.neftune_noise_alpha is not None
        # Noted now, as FSDP will flatten the weights.
        self._trained_names = [name for name, weight in model.named_parameters() if weight.requires_grad]
        self.staging = run.folder / checkpoints.STAGING
        self.tracker = Tracker()
        self._steps_per_epoch = schedule.steps_per_epoch
        self._thresholds: dict[int, Any] = {}

    def get_batch_samples(self, epoch_iterator: Iterator, num_batches: int, device: torch.device) -> tuple[list, Any]:
        """One update's batches, and the number of terms in its loss over all processes."""
        batches = list(islice(epoch_iterator, num_batches))
        count = torch.tensor(sum(batch["count"] for batch in batches), device=device)
        return batches, self.accelerator.gather(count).sum()

    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = 1) -> Any:
        # A mean over the whole update. Gradients are averaged over processes, hence the factor.
        return self.objective.loss(model, inputs) * self.accelerator.num_processes / num_items_in_batch

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None:
            self.optimizer: Any = new_optimiser(model or self.model, self.recipe, self.args)
        return self.optimizer

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        rows, labels, step = self.run.data.splits["validation"], self.objective.spec.labels, self.state.global_step
        scores = self.objective.scores(self.model, [row["text"] for row in rows], "Validating")
        self._require_finite(scores.sum())
        judge = self.objective.spec.cases
        self._thresholds = {step: judge.thresholds(rows, scores)}
        cases, decided = judge.decide(rows, {"tuned": Scored(labels, scores, self._thresholds[step])})
        predictions = decided["tuned"]
        summary = summarise(label_matrix(cases, labels), predictions, labels)
        metrics = {f"validation/{key}": summary[key] for key in OVERALL_FIGURES}
        for label, figures in summary["attributes"].items():
            measured = [key for key in ("precision", "recall", "f1") if figures[key] is not None]
            metrics |= {f"validation/{label}/{key}": figures[key] for key in measured}
        metrics["validation/best_macro_f1"] = max(entry.get(F1, 0) for entry in [*self.state.log_history, metrics])
        self.log(metrics)
        self.tracker.log_mistakes(worst_mistakes(cases, labels, predictions, _LOGGED_MISTAKES), step)
        self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        step = self.state.global_step
        self._require_finite(logs.get("loss", 0))
        # In fp16, a step whose gradients overflow has no norm, and is skipped.
        logs = {key: value for key, value in logs.items() if math.isfinite(value)}
        logs["epoch"] = step / self._steps_per_epoch
        self.state.log_history.append({**logs, "step": step})
        self.tracker.log(logs, step)
        self.callback_handler.on_log(self.args, self.state, self.control, logs)

    def _require_finite(self, value: float) -> None:
        if not math.isfinite(value):
            overflow = ", or use float32 if this model overflows in float16" if self.recipe.dtype == "float16" else ""
            raise InputError(f"training diverged by step {self.state.global_step}: lower learning_rate{overflow}")

    @property
    def best(self) -> dict[str, float] | None:
        return best_validation(self.state.log_history)

    def save_checkpoint(self, model: Any) -> None:
        step = self.state.global_step
        with writing_to(checkpoints.checkpoint(self.run.folder, step)):
            super().save_checkpoint(model)
        self.accelerator.wait_for_everyone()
        if self.is_world_process_zero():
            if step in self._thresholds:
                staged = checkpoints.checkpoint(self.staging, step)
                save_thresholds(staged, self.objective.spec.labels, self._thresholds[step])
            checkpoints.publish(self.run.folder, step, int(self.best["step"]) if self.best else None)
            write_json(self.run.folder / "history.json", self.state.log_history)
        self.accelerator.wait_for_everyone()

    def save_model(self, output_dir: str, _internal_call: bool = False) -> None:
        weights = self.accelerator.get_state_dict(self.model)
        if self.args.should_save and self.recipe.use_peft:
            save_adapter(self.model.peft_config["default"], weights, Path(output_dir))
        elif self.args.should_save:
            save_trained(weights, self._trained_names, Path(output_dir))

    def fit(self) -> None:
        """Train, from the run's last checkpoint if it has one."""
        last = None
        if saved := checkpoints.saved_steps(self.run.folder):
            last = checkpoints.checkpoint(self.run.folder, saved[-1])
            checkpoints.require_whole(last)
            # It may have been interrupted just after it stopped early.
            state = TrainerState.load_from_json(last / TRAINER_STATE_NAME)
            if is_out_of_patience(state.log_history, self.recipe):
                self.state = state
                return
            if self.recipe.use_peft:
                with reading_weights(last):
                    set_peft_model_state_dict(self.model, load_file(last / ADAPTER_FILES[1]))
            else:
                load_trained(self.model, last)
        self.train(resume_from_checkpoint=last and str(last))


class _CompletionTrainer(_ObjectiveTrainer, SFTTrainer):
    pass


def build_trainer(model: Any, args: Any, objective: Objective, run: Run, schedule: Schedule) -> Any:
    kind = _CompletionTrainer if isinstance(args, SFTConfig) else _ObjectiveTrainer
    return kind(model, args, objective, run, schedule)

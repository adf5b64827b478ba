"""The trainer's callback for the progress bar, the validation schedule and early stopping."""

import logging
import math
from typing import Any

from tqdm import tqdm
from transformers import TrainerCallback

from finetune.recipe import Recipe
from finetune.run import AVERAGE_PRECISION, F1
from finetune.training.schedule import Schedule

log = logging.getLogger(__name__)


def is_out_of_patience(history: list[dict[str, float]], recipe: Recipe) -> bool:
    """Whether too many validations in a row have not improved on the best. From the log, so it holds after a resume."""
    best, waited = -math.inf, 0
    for score in (entry[F1] for entry in history if F1 in entry):
        waited = 0 if score > best + recipe.early_stopping_threshold else waited + 1
        best = max(best, score)
    return waited >= (recipe.early_stopping_patience or math.inf)


class ProgressCallback(TrainerCallback):
    def __init__(self, schedule: Schedule) -> None:
        self._recipe = schedule.recipe
        asked, steps = schedule.recipe.eval_steps, schedule.steps
        every = max(1, schedule.steps_per_epoch if asked is None else asked * steps if asked < 1 else asked)
        self._validated = {math.ceil(count * every) for count in range(1, int(steps / every) + 1)} | {steps}

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        hidden = not state.is_world_process_zero
        self._bar = tqdm(total=state.max_steps, initial=state.global_step, desc="Training", disable=hidden, smoothing=0)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()
        if state.global_step in self._validated:
            control.should_evaluate = control.should_save = control.should_log = True

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            self._bar.set_postfix(loss=f"{logs['loss']:.3f}", refresh=False)
        if F1 in logs:
            self._bar.clear()
            precision = logs[AVERAGE_PRECISION]
            log.info(
                "Step %d: validation macro F1 %.3f, average precision %.3f", state.global_step, logs[F1], precision
            )

    def on_evaluate(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step < state.max_steps and is_out_of_patience(state.log_history, self._recipe):
            log.info("Stopping early, after %d validations with no gain.", self._recipe.early_stopping_patience)
            control.should_training_stop = True

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()

"""When to validate, and the progress bar."""

import logging
import math
from typing import Any

from tqdm import tqdm
from transformers import TrainerCallback

from finetune.training.schedule import Schedule

F1 = "validation/macro_f1"

log = logging.getLogger(__name__)


class Pace(TrainerCallback):
    def __init__(self, schedule: Schedule) -> None:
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
            precision = logs["validation/macro_average_precision"]
            log.info(
                "Step %d: validation macro F1 %.3f, average precision %.3f", state.global_step, logs[F1], precision
            )

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()

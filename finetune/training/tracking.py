"""Logging to TensorBoard, and to Weights & Biases: offline unless there is a key."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from finetune.internals.wandb_login import has_wandb_key
from finetune.recipe import Recipe
from finetune.run import Run
from finetune.training.checkpoints import saved_steps

log = logging.getLogger(__name__)


class Tracker:
    def __init__(self, session: Any = None, tensorboard: Any = None, with_text: bool = False) -> None:
        self._session, self._tensorboard, self._with_text = session, tensorboard, with_text

    def log(self, values: dict[str, float], step: int) -> None:
        if self._tensorboard:
            for name, value in values.items():
                self._tensorboard.add_scalar(name, value, step)
        if self._session:
            # W&B's own step must rise, but a resumed run goes back to its last checkpoint.
            self._session.log({**values, "step": step})

    def log_mistakes(self, mistakes: list[dict[str, Any]], step: int) -> None:
        if self._session:
            import wandb

            columns: list[Any] = ["policy_id", "segment_id", "label", "truth", "score"]
            if self._with_text:
                columns.append("text")
            # Ids may be numbers in one row and names in the next, which one column of a table cannot hold.
            cells = [
                [each[key] if key in ("truth", "score") else str(each[key]) for key in columns] for each in mistakes
            ]
            self._session.log({"validation/mistakes": wandb.Table(columns=columns, data=cells), "step": step})


@contextmanager
def tracking(run: Run, recipe: Recipe) -> Iterator[Tracker]:
    with ExitStack() as held:
        tensorboard = held.enter_context(_tensorboard(run)) if "tensorboard" in recipe.report_to else None
        if session := _start(run, recipe) if "wandb" in recipe.report_to else None:
            held.enter_context(session)
        yield Tracker(session, tensorboard, recipe.log_policy_text)


def _tensorboard(run: Run) -> Any:
    from torch.utils.tensorboard import SummaryWriter

    folder = run.folder / "tensorboard"
    log.info("To see the figures: tensorboard --logdir %s", folder)
    # A resumed run goes back to its last checkpoint, and what was logged after that is dropped.
    return SummaryWriter(folder, purge_step=max(saved_steps(run.folder), default=0) + 1)


def _start(run: Run, recipe: Recipe) -> Any:
    """A W&B run: online, else offline, else none. No error of W&B's stops the training."""
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    for may_go_online in (True, False):
        try:
            return _session(run, recipe, may_go_online)
        except Exception as error:
            log.warning("W&B did not start: %s", " ".join(str(error).split()))
            wandb.teardown()  # Or the run's id stays in use.
    log.warning("Training goes on without W&B. Its figures are in %s", run.folder / "history.json")
    return None


def _session(run: Run, recipe: Recipe, may_go_online: bool) -> Any:
    import wandb

    # These join the variables with the files that `wandb login --host` and `wandb offline` write.
    settings = wandb.setup(wandb.Settings(silent=True)).settings
    mode = settings.mode
    if mode == "online" and not (may_go_online and has_wandb_key(settings)):
        mode = "offline"
    session = wandb.init(
        project=os.environ.get("WANDB_PROJECT", "smallprint"),
        name=recipe.run_name or run.folder.name,
        # Under `wandb agent` the trial already has an id.
        id=os.environ.get("WANDB_RUN_ID", run.manifest["id"]),
        resume="allow" if mode == "online" else None,
        dir=run.folder,
        mode=mode,
        config=recipe.model_dump(),
        # The console and the working tree could both hold policy text.
        settings=wandb.Settings(console="off", save_code=False, disable_git=True, silent=True),
    )
    session.define_metric("*", step_metric="step")
    if mode == "offline":
        log.info("W&B is logging offline. To upload later: wandb sync %s", session.settings.sync_dir)
    elif session.url:
        log.info("W&B: %s", session.url)
    return session

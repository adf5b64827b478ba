"""Logging to Weights & Biases, offline unless there is a key."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from requests.utils import get_netrc_auth

from finetune.recipe import Recipe
from finetune.run import Run

log = logging.getLogger(__name__)


class Tracker:
    def __init__(self, session: Any = None, with_text: bool = False) -> None:
        self._session, self._with_text = session, with_text

    def log(self, values: dict[str, Any], step: int) -> None:
        if self._session:
            # W&B's own step must rise, but a resumed run goes back to its last checkpoint.
            self._session.log({**values, "step": step})

    def log_mistakes(self, mistakes: list[dict[str, Any]], step: int) -> None:
        if self._session:
            import wandb

            columns: list[Any] = ["policy_id", "segment_id", "label", "truth", "score", *["text"] * self._with_text]
            # Ids may be numbers in one row and names in the next, which one column of a table cannot hold.
            cells = [
                [each[key] if key in ("truth", "score") else str(each[key]) for key in columns] for each in mistakes
            ]
            self.log({"validation/mistakes": wandb.Table(columns=columns, data=cells)}, step)


def has_key() -> bool:
    """Whether `wandb login` has run or a key is set. Asking W&B itself could open a prompt."""
    server = os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")
    variables = ("WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE")
    return any(os.environ.get(name) for name in variables) or get_netrc_auth(server) is not None


@contextmanager
def tracking(run: Run, recipe: Recipe) -> Iterator[Tracker]:
    if recipe.report_to == "none":
        yield Tracker()
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    mode: Any = os.environ.get("WANDB_MODE", "online")
    if mode == "online" and not has_key():
        mode = "offline"
    with wandb.init(
        project=os.environ.get("WANDB_PROJECT", "smallprint"),
        name=run.folder.name,
        # Under `wandb agent` the trial already has an id.
        id=os.environ.get("WANDB_RUN_ID", run.manifest["id"]),
        resume="allow" if mode == "online" else None,
        dir=run.folder,
        mode=mode,
        config=recipe.model_dump(),
        # The console and the working tree could both hold policy text.
        settings=wandb.Settings(console="off", save_code=False, disable_git=True, silent=True),
    ) as session:
        session.define_metric("*", step_metric="step")
        if mode == "offline":
            log.info("W&B is logging offline. To upload later: wandb sync %s", session.settings.sync_dir)
        elif session.url:
            log.info("W&B: %s", session.url)
        yield Tracker(session, recipe.log_policy_text)

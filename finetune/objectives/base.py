"""What every objective provides, and the scoring loop that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from accelerate.utils import gather_object
from numpy.typing import NDArray
from scipy.special import logit
from tqdm import tqdm

from data_prep.errors import InputError
from data_prep.rows import Row
from data_prep.tasks import Label
from finetune.evaluation.cases import Scorer
from finetune.models.hardware import on_gpu, reporting_out_of_memory
from finetune.spec import ModelSpec

# Tokens in one scoring pass: enough to keep the matrix kernels busy. On a CPU, more only spills out of the cache.
SCORING_TOKENS = {"cpu": 1024, "cuda": 4096}
_PROBABILITY_EPSILON = 1e-12

# A row, and the labels that it is asked about.
Example = tuple[Row, list[int]]
# The text that each window is from, and the windows in the objective's own form.
ScoringBatch = tuple[list[int], list[Any]]


class Objective(ABC):
    auto_class: ClassVar[Any]

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        self.check_model(spec, config)
        self.spec, self.tokenizer = spec, tokenizer
        self.max_length = usable_length(config, spec.max_length)
        self.scoring_tokens = SCORING_TOKENS["cuda" if on_gpu() else "cpu"]
        # Whether training adds noise to the embeddings, as NEFTune does. Then no two prompts may share a token.
        self.has_noisy_embeddings = False
        # The recipe's `teacher`, as a loaded model, while training.
        self.teacher: Any = None

    @property
    def config_changes(self) -> dict[str, Any]:
        """What it sets in the base's configuration, to load the model and in the model that it saves."""
        return {}

    @classmethod
    def check_model(cls, spec: ModelSpec, config: Any) -> None:
        """Refuse an architecture that cannot learn this way."""
        if config.is_encoder_decoder:
            raise InputError(f"{spec.base_model} is an encoder-decoder model: use a causal model or an encoder")

    @classmethod
    def with_new_weights(cls, spec: ModelSpec, model: Any) -> Any:
        """Add what is trained beside the adapter."""
        return model

    @abstractmethod
    def prepare(self, model: Any) -> Any:
        """Set up a freshly loaded model for this objective, before any adapter is added."""

    def start(self, model: Any, rows: Sequence[Row], labels: list[Label], adapter: Path | None = None) -> None:  # noqa: B027
        """Initialise the new weights, from an earlier run's `adapter` or from the base where those fit."""

    def restore(self, model: Any, merged: Path) -> None:  # noqa: B027
        """Load new weights from a merged model's folder."""

    @abstractmethod
    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """A batch for `loss`, with the number of terms in that loss as `count`."""

    @abstractmethod
    def loss(self, model: Any, batch: dict[str, Any]) -> torch.Tensor:
        """The sum of the batch's terms."""

    @abstractmethod
    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]: ...

    @abstractmethod
    def scores(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """A probability per text and label."""

    @abstractmethod
    def base_scorer(
        self, model: Any, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str | None
    ) -> Scorer:
        """The untuned `model` as a fair baseline. `embedded` may keep its embedding of each text."""

    def answer_margins(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """The log odds of every answer about `texts`, in an order that does not depend on the weights."""
        return logit(self.scores(model, texts, progress).clip(_PROBABILITY_EPSILON, 1 - _PROBABILITY_EPSILON))

    def max_over_windows(
        self, measure: Callable[[list[Any]], torch.Tensor], model: Any, texts: Sequence[str], progress: str | None
    ) -> NDArray:
        """By text, the maximum of each of `measure`'s outputs over its windows."""
        results = self.run_in_batches(lambda windows: measure(windows).double().cpu().numpy(), model, texts, progress)
        highest = np.full((len(texts), results[0][1].shape[1] if results else len(self.spec.labels)), -np.inf)
        for text_indices, values in results:
            np.maximum.at(highest, text_indices, values)
        return highest

    @torch.no_grad()
    def run_in_batches(
        self, measure: Callable[[list[Any]], Any], model: Any, texts: Sequence[str], progress: str | None
    ) -> list[tuple[list[int], Any]]:
        """For each batch, its windows' text indices and `measure`'s result. Processes share the batches."""
        model.eval()
        distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
        rank, processes = (torch.distributed.get_rank(), torch.distributed.get_world_size()) if distributed else (0, 1)
        batches = self.scoring_batches(sorted(enumerate(texts), key=lambda item: -len(item[1])))
        results = []
        hidden = progress is None or rank > 0
        with tqdm(total=sum(map(len, texts)), desc=progress, disable=hidden or None, leave=False, unit="char") as bar:
            seen: set[int] = set()
            while turn := list(islice(batches, processes)):
                # A sharded model needs every process in every pass, so one with nothing to do repeats a batch.
                text_indices, windows = turn[rank % len(turn)]
                with reporting_out_of_memory("in scoring", "end the other programs that use it"):
                    results.append((text_indices, measure(windows)))
                new = {text_index for batch in turn for text_index in batch[0]} - seen
                bar.update(sum(len(texts[text_index]) for text_index in new))
                seen |= new
        return gather_object(results) if distributed else results


def usable_length(config: Any, wanted: int) -> int:
    # RoBERTa numbers its positions from 2.
    return min(wanted, getattr(config, "max_position_embeddings", wanted + 2) - 2)


def unwrapped(model: Any) -> Any:
    """The model inside DistributedDataParallel."""
    return getattr(model, "module", model)

"""A model with a head as ONNX, which runs with nothing of smallprint installed."""

import hashlib
import logging
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from data_prep.errors import InputError
from data_prep.export_format import EXPORT_VERSION, FOR_TRAINING
from data_prep.files import staged_folder, write_json
from finetune.earlier_run import original_base, training_record
from finetune.exported_base import StoredWeight, locate_weights, write_weight_places
from finetune.merge import merge
from finetune.model_card import Scores, write_card
from finetune.models.head import head_paths
from finetune.models.loading import load_config
from finetune.run import Run
from finetune.scoring import fits_unquantised, load_merged
from finetune.spec import load_thresholds

_CHECKED_ROWS = 16
# The largest relative error allowed between the exported model's probabilities and the run's.
_FP32_TOLERANCE, _INT8_TOLERANCE = 1e-3, 0.2

log = logging.getLogger(__name__)


class _Graph(nn.Module):
    def __init__(self, objective: Any, model: Any) -> None:
        super().__init__()
        self.objective, self.model = objective, model

    def outputs(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        return self.objective.exported(self.model, inputs)

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
        return tuple(self.outputs(inputs).values())


class _OnnxModel(nn.Module):
    """An ONNX file behind the torch model's interface, so that the objective can score it."""

    def __init__(self, file: Path, model: Any) -> None:
        super().__init__()
        self._session = onnxruntime.InferenceSession(file.read_bytes(), providers=["CPUExecutionProvider"])
        self.get_input_embeddings = model.get_input_embeddings

    def forward(self, **inputs: Tensor) -> SimpleNamespace:
        logits = torch.from_numpy(
            self._session.run(["logits"], {name: each.numpy() for name, each in inputs.items()})[0]
        )
        # Under each name that a head uses. A tagger's last CRF is for training only, and is not exported.
        potentials = functional.pad(logits, (0, 0, 0, 1))
        return SimpleNamespace(logits=logits, log_probabilities=functional.logsigmoid(logits), potentials=potentials)


def export(run: Run | str | Path, out: str | Path, int8: bool = False) -> Path:
    """Write `model.onnx`, `tokenizer.json`, `config.json` and a card. The run is merged first if it has not been."""
    run, out = Run.open(run), Path(out)
    run.require_finished()
    spec = run.spec
    if not spec.kind.has_head:
        raise InputError(f"{run.folder} answers by completion and has no head: `smallprint merge` makes it servable")
    with staged_folder(out) as staging:
        folder = run.merged or merge(run)
        if not fits_unquantised(spec, load_config(str(folder))[0], torch.float32):
            raise InputError(f"{folder} does not fit in this machine's memory in float32, which exporting needs")
        objective, model = load_merged(spec, folder, torch.float32)
        graph = _Graph(objective, model.cpu()).eval()
        rows = run.data.splits["validation"][:_CHECKED_ROWS]
        batches = [objective.collate([(row, [0])])["inputs"] for row in rows]
        file = staging / "model.onnx"
        places = _write_onnx(graph, objective.collate([(row, [0]) for row in rows * 2])["inputs"], file, int8)
        _check(exported := _OnnxModel(file, model), graph, batches, _INT8_TOLERANCE if int8 else _FP32_TOLERANCE)
        thresholds, scores = (
            _validate(run, objective, exported) if int8 else (load_thresholds(folder, spec.labels), None)
        )

        # The tokenizer keeps the padding and truncation of its last call, so both are reset.
        tokenizer = Tokenizer.from_str(objective.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(objective.max_length)
        tokenizer.save(str(staging / "tokenizer.json"), pretty=False)
        config = {
            "format_version": EXPORT_VERSION,
            "objective": spec.objective,
            "id2label": dict(enumerate(spec.labels)),
            "thresholds": dict(zip(spec.labels, thresholds.tolist(), strict=True)),
            **objective.export_settings(),
            "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
        }
        write_json(staging / "config.json", config)
        _write_for_training(staging / FOR_TRAINING, run, folder, places)
        write_card(staging, run, "ONNX export", scores)
    return out


def _write_for_training(folder: Path, run: Run, merged: Path, places: dict[str, StoredWeight]) -> None:
    """All that the merged model has and the export lacks, so that training can start from the export alone."""
    folder.mkdir()
    for name in ("config.json", "tokenizer_config.json"):
        shutil.copyfile(merged / name, folder / name)
    # An export is made to be passed on, so it names no folder of this machine.
    base = original_base(run.spec)
    run.spec.model_copy(update={"base_model": Path(base).name if Path(base).is_absolute() else base}).save(folder)
    training_record(run.folder).save(folder)
    write_weight_places(folder, places)


def _validate(run: Run, objective: Any, exported: _OnnxModel) -> tuple[NDArray, Scores]:
    """Quantisation changes the scores, so an int8 model gets its own thresholds and metrics."""
    # Dynamic quantisation takes its scales from the whole batch, so each text is scored alone.
    rows, objective.scoring_tokens = run.data.splits["validation"], 1
    scores = objective.scores(exported, [row["text"] for row in rows], "Choosing thresholds")
    thresholds = run.spec.cases.thresholds(rows, scores)
    return thresholds, {"validation": run.spec.cases.summary(rows, scores, thresholds)}


@contextmanager
def _silenced() -> Iterator[None]:
    """The exporter's and the quantiser's warnings are for developers, not for our users."""
    # The quantiser also gives the root logger a handler, which would print each later message twice.
    handlers = list(logging.root.handlers)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
        logging.root.handlers = handlers


def remove_source_paths(program: Any) -> None:
    """The exporter notes on each node the source files that made it, with their paths on this machine."""
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()


@torch.no_grad()
def _write_onnx(graph: _Graph, inputs: dict[str, Tensor], file: Path, int8: bool) -> dict[str, StoredWeight]:
    axes = {name: dict.fromkeys(range(each.dim()), torch.export.Dim.DYNAMIC) for name, each in inputs.items()}
    with _silenced():
        program: Any = torch.onnx.export(
            graph,
            kwargs={"inputs": inputs},
            input_names=list(inputs),
            output_names=list(graph.outputs(inputs)),
            dynamic_shapes={"inputs": axes},
            verbose=False,
        )
    nodes = program.model.graph.all_nodes()
    head = head_paths(graph.model)
    in_head = [node.name for node in nodes if any(path in node.metadata_props.get("namespace", "") for path in head)]
    remove_source_paths(program)
    initializers = {name: each.const_value.numpy() for name, each in program.model.graph.initializers.items()}
    places = locate_weights(graph.model, initializers)
    if not int8:
        program.save(file)
        return places
    with TemporaryDirectory() as scratch:
        program.save(exact := Path(scratch, file.name))
        # Without the reduced range, processors that lack VNNI overflow when they add two products.
        settings = {"weight_type": QuantType.QInt8, "per_channel": True, "reduce_range": True}
        with _silenced():
            quantize_dynamic(exact, file, ["MatMul", "Gather"], nodes_to_exclude=in_head, **settings)
    return places


@torch.no_grad()
def _check(exported: _OnnxModel, graph: _Graph, batches: list[dict[str, Tensor]], tolerance: float) -> None:
    found = torch.cat([exported(**inputs).logits.flatten() for inputs in batches]).sigmoid()
    expected = torch.cat([graph.outputs(inputs)["logits"].flatten() for inputs in batches]).sigmoid()
    error = float((found - expected).abs().sum() / expected.sum())
    if not error <= tolerance:
        raise InputError(f"the exported model's scores differ from the run's by {error:.1%}, so it was not kept")
    log.info("On %d validation rows, its scores match the run's to a relative error of %.1e.", len(batches), error)

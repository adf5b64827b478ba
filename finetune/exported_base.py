"""An exported model as the base of further training, for those who lack its run, as everyone lacks the reader's."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import onnx
import torch
from accelerate import PartialState
from numpy.typing import NDArray
from onnx.numpy_helper import to_array
from tokenizers import Tokenizer

from data_prep.errors import InputError
from data_prep.export_format import EXPORT_VERSION, FOR_TRAINING
from data_prep.files import read_versioned, staged_folder, write_json
from data_prep.training_record import RECORD_FILE
from finetune.models.hardware import on_gpu
from finetune.models.loading import load_config, load_tokenizer
from finetune.models.trained_weights import save_whole
from finetune.objectives import objective_for
from finetune.spec import ModelSpec, save_thresholds
from finetune.training.launch import on_first_process

_WEIGHTS_FILE = "weights.json"

log = logging.getLogger(__name__)


class StoredWeight(TypedDict):
    """Where the ONNX file holds one of the model's weights. The exporter renames and transposes most matrices."""

    initializer: str
    transposed: bool


def locate_weights(model: Any, initializers: dict[str, NDArray]) -> dict[str, StoredWeight]:
    """Each weight that the unquantised ONNX graph holds as it is, found by its values."""
    names = {_fingerprint(values): name for name, values in initializers.items()}
    located: dict[str, StoredWeight] = {}
    for name, weight in model.state_dict().items():
        for transposed, values in ((True, weight.numpy().T), (False, weight.numpy())):
            if initializer := names.get(_fingerprint(values)):
                located[name] = {"initializer": initializer, "transposed": transposed}
    return located


def _fingerprint(values: NDArray) -> tuple[tuple[int, ...], bytes]:
    return values.shape, hashlib.sha256(values.tobytes()).digest()


def write_weight_places(folder: Path, located: dict[str, StoredWeight]) -> None:
    write_json(folder / _WEIGHTS_FILE, {"format_version": EXPORT_VERSION, "weights": located})


def restored_base(export: Path, parent: Path, name: str) -> Path:
    """The export as a whole model in fp32, in a folder under `parent` that later runs share."""
    checksum = read_versioned(export / "config.json", EXPORT_VERSION)["sha256"]
    out = parent.resolve() / f"{name}-base-{checksum[:8]}"

    def restore_once() -> None:
        if not out.is_dir():
            with staged_folder(out) as staging:
                _restore(export, staging)
            log.info("Unpacked %s into %s. Keep that folder: runs that start from it need it.", name, out)

    on_first_process(PartialState(cpu=not on_gpu()), restore_once)
    return out


def _restore(export: Path, folder: Path) -> None:
    source, settings = export / FOR_TRAINING, read_versioned(export / "config.json", EXPORT_VERSION)
    spec, places = ModelSpec.load(source), read_versioned(source / _WEIGHTS_FILE, EXPORT_VERSION)["weights"]
    content = (export / "model.onnx").read_bytes()
    if hashlib.sha256(content).hexdigest() != settings["sha256"]:
        raise InputError(f"{export / 'model.onnx'} is damaged, or is not the model that its config.json describes")

    for name in ("config.json", "tokenizer_config.json", RECORD_FILE):
        shutil.copyfile(source / name, folder / name)
    tokenizer = Tokenizer.from_file(str(export / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.save(str(folder / "tokenizer.json"))
    objective = objective_for(spec, load_tokenizer(str(folder)), load_config(str(source))[0])
    config, _ = load_config(str(source), changes=objective.config_changes)
    model = objective.with_new_weights(spec, objective.auto_class.from_config(config, dtype=torch.float32))

    initializers = {each.name: to_array(each) for each in onnx.load_from_string(content).graph.initializer}
    weights = {name: torch.tensor(_values(initializers, place)) for name, place in places.items()}
    absent = model.load_state_dict(weights, strict=False).missing_keys
    # A pooler that no output depends on is not exported.
    if missing := [name for name in absent if "pooler" not in name.split(".")]:
        raise InputError(f"{export} cannot be trained further, as exporting changed {missing[0]}: start from its run")
    save_whole(model, folder)
    spec.save(folder)
    save_thresholds(folder, spec.labels, np.array([settings["thresholds"][label] for label in spec.labels]))
    write_json(folder / "merge.json", {"run": settings["sha256"][:12], "id": settings["sha256"][:12]})


def _values(initializers: dict[str, NDArray], place: StoredWeight) -> NDArray:
    name = place["initializer"]
    if name in initializers:
        values = initializers[name]
    else:
        # ONNX Runtime's quantiser puts these three in a weight's place, with one scale, or one for each column.
        steps, zero, scale = (initializers[f"{name}_{part}"] for part in ("quantized", "zero_point", "scale"))
        values = (steps.astype(np.float32) - zero) * scale
    return values.T if place["transposed"] else values

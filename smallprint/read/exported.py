"""Loading a flows model that `smallprint export` wrote, with its head of stances if it has one."""

import os
from pathlib import Path

from numpy.typing import NDArray
from tokenizers import Tokenizer

from data_prep.errors import InputError
from data_prep.export_format import EXPORT_FILES, EXPORT_VERSION, STANCES_FILE
from data_prep.files import read_versioned
from data_prep.flows.tokens import PassageTokenizer
from smallprint.read.model import FlowModel, Network


def load_exported(folder: Path, threads: int | None = None) -> FlowModel:
    if missing := next((name for name in EXPORT_FILES if not (folder / name).is_file()), None):
        raise InputError(f"{folder} has no {missing}: it is not a whole model from `smallprint export`")
    config = read_versioned(folder / "config.json", EXPORT_VERSION)
    if config["objective"] != "flows":
        raise InputError(f"{folder} is an exported {config['objective']} model: name its run instead")
    parts = [_network(file) for file in (folder / "model.onnx", folder / STANCES_FILE) if file.is_file()]

    def network(inputs: dict[str, NDArray]) -> dict[str, NDArray]:
        outputs: dict[str, NDArray] = {}
        for part in parts:
            outputs |= part(inputs | outputs)
        return outputs

    tokenizer = PassageTokenizer(Tokenizer.from_file(str(folder / "tokenizer.json")), config["max_length"])
    return FlowModel(network, tokenizer, config["thresholds"], threads)


def _network(file: Path) -> Network:
    # Its official builds report to Microsoft unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Passages are too short to share out: each thread takes its own.
    options.intra_op_num_threads = 1
    # The fused kernel is several times slower than the two that it replaces.
    session = onnxruntime.InferenceSession(
        file, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    takes, gives = ([each.name for each in ends] for ends in (session.get_inputs(), session.get_outputs()))
    return lambda inputs: dict(zip(gives, session.run(gives, {name: inputs[name] for name in takes}), strict=True))

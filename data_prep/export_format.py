"""The folder that `smallprint export` writes, and that reading runs with no training code."""

from pathlib import Path

EXPORT_VERSION = 1
EXPORT_FILES = ("model.onnx", "tokenizer.json", "config.json")


def is_export(folder: str | Path) -> bool:
    return Path(folder, "model.onnx").is_file()

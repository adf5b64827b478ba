"""The folder that `smallprint export` writes, and that reading runs with no training code."""

from pathlib import Path

EXPORT_VERSION = 1
EXPORT_FILES = ("model.onnx", "tokenizer.json", "config.json")
# A further head, which only a flows model may have. It fits these weights alone.
STANCES_FILE = "stances.onnx"
# The subfolder with what it takes to train the model further.
FOR_TRAINING = "training"

# The export that comes with smallprint, and the name that stands for it in recipes and commands.
SHIPPED_READER = "reader"
SHIPPED_MODEL = Path(__file__).parents[1] / "smallprint" / "read" / "shipped"


def is_export(folder: str | Path) -> bool:
    return Path(folder, "model.onnx").is_file()

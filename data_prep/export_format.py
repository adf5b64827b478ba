"""The folder that `smallprint export` writes, and that reading runs with no training code."""

EXPORT_VERSION = 1
EXPORT_FILES = ("model.onnx", "tokenizer.json", "config.json")

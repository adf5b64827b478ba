"""A BERT encoder with its adapter folded in, for scoring on a CPU with torch alone.

Importing transformers and PEFT takes longer than reading a policy does. A test holds this to their results.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from data_prep.files import read_json
from finetune.models.head import HEAD
from finetune.models.hub import model_file
from finetune.models.windows import Window, Windows
from finetune.spec import ModelSpec

_ADAPTER_PREFIX = "base_model.model."
# Windows are laid end to end, so none is padded. Each new length compiles kernels, so a pass's length is rounded.
_PASS_TOKENS, _ROUND_TO = 1024, 64


class LightEncoder:
    def __init__(self, adapter: Path, spec: ModelSpec, dtype: torch.dtype) -> None:
        config, weights, tokenizer = (
            model_file(spec.base_model, name, spec.base_revision)
            for name in ("config.json", "model.safetensors", "tokenizer.json")
        )
        self._config, self._weights, self._dtype = read_json(config), load_file(weights), dtype
        self.hidden_size: int = self._config["hidden_size"]
        self._windows = Windows(Tokenizer.from_file(str(tokenizer)), spec.max_length)

        lora = read_json(adapter / "adapter_config.json")
        trained = {
            name.removeprefix(_ADAPTER_PREFIX): weight.float()
            for name, weight in load_file(adapter / "adapter_model.safetensors").items()
        }
        self.head_weights = {
            name.removeprefix(f"{HEAD}."): weight for name, weight in trained.items() if name.startswith(HEAD)
        }
        for name, weight in self._weights.items():
            layer = name.removesuffix(".weight")
            if (down := trained.get(f"{layer}.lora_A.weight")) is not None:
                weight = weight.addmm(trained[f"{layer}.lora_B.weight"], down, alpha=lora["lora_alpha"] / lora["r"])
            self._weights[name] = weight.to(dtype) if name.startswith("encoder.") and weight.dim() == 2 else weight

    def __call__(self, texts: Sequence[str]) -> Iterator[tuple[list[Window], list[Tensor]]]:
        """The texts' windows in order, a pass at a time, with each window's hidden states."""
        batch: list[Window] = []
        for number, text in enumerate(texts):
            for window in self._windows(number, text):
                if batch and sum(len(each.tokens) for each in (*batch, window)) > _PASS_TOKENS:
                    yield batch, self._encode(batch)
                    batch = []
                batch.append(window)
        if batch:
            yield batch, self._encode(batch)

    def _encode(self, windows: list[Window]) -> list[Tensor]:
        lengths = [len(window.tokens) for window in windows]
        lengths.append(-sum(lengths) % _ROUND_TO)
        tokens = torch.tensor([token for window in windows for token in window.tokens] + [0] * lengths[-1])
        positions = torch.cat([torch.arange(length) for length in lengths])
        word, position, kind = (
            self._weights[f"embeddings.{table}_embeddings.weight"] for table in ("word", "position", "token_type")
        )
        hidden = self._norm("embeddings", word[tokens] + position[positions] + kind[0])
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(f"{layer}.attention.self", hidden, lengths)
            hidden = self._add(f"{layer}.attention.output", hidden, attended)
            inner = functional.gelu(self._linear(f"{layer}.intermediate.dense", hidden))
            hidden = self._add(f"{layer}.output", hidden, inner)
        return list(hidden.split(lengths)[:-1])

    def _attend(self, name: str, hidden: Tensor, lengths: list[int]) -> Tensor:
        heads = self._config["num_attention_heads"]
        parts = (
            self._linear(f"{name}.{part}", hidden).float().view(1, len(hidden), heads, -1).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        by_window = zip(*(part.split(lengths, dim=2) for part in parts), strict=True)
        attended = [functional.scaled_dot_product_attention(*window)[0].transpose(0, 1) for window in by_window]
        return torch.cat(attended).flatten(1)

    def _add(self, name: str, hidden: Tensor, inputs: Tensor) -> Tensor:
        return self._norm(name, hidden + self._linear(f"{name}.dense", inputs))

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.linear(inputs.to(self._dtype), weight, bias.to(self._dtype))

    def _norm(self, name: str, hidden: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(hidden, weight.shape, weight, bias, self._config["layer_norm_eps"])

"""A model's files: fetching them from a folder or Hugging Face, and reading and writing them a tensor at a time."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.errors import (
    DryRunError,
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
    RemoteEntryNotFoundError,
)
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME

from data_prep.errors import InputError
from data_prep.files import read_json, write_json, writing_to

_ALIGNMENT = torch.int64.itemsize


class HubUnavailable(InputError):
    """The hub did not supply a file: the model may be gated or misspelt, or the network down."""


def model_file(name: str, file: str, revision: str | None) -> Path:
    """Given a commit as `revision`, a file that is in the cache needs no network."""
    if Path(name).is_dir():
        return Path(name, file)
    with reporting_hub_errors(name, file), writing_to(Path(HF_HUB_CACHE)):
        return Path(hf_hub_download(name, file, revision=revision))


def model_folder(name: str, revision: str | None, *optional_files: str) -> Path:
    """The model's own folder or its place in the hub's cache, with whichever of these files the model has."""
    for file in optional_files:
        with suppress(HubUnavailable):
            model_file(name, file, revision)
    return model_file(name, "config.json", revision).parent


@contextmanager
def reporting_hub_errors(name: str, file: str) -> Iterator[None]:
    try:
        yield
    except GatedRepoError:
        raise HubUnavailable(
            f"{name} is gated: accept its terms at https://huggingface.co/{name}, then set HF_TOKEN or `hf auth login`"
        ) from None
    except HFValidationError:
        raise InputError(f"{name} is neither a folder nor the name of a Hugging Face model") from None
    except (HfHubHTTPError, LocalEntryNotFoundError, DryRunError) as error:
        missing = f"{name} is not a folder" if file == "config.json" else f"{name}: {file} is not downloaded"
        raise HubUnavailable(
            f"{missing}, and Hugging Face did not supply it: check the name, the network and HF_TOKEN"
        ) from error


def shard_names(base: str, revision: str | None) -> list[str]:
    """The files that transformers would load, without the other formats that a repository may hold."""
    if _is_here(base, SAFE_WEIGHTS_NAME, revision):
        return [SAFE_WEIGHTS_NAME]
    if not _is_here(base, SAFE_WEIGHTS_INDEX_NAME, revision):
        if _is_on_the_hub(base, SAFE_WEIGHTS_NAME, revision):
            return [SAFE_WEIGHTS_NAME]
        if not _is_on_the_hub(base, SAFE_WEIGHTS_INDEX_NAME, revision):
            raise InputError(f"{base} has no safetensors weights: convert it with save_pretrained")
    return sorted(set(read_json(model_file(base, SAFE_WEIGHTS_INDEX_NAME, revision))["weight_map"].values()))


def _is_here(base: str, name: str, revision: str | None) -> bool:
    if Path(base).is_dir():
        return Path(base, name).is_file()
    return isinstance(try_to_load_from_cache(base, name, revision=revision), str)


def _is_on_the_hub(base: str, name: str, revision: str | None) -> bool:
    """False only if the hub says so: a hub that cannot be reached is an error."""
    if Path(base).is_dir():
        return False
    with reporting_hub_errors(base, name), suppress(RemoteEntryNotFoundError):
        return bool(hf_hub_download(base, name, revision=revision, dry_run=True))
    return False


def bytes_to_download(base: str, names: list[str], revision: str | None) -> int:
    total = 0
    for name in names:
        if not (Path(base).is_dir() or _is_here(base, name, revision)):
            with reporting_hub_errors(base, name):
                total += hf_hub_download(base, name, revision=revision, dry_run=True).file_size or 0
    return total


def fetch_shards(base: str, revision: str | None) -> list[Path]:
    return [model_file(base, name, revision) for name in shard_names(base, revision)]


def locate_tensors(files: Iterable[Path]) -> dict[str, Path]:
    locations: dict[str, Path] = {}
    for file in files:
        try:
            with safe_open(file, "pt") as shard:
                locations |= dict.fromkeys(shard.keys(), file)
        except (SafetensorError, FileNotFoundError):
            raise InputError(f"{file} is missing, cut off or damaged") from None
    return locations


def read_tensor(file: Path, key: str) -> torch.Tensor:
    # A memory map would keep the whole file mapped for as long as any of its tensors lives.
    with safe_open(file, "pt", backend="pread") as shard:
        return shard.get_tensor(key)


def write_shards(tensors: Iterable[tuple[str, torch.Tensor]], folder: Path, shard_bytes: int) -> None:
    """Write `tensors` and their index, holding one shard and one more tensor in memory."""
    written: list[list[str]] = []
    pending: dict[str, torch.Tensor] = {}

    def flush() -> None:
        save_file(pending, folder / f"{len(written)}.partial", metadata={"format": "pt"})
        written.append(list(pending))
        pending.clear()

    # One reused buffer, because a shard of separately allocated tensors fragments the heap and doubles the peak.
    buffer = torch.empty(shard_bytes, dtype=torch.uint8)
    total_bytes = used = 0
    for key, tensor in tensors:
        if pending and used + tensor.nbytes > shard_bytes:
            flush()
            used = 0
        if tensor.nbytes > shard_bytes:
            pending[key] = tensor.contiguous()
        else:
            pending[key] = buffer[used : used + tensor.nbytes].view(tensor.dtype).view(tensor.shape).copy_(tensor)
        used += math.ceil(tensor.nbytes / _ALIGNMENT) * _ALIGNMENT
        total_bytes += tensor.nbytes
    flush()

    weight_map: dict[str, str] = {}
    for number, keys in enumerate(written):
        name = f"model-{number + 1:05d}-of-{len(written):05d}.safetensors"
        (folder / f"{number}.partial").rename(folder / name)
        weight_map |= dict.fromkeys(keys, name)
    write_json(folder / SAFE_WEIGHTS_INDEX_NAME, {"metadata": {"total_size": total_bytes}, "weight_map": weight_map})


@contextmanager
def reading_weights(source: object) -> Iterator[None]:
    try:
        yield
    except SafetensorError:
        raise InputError(f"{source}: the weights are damaged or cut off") from None

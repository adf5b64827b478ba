"""A model's files, from its folder or from Hugging Face."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.errors import (
    DryRunError,
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
)

from data_prep.errors import InputError
from data_prep.files import writing_to


class OutOfReach(InputError):
    """The model may well exist, but its files cannot be had from here."""


def model_file(name: str, file: str, revision: str | None) -> Path:
    """Given a commit as `revision`, a file that is in the cache needs no network."""
    if Path(name).is_dir():
        return Path(name, file)
    with asking_the_hub(name, file), writing_to(Path(HF_HUB_CACHE)):
        return Path(hf_hub_download(name, file, revision=revision))


@contextmanager
def asking_the_hub(name: str, file: str) -> Iterator[None]:
    try:
        yield
    except GatedRepoError:
        raise OutOfReach(
            f"{name} is gated: accept its terms at https://huggingface.co/{name}, then set HF_TOKEN or `hf auth login`"
        ) from None
    except HFValidationError:
        raise InputError(f"{name} is neither a folder nor the name of a Hugging Face model") from None
    except (HfHubHTTPError, LocalEntryNotFoundError, DryRunError) as error:
        missing = f"{name} is not a folder" if file == "config.json" else f"{name}: {file} is not downloaded"
        raise OutOfReach(
            f"{missing}, and Hugging Face did not supply it: check the name, the network and HF_TOKEN"
        ) from error

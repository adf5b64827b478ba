"""The corpora that a recipe can name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from data_prep import mapp, mapp_soft, opp115, piextract
from data_prep.download import find_archive
from data_prep.flows import corpus as flows
from data_prep.flows.labelled import flows_task
from data_prep.jsonl import read_rows
from data_prep.split import Splits
from data_prep.tasks import Task, load_task

_BUNDLED = Path(__file__).parent / "sample"


@dataclass(frozen=True)
class Corpus:
    # Rows by the split that their publisher gave them. Those with none are under "train".
    read: Callable[[], Splits]
    licence: str
    task: Callable[[], Task]
    bundled: bool = False


def _shipped(task: str) -> Callable[[], Task]:
    return partial(load_task, task)


def _opp115(read: Callable[[Path], list], task: str) -> Corpus:
    return Corpus(lambda: {"train": read(find_archive(opp115.URL, opp115.LICENCE))}, opp115.LICENCE, _shipped(task))


def _mapp(*languages: str) -> Corpus:
    return Corpus(
        lambda: mapp.read_mapp(find_archive(mapp.URL, mapp.LICENCE), languages), mapp.LICENCE, _shipped("mapp")
    )


def _soft_mapp(read: Callable[[Path, list[str]], Splits]) -> Corpus:
    task = _shipped("mapp")
    return Corpus(lambda: read(find_archive(mapp.URL, mapp.LICENCE), task().names), mapp_soft.LICENCE, task)


def _bundled(file: str, task: str) -> Corpus:
    return Corpus(
        lambda: {"train": read_rows(_BUNDLED / file, load_task(task).names)},
        "smallprint's sample is model-written and model-labelled, under the MIT licence.",
        _shipped(task),
        bundled=True,
    )


CORPORA = {
    "opp115": _opp115(opp115.read_opp115, "shared"),
    "opp115-practices": _opp115(opp115.read_practices, "practices"),
    "mapp": _mapp("English", "German"),
    "mapp-en": _mapp("English"),
    "mapp-de": _mapp("German"),
    "mapp-soft": _soft_mapp(mapp_soft.read_both_languages),
    "mapp-soft-de": _soft_mapp(mapp_soft.read_german),
    "piextract": Corpus(
        lambda: piextract.read_piextract(find_archive(piextract.URL, piextract.LICENCE, piextract.FILE)),
        piextract.LICENCE,
        _shipped("phrases"),
    ),
    "flows": Corpus(flows.read_flows, flows.LICENCE, flows_task),
    "sample": _bundled("segments.jsonl", "shared"),
    "contrasts": _bundled("contrasts.jsonl", "contrasts"),
}

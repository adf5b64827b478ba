"""The names in `vocabulary.yaml`, and the labels that a model learns them as."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from data_prep.files import read_yaml


@dataclass(frozen=True)
class PracticeEntry:
    words: str
    marks: Sequence[str]
    has_recipients: bool = False
    denies: str | None = None


@dataclass(frozen=True)
class TypeEntry:
    words: str
    sensitive: bool = False
    vague: bool = False
    personal: bool = True
    part_of: str | None = None


_FILE = read_yaml(Path(__file__).with_suffix(".yaml"))
PRACTICES = {name: PracticeEntry(**entry) for name, entry in _FILE["practices"].items()}
TYPES = {name: TypeEntry(**entry) for name, entry in _FILE["types"].items()}
RECIPIENTS: dict[str, str] = _FILE["recipients"]
PURPOSES: dict[str, str] = _FILE["purposes"]
MARKS: dict[str, str] = _FILE["marks"]
TOPICS: dict[str, str] = _FILE["topics"]
STANCES: list[str] = _FILE["stances"]

# Labels are written as in the labelling guide: `sold:location`, `sold>advertisers`, `sold@marketing`, `#encryption`.
TYPE_SIGN, TOPIC_SIGN = ":", "#"
DETAIL_SIGNS = {"recipients": ">", "purposes": "@", "marks": "+"}
# What a model marks in the text, beside each type of data.
NAME_TAG, PERIOD_TAG = "name", "retention_period"


class FlowLabel(NamedTuple):
    """A topic has no practice."""

    practice: str
    sign: str
    name: str

    def __str__(self) -> str:
        return "".join(self)

    @property
    def subject(self) -> str:
        """What is spoken of, whatever the practice."""
        return self.sign + self.name

    @classmethod
    def parse(cls, label: str) -> "FlowLabel":
        sign = next((each for each in (TYPE_SIGN, TOPIC_SIGN, *DETAIL_SIGNS.values()) if each in label), TOPIC_SIGN)
        return cls(*label.rpartition(sign))


def all_labels() -> dict[str, str]:
    """Every label, with its meaning in words."""
    labels: dict[str, str] = {}
    for practice, entry in PRACTICES.items():
        words_by_sign = {
            TYPE_SIGN: {name: each.words for name, each in TYPES.items()},
            DETAIL_SIGNS["recipients"]: RECIPIENTS if entry.has_recipients else {},
            DETAIL_SIGNS["purposes"]: PURPOSES,
            DETAIL_SIGNS["marks"]: {name: MARKS[name] for name in entry.marks},
        }
        for sign, names in words_by_sign.items():
            labels |= {practice + sign + name: f"{entry.words}: {words}" for name, words in names.items()}
    return labels | {TOPIC_SIGN + name: words for name, words in TOPICS.items()}


class Outputs:
    """The order of a flows model's outputs, which follows from its labels."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = [FlowLabel.parse(label) for label in labels]
        self.practices = list(dict.fromkeys(each.practice for each in self.labels if each.practice))
        self.types = list(dict.fromkeys(each.name for each in self.labels if each.sign == TYPE_SIGN))
        # Recipients, purposes and marks, each with its sign.
        self.details = list(dict.fromkeys(each.subject for each in self.labels if each.sign in DETAIL_SIGNS.values()))
        topics = [each.subject for each in self.labels if each.sign == TOPIC_SIGN]
        self.subjects = [*(TYPE_SIGN + name for name in self.types), *self.details, *topics]
        self.tags = [*self.types, NAME_TAG, PERIOD_TAG]

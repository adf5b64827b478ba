"""The PI-Extract corpus (Bui et al., PoPETs 2021) as rows: sentences, with the phrases that name data."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from data_prep.download import members, opened_archive, require_counts
from data_prep.rows import Row, Span
from data_prep.split import Splits

URL = "https://github.com/um-rtcl/piextract_dataset/archive/3b15d819b9ab692dbf8fe4c28e6f0ecab016596b.zip"
FILE = "piextract_dataset.zip"
LICENCE = (
    "The PI-Extract corpus (Bui et al., PoPETs 2021; University of Michigan) states no licence: "
    "use it for non-commercial research only, and cite its paper when you publish."
)
# In the files named train and validation. The paper tests on the latter.
SENTENCES = (3035, 1029)

_FOLDERS = {
    "collect": "CollectUse_true",
    "share": "Share_true",
    "not_collect": "CollectUse_false",
    "not_share": "Share_false",
}
_NO_SPACE_BEFORE = re.compile(r"[-/,.;:!?)\]]|n['’]t|['’](s|re|ve|ll|d|m)")  # noqa: RUF001
_NO_SPACE_AFTER = ("-", "/", "(", "[")
# The files mark no policies. Long runs of sentences keep most of each policy on one side of the validation split.
_RUN, _VALIDATED_RUNS = 100, 7

Sentence = list[tuple[str, str]]


def read_piextract(archive: Path) -> Splits:
    with opened_archive(archive, "PI-Extract") as files:
        training, test = (list(_rows(files, name)) for name in ("train", "validation"))
    require_counts(archive, (len(training), len(test)), SENTENCES, ("training sentences", "test sentences"))
    parts: Splits = {"train": [], "validation": [], "test": test}
    for number, row in enumerate(training):
        parts["validation" if number // _RUN % _VALIDATED_RUNS == _VALIDATED_RUNS // 2 else "train"].append(row)
    return parts


def _rows(files: zipfile.ZipFile, name: str) -> Iterator[Row]:
    """Each label has a file of its own with the same words, since labels overlap."""
    paths = [{path.stem: path for path in members(files, folder, "conll03")}[name] for folder in _FOLDERS.values()]
    by_label = [_sentences(files.read(str(path)).decode()) for path in paths]
    for number, versions in enumerate(zip(*by_label, strict=True)):
        text, places = _joined([word for word, _ in versions[0]])
        spans: list[Span] = []
        for label, sentence in zip(_FOLDERS, versions, strict=True):
            for (_, tag), (start, end) in zip(sentence, places, strict=True):
                if tag.startswith("B-"):
                    spans.append({"start": start, "end": end, "label": label})
                elif tag.startswith("I-"):
                    spans[-1]["end"] = end
        labels = sorted({span["label"] for span in spans})
        yield {"policy_id": None, "segment_id": f"{name}-{number}", "text": text, "labels": labels, "spans": spans}


def _sentences(conll: str) -> list[Sentence]:
    blocks = re.split(r"\n\s*\n", conll.strip())
    tokens = ([line.split() for line in block.splitlines()] for block in blocks if not block.startswith("-DOCSTART-"))
    return [[(fields[0], fields[-1]) for fields in block] for block in tokens]


def _joined(words: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence as a policy would write it, and each word's place in it."""
    text, places = "", []
    for word in words:
        if text and not (_NO_SPACE_BEFORE.fullmatch(word) or text.endswith(_NO_SPACE_AFTER)):
            text += " "
        places.append((len(text), len(text) + len(word)))
        text += word
    return text, places

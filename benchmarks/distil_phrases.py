"""PI-Extract, with more training sentences that a larger tagger has labelled, as a prepared folder.

python -m benchmarks.distil_phrases checkpoints/read_phrases_teacher checkpoints/phrases_data

The sentences are from OPP-115. PI-Extract is drawn from it too, so every policy that PI-Extract uses is left out.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from data_prep import opp115
from data_prep.prepare import Prepared, load_corpus, prepare, task_for
from data_prep.rows import Row
from finetune.predict import predict
from smallprint.read.sentences import sentence_spans

# A policy with this share of its sentences in PI-Extract is one of its own. Boilerplate gives far less.
_SHARED_SENTENCES = 0.2
# PI-Extract's own rows count this many times.
_REPEATS = 2


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def unseen_sentences(known: set[str]) -> list[str]:
    policies: dict[str | None, list[str]] = defaultdict(list)
    for row in load_corpus("opp115", [])[0]:
        policies[row["policy_id"]] += [row["text"][start:end] for start, end in sentence_spans(row["text"])]
    unseen = {
        _letters(sentence): sentence
        for sentences in policies.values()
        if sum(_letters(each) in known for each in sentences) < _SHARED_SENTENCES * len(sentences)
        for sentence in sentences
    }
    return [sentence for letters, sentence in unseen.items() if letters not in known]


def distil(teacher: Path, out: Path) -> None:
    task = task_for("piextract")
    data = prepare("piextract", task.names)
    known = {_letters(row["text"]) for rows in data.splits.values() for row in rows}
    labelled: list[Row] = [
        {
            "policy_id": None,
            "segment_id": f"model-labelled-{number}",
            "text": row["text"],
            "labels": row["predicted"],
            "spans": [{"start": each["start"], "end": each["end"], "label": each["label"]} for each in row["phrases"]],
        }
        for number, row in enumerate(predict(teacher, ({"text": text} for text in unseen_sentences(known))))
    ]
    licence = f"{data.licence} Further training sentences are model-labelled, and from OPP-115. {opp115.LICENCE}"
    Prepared(data.splits | {"train": data.splits["train"] * _REPEATS + labelled}, licence, task).save(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("out", type=Path)
    distil(**vars(parser.parse_args()))

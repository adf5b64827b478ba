"""An ablation's figures, and the files that hold them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from data_prep.files import write_json, write_text
from data_prep.rows import to_jsonl
from finetune import evaluation
from finetune.ablation import notes
from finetune.ablation.effects import factor_effects
from finetune.ablation.study import Outcome, Study
from finetune.ablation.trials import Trial
from finetune.display.pages import templates
from finetune.evaluation import wording
from finetune.evaluation.metrics import compare, summarise
from finetune.evaluation.overlap import overlap_facts

FORMAT_VERSION = 1


def write_report(study: Study, outcomes: dict[str, Outcome]) -> dict[str, Any]:
    """Policy text goes into the page and the answers, and never into the JSON."""
    # The first model, which the others are compared with, is chosen on validation too.
    outcomes = dict(sorted(outcomes.items(), key=lambda item: -item[1].validation[item[1].best].macro_f1))
    report = _figures(study, outcomes)
    write_json(study.definition.folder / "report.json", report)
    write_text(study.definition.folder / "report.html", _render(report, study, outcomes))
    answers = (answer for name, outcome in outcomes.items() for answer in _answers(name, outcome.test))
    write_text(study.definition.folder / "test_answers.jsonl", to_jsonl(answers))
    return report


def _figures(study: Study, outcomes: dict[str, Outcome]) -> dict[str, Any]:
    references = study.reference_trials()
    tested = {name: outcome.test for name, outcome in outcomes.items()} | references["test"]
    rows = study.rows["test"]
    comparison = compare(rows, study.labels, {name: trial.predictions for name, trial in tested.items()})
    return {
        "format_version": FORMAT_VERSION,
        "title": study.definition.folder.resolve().name,
        "meaning": study.task.meaning,
        "systems": {name: trial.completed(comparison["systems"][name]) for name, trial in tested.items()},
        "differences": comparison["differences"],
        "models": {
            name: {
                "best": outcome.best.name,
                "effects": list(factor_effects(outcome.validation)),
                "validation": [
                    {"name": setting.name, "setting": setting.model_dump(), **_summary(trial)}
                    for setting, trial in sorted(outcome.validation.items(), key=lambda item: -item[1].macro_f1)
                ],
            }
            for name, outcome in outcomes.items()
        },
        "references_on_validation": {name: _summary(trial) for name, trial in references["validation"].items()},
        "split": {"scored": "test", **overlap_facts([(study.data.splits["train"], rows)])},
        "sample": {
            split: {
                "rows": len(sampled),
                "of": len(study.data.splits[split]),
                "positive": int(references[split]["tfidf"].truth.any(axis=1).sum()),
                "seed": study.definition.seed,
            }
            for split, sampled in study.rows.items()
        },
        "request_errors": {
            name: _first_error([*outcome.validation.values(), outcome.test]) for name, outcome in outcomes.items()
        },
        "fixed_sampling": {model.name: sorted(study.fixed_sampling(model)) for model in study.models},
        "licence": study.data.licence,
    }


def _summary(trial: Trial) -> dict[str, Any]:
    return trial.completed(summarise(trial.truth, trial.predictions, trial.labels))


def _first_error(trials: list[Trial]) -> str | None:
    return next((reply.error for trial in trials for reply in trial.replies if reply.error), None)


def _answers(model: str, trial: Trial) -> Iterator[dict[str, Any]]:
    labels_per_reply = trial.scores.size // len(trial.replies)
    for index, problem in enumerate(trial.problems):
        place, column = divmod(index, len(trial.labels))
        row, reply = trial.rows[place], trial.replies[index // labels_per_reply]
        yield {
            "model": model,
            **{key: row.get(key) for key in ("policy_id", "segment_id", "text")},
            "label": trial.labels[column],
            "truth": bool(trial.truth[place, column]),
            "score": None if problem else float(trial.scores[place, column]),
            "predicted": None if problem else bool(trial.predictions.predicted[place, column]),
            "problem": problem,
            "reply": reply.error or reply.text,
        }


def _render(report: dict[str, Any], study: Study, outcomes: dict[str, Outcome]) -> str:
    pages = templates(Path(__file__).parent, Path(evaluation.__file__).parent)
    return pages.get_template("ablation.html.jinja").render(
        report=report,
        wording=wording,
        notes=notes,
        prompts={name: study.prompts.requests(each.best, ["{text}"])[0].prompt for name, each in outcomes.items()},
    )

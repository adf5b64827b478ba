"""An ablation's figures: in its files, on its page and in the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from data_prep.files import write_json, write_text
from data_prep.rows import to_jsonl
from finetune.ablation.study import ModelTrials, Study
from finetune.ablation.trials import AblationTrial, factor_effects
from finetune.display.results import all_thin, difference_cell, estimate_cell, number, print_notes, render_results
from finetune.display.terminal import plain, plain_table
from finetune.evaluation.intervals import RESAMPLES, compare_systems
from finetune.evaluation.metrics import MIN_POSITIVES, summarise
from finetune.evaluation.overlap import describe_split, overlap_facts

FORMAT_VERSION = 1


def write_report(study: Study, outcomes: dict[str, ModelTrials]) -> dict[str, Any]:
    """Policy text goes into the page and the answers, and never into the JSON."""
    # The first model, which the others are compared with, is chosen on validation too.
    outcomes = dict(sorted(outcomes.items(), key=lambda item: -item[1].validation[item[1].best].macro_f1))
    report = _figures(study, outcomes)
    write_json(study.definition.folder / "report.json", report)
    write_text(study.definition.folder / "report.html", _render(report, study, outcomes))
    answers = (answer for name, outcome in outcomes.items() for answer in _answers(name, outcome.test))
    write_text(study.definition.folder / "test_answers.jsonl", to_jsonl(answers))
    return report


def _figures(study: Study, outcomes: dict[str, ModelTrials]) -> dict[str, Any]:
    references = study.reference_trials()
    tested = {name: outcome.test for name, outcome in outcomes.items()} | references["test"]
    rows = study.rows["test"]
    comparison = compare_systems(rows, study.labels, {name: [trial.predictions] for name, trial in tested.items()})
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
        "split": {"scored": "test", **overlap_facts([(study.trained_on, rows)])},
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


def _summary(trial: AblationTrial) -> dict[str, Any]:
    return trial.completed(summarise(trial.truth, trial.predictions, trial.labels))


def _first_error(trials: list[AblationTrial]) -> str | None:
    return next((reply.error for trial in trials for reply in trial.replies if reply.error), None)


def _answers(model: str, trial: AblationTrial) -> Iterator[dict[str, Any]]:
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


def _render(report: dict[str, Any], study: Study, outcomes: dict[str, ModelTrials]) -> str:
    return render_results(
        Path(__file__).with_name("ablation.html.jinja"),
        report=report,
        title=report["title"],
        kind="prompt ablation",
        split=describe_split(report["split"]),
        notes=_warnings(report),
        footnotes=_footnotes(report),
        costs=_costs,
        missing=_missing,
        prompts={
            name: study.prompts.for_setting(each.best).requests(["{text}"])[0].prompt for name, each in outcomes.items()
        },
    )


def _warnings(report: dict[str, Any]) -> list[str]:
    lines = []
    if sampled := {split: each for split, each in report["sample"].items() if each["rows"] < each["of"]}:
        sizes = " and ".join(
            f"{each['rows']:,} of the {each['of']:,} {split} rows ({each['positive']:,} with a label)"
            for split, each in sampled.items()
        )
        lines.append(
            f"Every system is scored on the same sample: {sizes}. Positives are picked on purpose, so F1 is not "
            "that of a whole split: compare figures within this report only."
        )
    for name, model in report["models"].items():
        if missing := sum(each["failed"] for each in [*model["validation"], report["systems"][name]]):
            lines.append(
                f"{name}: {missing:,} answers failed or could not be read. Each counts as wrong, never as NO, so that "
                "no setting gains by failing on hard rows."
            )
        if fixed := " and ".join(report["fixed_sampling"][name]):
            lines.append(
                f"{name}: its {fixed} cannot be set by the grid, so no setting varies that. Its replies may be sampled."
            )
        if error := report["request_errors"][name]:
            lines.append(f"{name}: failed requests are sent again by the next run. The first: {error}")
    return lines


def _footnotes(report: dict[str, Any]) -> list[str]:
    return [
        f"Intervals come from {RESAMPLES:,} resamples of policies. A paired difference is tagged where its interval "
        "excludes zero.",
        f"* Too thin to judge: under {MIN_POSITIVES} positives. A label with none is left out of the macro mean.",
        f"Data licence: {report['licence']}",
    ]


def _missing(summary: dict[str, Any]) -> str:
    if not summary["failed"]:
        return "0"
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in summary["problems"].items())
    rest = number(summary["macro_f1_of_answered"])
    return f"{summary['failed']:,} of {summary['answers']:,} ({reasons}; F1 of the rest {rest})"


def _costs(summary: dict[str, Any]) -> list[str]:
    """Seconds, tokens in and tokens out, per prompt."""
    values = zip(summary["per_prompt"].values(), (".2f", ".0f", ".0f"), strict=True)
    return ["" if value is None else format(value, shape) for value, shape in values]


def print_plan(plans: list[dict[str, Any]], console: Console) -> None:
    for plan in plans:
        where = plan["address"] or "this machine"
        title = f"{plan['model']} on {where}: {plan['settings']} settings. Still to be asked:"
        stages = {"validation": plan["validation"], "test, at most": plan["test"]}
        rows = ([stage, *(f"{count:,}" for count in size.values())] for stage, size in stages.items())
        _print(console, title, ["rows", "requests", "prompt tokens, about", "reply tokens, at most"], rows)


def print_report(report: dict[str, Any], console: Console) -> None:
    for name, model in report["models"].items():
        rows = (
            [each["name"], number(each["macro_f1"]), f"{each['failed']:,}", *_costs(each)]
            for each in model["validation"]
        )
        headers = ["setting", "macro F1", "no answer", "s/prompt", "tokens in", "out"]
        _print(console, f"{name} on validation rows", headers, rows)
        effects: list[list[str | Text]] = [
            [
                f"{each['factor']}: {each['from']} to {each['to']}",
                str(each["pairs"]),
                difference_cell(each, "macro_f1", all_thin(model["validation"][0])),
            ]
            for each in model["effects"]
        ]
        if effects:
            _print(console, f"{name}: each factor's effect", ["factor", "pairs", "change in macro F1"], effects)
    tested = (
        [
            name,
            report["models"].get(name, {}).get("best", ""),
            estimate_cell(system, "macro_f1"),
            f"{system['failed']:,}",
        ]
        for name, system in report["systems"].items()
    )
    _print(console, "On test rows", ["system", "best setting", "macro F1", "no answer"], tested)
    console.print(plain(describe_split(report["split"])))
    print_notes(_warnings(report), console)


def _print(console: Console, title: str, headers: list[str], rows: Iterable[Sequence[str | Text]]) -> None:
    # A table's own title would wrap at the table's width.
    console.print(plain(title, "bold"), plain_table(headers, rows), "", sep="\n")

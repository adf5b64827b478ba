"""The sentences that an ablation's terminal report and its page share."""

from typing import Any

from finetune.evaluation.metrics import MIN_POSITIVES, RESAMPLES
from finetune.evaluation.wording import number


def warnings(report: dict[str, Any]) -> list[str]:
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


def footnotes(report: dict[str, Any]) -> list[str]:
    return [
        f"Intervals come from {RESAMPLES:,} resamples of policies. A paired difference is tagged where its interval "
        "excludes zero.",
        f"* Too thin to judge: under {MIN_POSITIVES} positives. A label with none is left out of the macro mean.",
        f"Data licence: {report['licence']}",
    ]


def missing(summary: dict[str, Any]) -> str:
    if not summary["failed"]:
        return "0"
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in summary["problems"].items())
    rest = number(summary["macro_f1_of_answered"])
    return f"{summary['failed']:,} of {summary['answers']:,} ({reasons}; F1 of the rest {rest})"


def costs(summary: dict[str, Any]) -> list[str]:
    """Seconds, tokens in and tokens out, per prompt."""
    values = zip(summary["per_prompt"].values(), (".2f", ".0f", ".0f"), strict=True)
    return ["" if value is None else format(value, shape) for value, shape in values]


def thin_on_validation(model: dict[str, Any]) -> bool:
    return all(attribute["thin"] for attribute in model["validation"][0]["attributes"].values())

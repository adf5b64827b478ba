"""The sentences and number formats that the terminal and the page share."""

from typing import Any

from finetune.evaluation.metrics import MIN_POSITIVES, RESAMPLES

UNDEFINED = "n/a"
FIGURE_NAMES = {
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "macro_average_precision": "Macro AP",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "average_precision": "Average precision",
}


def attributes_of(report: dict[str, Any]) -> dict[str, Any]:
    """The first system's attributes, whose support and thin marks hold for every system."""
    return next(iter(report["systems"].values()))["attributes"]


def all_thin(report: dict[str, Any]) -> bool:
    return all(attribute["thin"] for attribute in attributes_of(report).values())


def number(value: float | None, signed: bool = False) -> str:
    if value is None:
        return UNDEFINED
    return f"{value:+.2f}" if signed else f"{value:.2f}"


def interval(bounds: list[float] | None, signed: bool = False) -> str:
    if bounds is None:
        return ""
    low, high = (number(bound, signed) for bound in bounds)
    return f"({low}, {high})" if signed else f"({low}-{high})"


def verdict(bounds: list[float] | None, thin: bool) -> str:
    """A word for a difference whose interval excludes zero, and otherwise nothing."""
    if bounds is None or thin:
        return ""
    return "better" if bounds[0] > 0 else "worse" if bounds[1] < 0 else ""


def describe_split(split: dict[str, Any]) -> str:
    scored, unnamed = split["scored"], split.get("test_rows_without_policy")
    if split.get("on") and split["by"] == "policy":
        # Two data sets may well name one policy differently.
        method = "No policy here has the name of one in training."
    elif split.get("on"):
        method = "These policies may have been seen in training, which would flatter the figures."
    elif split["by"] == "policy":
        method = f"Split by policy: no {scored} policy was seen in training."
    else:
        method = "Split by segment: the same policies can be in training and test, which flatters the figures."
    sentences = [
        method,
        split["folds"] and f"Pooled over {split['folds']}-fold cross-validation.",
        f"{scored.capitalize()} segments: {split['test_rows']:,}.",
        split["test_policies"] and f"Policies: {split['test_policies']:,}.",
        unnamed and f"Segments that name no policy, and are each resampled as one: {unnamed:,}.",
        f"Texts that also occur in training: {split['test_texts_in_training']:,}.",
    ]
    return " ".join(filter(None, sentences))


def warnings(report: dict[str, Any]) -> list[str]:
    """What a reader must know before trusting the figures: failed answers, and the report's own notes."""
    failures = [
        f"Failed or unreadable answers from {name}: {system['failed']:,}. They are left out of its figures,"
        " not counted as NO."
        for name, system in report["systems"].items()
        if system["failed"]
    ]
    return [*failures, *report["notes"]]


def footnotes(report: dict[str, Any]) -> list[str]:
    attributes = attributes_of(report).values()
    lines = [f"Brackets hold 95% intervals from {RESAMPLES:,} resamples of policies. AP is average precision."]
    if report["differences"]:
        lines.append('A difference is "better" or "worse" only where its paired interval excludes zero.')
    if any(attribute["thin"] for attribute in attributes):
        lines.append(f"* Too thin to judge: under {MIN_POSITIVES} test positives.")
    if all_thin(report):
        lines.append("Every label is thin, so the overall differences are not judged either.")
    if not all(attribute["support"] for attribute in attributes):
        lines.append(f"{UNDEFINED}: a label with no test positives has no F1, and is left out of the macro mean.")
    return [*lines, f"Data licence: {report['licence']}"]

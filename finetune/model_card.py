"""A model's card: the README.md that says what a folder holds, with its scores in the metadata that the hub shows."""

import logging
from pathlib import Path
from typing import Any, Literal

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from yaml import YAMLError

from data_prep.files import read_json, write_text
from finetune.earlier_run import original_base, training_record
from finetune.run import Run, SeedRuns, best_validation
from finetune.spec import SPEC_FILE, THRESHOLDS_FILE

FolderKind = Literal["adapter", "merged model", "full fine-tune", "ONNX export"]
# Figures by split, and then by name.
Scores = dict[str, dict[str, Any]]

CARD_FILE = "README.md"
_TITLES = {
    "adapter": "A LoRA adapter",
    "merged model": "A LoRA merged model",
    "full fine-tune": "A full fine-tune",
    "ONNX export": "An ONNX fine-tune",
}
_LIBRARIES = {"adapter": "peft", "ONNX export": "onnx"}
_METRICS = {
    "macro_f1": ("f1", "Macro F1"),
    "micro_f1": ("f1", "Micro F1"),
    "macro_average_precision": ("average_precision", "Macro average precision"),
}
_MAX_LISTED_LABELS = 20
_ABOUT_SCORES = (
    "The scores are in this card's metadata. Thresholds and the checkpoint were chosen on the validation split, so its "
    "figures are optimistic. Test figures, if there are any, are those of `smallprint evaluate` on the run."
)


log = logging.getLogger(__name__)


def write_model_files(folder: Path, run: Run, kind: FolderKind, tokenizer: Any) -> None:
    """All that an adapter or a whole model has beside its weights and thresholds."""
    tokenizer.save_pretrained(folder)
    run.spec.save(folder)
    training_record(run.folder).save(folder)
    write_card(folder, run, kind)


def write_card(folder: Path, run: Run, kind: FolderKind, scores: Scores | None = None) -> None:
    """With the run's scores, unless these weights have their own."""
    spec, original = run.spec, original_base(run.spec)
    is_local = Path(original).is_absolute()
    base = Path(original).name if is_local else original
    metadata = ModelCardData(
        base_model=None if is_local else base,
        library_name=_LIBRARIES.get(kind, "transformers"),
        pipeline_tag=None if kind == "ONNX export" else spec.kind.pipeline_task,
        license="other",
        tags=["smallprint"],
        model_name=run.folder.resolve().name,
        eval_results=_results(run, scores or _scores_of(run)),
    )
    lineage = "" if original == spec.base_model else f" Training started from an earlier fine-tune of {base}."
    if lineage and kind == "adapter":
        lineage += " The adapter must be loaded on that fine-tune."
    if run.recipe.teacher:
        lineage += f" It also learnt from the outputs of another fine-tune, {Path(run.recipe.teacher).name}."
    write_text(
        folder / CARD_FILE,
        f"---\n{metadata.to_yaml()}\n---\n\n# {_TITLES[kind]} of {base}\n\n"
        f"Trained with smallprint ({spec.objective} objective) to say of a privacy policy segment, for each label, "
        f"whether this holds: {spec.meaning}.{lineage}\n\n{_labels(run, kind)}\n\n{_usage(run, kind)}\n\n"
        f"## Scores\n\n{_ABOUT_SCORES}\n\n## Terms\n\n{spec.licence} The base model's licence applies too.\n",
    )


def _labels(run: Run, kind: FolderKind) -> str:
    labels = run.spec.labels
    if len(labels) <= _MAX_LISTED_LABELS:
        return f"Labels: {', '.join(labels)}."
    file = "config.json" if kind == "ONNX export" else SPEC_FILE
    return f"It has {len(labels)} labels, from `{labels[0]}` to `{labels[-1]}`. `{file}` lists them."


def _usage(run: Run, kind: FolderKind) -> str:
    if kind == "ONNX export":
        return (
            "Run `model.onnx` with ONNX Runtime, on tokens from `tokenizer.json`. `config.json` names the labels of "
            "its `logits`, with the thresholds chosen on validation data."
        )
    return (
        f"Run it with `smallprint {run.spec.kind.usage}`. `{SPEC_FILE}` has its prompts or outputs, and "
        f"`{THRESHOLDS_FILE}` the thresholds chosen for these weights on validation data."
    )


def update_cards(run: Run) -> None:
    """Put the run's latest scores in the cards of its models. Their text, which a user may have edited, stays."""
    for folder in {run.trained, run.merged or run.trained, *run.folder.glob("adapter-*")}:
        if (file := folder / CARD_FILE).is_file():
            try:
                card: Any = ModelCard(file.read_text(encoding="utf-8"), ignore_metadata_errors=True)
            except (ValueError, YAMLError):
                log.warning("%s was left without the scores, as its metadata cannot be read.", file)
                continue
            card.data.model_name = card.data.model_name or run.folder.resolve().name
            card.data.eval_results = _results(run, _scores_of(run))
            write_text(file, str(card))


def _scores_of(run: Run) -> Scores:
    best = best_validation(run.history) or {}
    scores = {"validation": {name: best.get(f"validation/{name}") for name in _METRICS}}
    if (report := run.folder / "report.json").is_file():
        scores["test"] = read_json(report)["systems"]["tuned"]
    elif SeedRuns(run.folder.parent).exists and (report := run.folder.parent / "report.json").is_file():
        scores["test"] = _figures_of_seed(read_json(report), run.recipe.seeds[0])
    return scores


def _figures_of_seed(report: dict[str, Any], seed: int) -> dict[str, Any]:
    """One seed's own figures, from the report on several."""
    seeds, tuned = report["seeds"]["tuned"], report["systems"]["tuned"]
    return {name: tuned[f"{name}_by_seed"][seeds.index(seed)] for name in _METRICS if seed in seeds}


def _results(run: Run, scores: Scores) -> list[EvalResult]:
    # The name alone, as a card may be published.
    dataset = Path(run.recipe.datasets[0]).stem
    return [
        EvalResult(
            task_type=run.spec.kind.scored_task,
            dataset_type=dataset,
            dataset_name=f"{dataset}, {split} split",
            dataset_split=split,
            metric_type=metric,
            metric_name=title,
            metric_value=round(float(figures[name]), 4),
        )
        for split, figures in scores.items()
        for name, (metric, title) in _METRICS.items()
        if figures.get(name) is not None
    ]

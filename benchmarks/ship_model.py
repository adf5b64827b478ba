"""Make an evaluated run one of the models that `smallprint read` ships, with its recipe, scores and card.

python -m benchmarks.ship_model RUN practices|phrases
"""

import argparse
import shutil
from pathlib import Path
from typing import Any

from data_prep.files import read_json, write_json, write_text
from finetune.evaluation.wording import describe_split, interval, number
from finetune.models.lora import ADAPTER_FILES
from finetune.run import Run
from finetune.spec import SPEC_FILE, THRESHOLDS_FILE
from smallprint.read.reader import SHIPPED_MODELS

_RESULTS = Path(__file__).parent / "results"


def ship(run: Run, name: str) -> None:
    report, folder = read_json(run.folder / "report.json"), SHIPPED_MODELS / name
    assert run.merged, "an evaluated run is merged"
    folder.mkdir(parents=True, exist_ok=True)
    for file in (*ADAPTER_FILES, SPEC_FILE):
        shutil.copyfile(run.adapter / file, folder / file)
    # Reading folds the adapter into its base, which makes it the merged model.
    shutil.copyfile(run.merged / THRESHOLDS_FILE, folder / THRESHOLDS_FILE)
    recipe = (run.folder / "recipe.yaml").read_text().replace(f"{Path.cwd()}/", "").splitlines(keepends=True)
    write_text(folder / "recipe.yaml", "".join(line for line in recipe if not line.startswith("output_dir")))
    card = (run.adapter / "README.md").read_text()
    write_text(folder / "README.md", card.replace("## Terms", f"{_scores(report)}\n## Terms"))
    write_json(_RESULTS / f"read_{name}.json", report)


def _scores(report: dict[str, Any]) -> str:
    systems = report["systems"]

    def line(title: str, support: object, figures: list[dict[str, Any]], key: str) -> str:
        cells = (f"{number(each[key])} {interval(each[f'{key}_interval'])}".strip() for each in figures)
        return f"| {title} | {support} | {' | '.join(cells)} |\n"

    lines = [line(f"**{kind} F1**", "", list(systems.values()), f"{kind}_f1") for kind in ("micro", "macro")]
    for label, attribute in systems["tuned"]["attributes"].items():
        lines.append(line(label, attribute["support"], [each["attributes"][label] for each in systems.values()], "f1"))
    return (
        f"## Scores\n\nTrained by `recipe.yaml`. {describe_split(report['split'])} {' '.join(report['notes'])}\n\n"
        f"| test F1 (95% interval) | positives | {' | '.join(systems)} |\n|---|--:|---|---|---|\n{''.join(lines)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Run.open)
    parser.add_argument("name", choices=["practices", "phrases"])
    ship(**vars(parser.parse_args()))

"""A sweep's ranking for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table

from finetune.display.terminal import plain
from finetune.sweep.results import Sweep, show_score


def print_trials(sweep: Sweep, console: Console) -> None:
    metric, varied = sweep.definition.metric, sweep.definition.varied
    console.print(plain(f"{sweep.name}: {metric.goal} {metric.name}", "bold"))
    table = Table(box=box.HORIZONTALS, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for header in ("rank", "trial", *varied, "score", "AP", "status"):
        table.add_column(plain(header), overflow="fold")
    for rank, trial in sweep.standings:
        scores = show_score(sweep.score(trial)), show_score(trial.average_precision)
        table.add_row(*map(plain, (str(rank or ""), trial.name, *map(trial.setting, varied), *scores, trial.status)))
    console.print(table)
    for trial in sweep.trials:
        if trial.failure:
            console.print(plain(f"{trial.name} failed: {trial.failure}"))
    if ranked := sweep.ranked:
        console.print(plain(f"Best run: {ranked[0].run.folder}"), soft_wrap=True)
        console.print(plain(f"To train it again: {ranked[0].command}"), soft_wrap=True)
    console.print(plain(f"Dashboard: {sweep.dashboard}"), soft_wrap=True)

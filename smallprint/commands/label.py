"""The `label` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from data_prep.errors import InputError
from smallprint.commands import Resolve, Result, Yes, command, confirm_sending
from smallprint.commands.data import Encoding, PolicyColumn, Sheet, TextColumn

if TYPE_CHECKING:
    from smallprint.teaching.teachers import Teacher


@command
def label(
    model: Annotated[
        str, typer.Argument(help="A run, an exported reader, `reader` for the shipped one, or an endpoint's YAML file.")
    ],
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...", help="Policies, folders or URLs, as for `read`; tables of rows; or a corpus's name."
        ),
    ],
    out: Annotated[Path, typer.Option(help="A new folder for the labels or the tasks.")],
    review: Annotated[
        bool, typer.Option("--review", help="Write Label Studio tasks and their config, the least certain first.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Keep the N least certain tasks.")] = None,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Label each sentence, not each segment or row. A reader always does.")
    ] = False,
    task: Annotated[
        str | None, typer.Option(help="What an endpoint is asked: a task's name or file. By default, shared.")
    ] = None,
    yes: Yes = False,
    crawl: Annotated[
        bool | None, typer.Option(help="Whether each row of Parquet or JSON Lines is a whole policy.")
    ] = None,
    resolve: Resolve = None,
    text_column: TextColumn = None,
    policy_column: PolicyColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> Iterator[Result]:
    """Label policies or rows with a model, to train a student on or to correct in Label Studio."""
    from data_prep.files import staged_folder
    from data_prep.readers.columns import Hints
    from smallprint.read.documents import require_policy
    from smallprint.teaching.outputs import write_for_review, write_for_student
    from smallprint.teaching.teachers import EndpointTeacher, FlowsTeacher
    from smallprint.teaching.texts import TextReader, as_rows

    if limit and not review:
        raise InputError("--limit chooses the tasks for --review; a student gets every row")
    teacher = _teacher(model, task, out)
    hints = Hints(text=text_column, policy=policy_column, sheet=sheet, encoding=encoding)
    reads_flows = isinstance(teacher, FlowsTeacher)
    reader = TextReader(hints, crawl, resolve or [], screen=require_policy if reads_flows else None)
    with staged_folder(out) as staging:
        if not (texts := reader.read(sources)):
            raise InputError("there is no text to label")
        teacher.manifest.licence = " ".join([teacher.manifest.licence, *reader.licences])
        if sentences and not reads_flows:
            texts = [text.by_sentence() for text in texts]
        if isinstance(teacher, EndpointTeacher) and not (yes or teacher.endpoint.is_loopback):
            requests = len(as_rows(texts)) * len(teacher.manifest.labels)
            confirm_sending(f"{teacher.endpoint.address} (up to {requests:,} requests)")
        if review:
            write_for_review(staging, teacher, texts, limit)
        else:
            write_for_student(staging, teacher, texts)
    yield out
    if reader.failures:
        raise InputError(f"{reader.failures:,} of the documents could not be read; the others are labelled in {out}")


def _teacher(model: str, task: str | None, out: Path) -> "Teacher":
    from data_prep.tasks import load_task
    from smallprint.teaching.teachers import EndpointTeacher, local_teacher

    if model.lower().endswith((".yaml", ".yml")):
        replies = out.resolve().with_name(f"{out.resolve().name}.replies.sqlite")
        return EndpointTeacher(Path(model), load_task(task or "shared"), replies)
    if task:
        raise InputError(f"--task is for an endpoint: {model} has its own labels")
    return local_teacher(model)

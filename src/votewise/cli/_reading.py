"""The options and the summary of every command that reads votes."""

import csv
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from votewise.core.wording import counted

if TYPE_CHECKING:
    from votewise.platforms.votes import LoadedVotes

# Each key is an argument of `load_votes`.
_OPTIONS = {
    "item": click.option("--item", metavar="COL", help="The column of item ids."),
    "worker": click.option("--worker", metavar="COL", help="The column of worker ids."),
    "label": click.option(
        "--label",
        metavar="COL",
        help="The column or question with the votes. For a column a worker: ann,bob or 'rater*'.",
    ),
    "worker_name": click.option(
        "--worker-name", metavar="NAME", help="The worker of votes that name none."
    ),
    "worker_from_filename": click.option(
        "--worker-from-filename", is_flag=True, help="Take each file as one worker's votes."
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="For text that is not Unicode or Windows-1252."
    ),
    "header": click.option(
        "--no-header",
        "header",
        flag_value=False,
        default=True,
        help="The first row is a vote; columns go by number, from 1.",
    ),
}


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options. The command gets them as one argument: `load_votes(paths, **reading)`."""

    @wraps(command)
    def gathered(*args: Any, **given: Any) -> Any:
        reading = {name: given.pop(name) for name in _OPTIONS}
        return command(*args, reading=reading, **given)

    decorated: Callable[..., Any] = gathered
    for option in reversed(_OPTIONS.values()):
        decorated = option(decorated)
    return decorated


def class_names(listed: str) -> list[str]:
    """A name in quotation marks may hold a comma."""
    return [name.strip() for name in next(csv.reader([listed], skipinitialspace=True))]


def reading_summary(loaded: "LoadedVotes") -> str:
    """What was read, from which columns, and what was left out. It belongs on standard error."""
    table, files = loaded.table, loaded.files
    source = str(files[0].path) if len(files) == 1 else counted(len(files), "file")
    lines = [
        f"Read {counted(len(table), 'vote')} on {counted(table['item'].nunique(), 'item')} "
        f"by {counted(table['worker'].nunique(), 'worker')} from {source}."
    ]
    for file in files:
        found = [
            f"{role} from {name}" for role, name in file.origin.items() if name not in (role, "")
        ]
        line = f"{file.platform or 'Table'}: {'; '.join(found)}."
        if found and line not in lines:
            lines.append(line)
    if loaded.left_out:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in loaded.left_out.items())
        lines.append(f"Answers left out: {reasons}.")
    if loaded.unanswered:
        lines.append(f"{counted(len(loaded.unanswered), 'item')} had only blank answers.")
    return "\n".join(lines)

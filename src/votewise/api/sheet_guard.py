"""Never writing over a file that may hold somebody's answers.

The ledger notes the digest of each sheet that was written blank, or whose answers were all stored.
A file is replaced only while it still has one of those digests.
"""

import hashlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from votewise.campaign.journal import Journal
from votewise.core.errors import InputError, StorageError
from votewise.tables.read import PathLike
from votewise.tables.write import check_output

_SQLITE = b"SQLite format 3\0"


def digest_of(path: PathLike) -> str:
    """Empty for what is not a file, such as a pipe, which must be left for its reader."""
    if not (file := Path(path).expanduser()).is_file():
        return ""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_replaceable(
    journal: Journal, path: PathLike, suffixes: Collection[str] | None = None
) -> Path:
    target = check_output(path, suffixes=suffixes)
    holds_something = target.exists() and target.stat().st_size
    if holds_something and digest_of(target) not in journal.current().spare_files:
        raise InputError(
            f"{path} exists, and may hold answers that the campaign does not have. "
            "Hand it in first, or choose another name."
        )
    return target


def check_not_a_sheet(journal: Journal, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Results replace any file but the campaign itself, or a sheet that may hold answers."""
    target = check_output(path, inputs=inputs)
    if not target.exists():
        return
    with target.open("rb") as stream:
        if stream.read(len(_SQLITE)) == _SQLITE:
            raise InputError(f"{path} is a database, and would be lost. Choose another name.")
    if any(target.name in entry.data["sheets"] for entry in journal.current().records["filed"]):
        check_replaceable(journal, path)


def note_blank(journal: Journal, sheet: Path) -> None:
    _note(journal, [digest_of(sheet)], sheets=[sheet.name])


def note_told(journal: Journal, digests: Iterable[str]) -> None:
    _note(journal, digests, sheets=[])


def _note(journal: Journal, digests: Iterable[str], sheets: list[str]) -> None:
    # Without the note, the file is only kept longer than it needs to be.
    with suppress(StorageError), journal.writing() as state:
        new = [digest for digest in digests if digest and digest not in state.spare_files]
        if new or sheets:
            journal.write("filed", digests=new, sheets=sheets)

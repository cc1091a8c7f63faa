"""Write tables and other files so that a failure leaves the old file whole."""

import csv
import io
import os
import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pandas as pd
import pyarrow as pa

from votewise.core.errors import InputError
from votewise.tables.excel import write_workbook
from votewise.tables.formulas import defuse
from votewise.tables.read import PathLike, about

_BULK_ROWS = 10_000


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write CSV, TSV, Excel, Parquet, JSON or JSON Lines, by the path's suffix."""
    target = check_output(path)
    with about(path), atomic_write(target) as draft:
        _WRITERS[target.suffix.lower()](frame, draft)


def write_delimited(frame: pd.DataFrame, stream: TextIO, separator: str = ",") -> None:
    """CSV on an open stream, such as standard output, with no cell that would run as a formula."""
    safe = frame.apply(_defused) if len(frame) else frame
    names = defuse(pd.Series(frame.columns, dtype="str")).tolist()
    # A reader takes a space before a bare cell for padding, and a bare return for a row's end.
    fragile = any(
        column.str.contains(r"^ |\r").any() for _, column in safe.items() if column.dtype == "str"
    )
    quoting = csv.QUOTE_NONNUMERIC if fragile else csv.QUOTE_MINIMAL
    bulk = len(safe) > _BULK_ROWS and not fragile and _is_bare(safe, separator)
    (safe[:0] if bulk else safe).to_csv(
        stream, sep=separator, header=names, index=False, lineterminator="\n", quoting=quoting
    )
    if bulk:
        _write_bare_rows(safe, stream, separator)


def check_output(
    path: PathLike, *, suffixes: Collection[str] | None = None, inputs: Iterable[PathLike] = ()
) -> Path:
    """Refuse a path that cannot be written, or that is one of `inputs`, before any work is done.

    `suffixes` defaults to those of the table formats.
    """
    target = Path(path).expanduser()
    allowed = _WRITERS if suffixes is None else suffixes
    with about(path):
        if target.is_dir():
            raise InputError("This is a folder. Name a file to write.")
        if target.suffix.lower() not in allowed:
            raise InputError(f"The name must end in one of {', '.join(allowed)}.")
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {target.parent}. Make it first.")
        places = [target.resolve().parent, *([target] if target.exists() else [])]
        if not all(os.access(place, os.W_OK) for place in places):
            raise InputError("You have no permission to write here. Choose another place.")
        sources = [Path(source).expanduser() for source in inputs]
        if target.exists() and any(one.exists() and target.samefile(one) for one in sources):
            raise InputError("This is also an input, and would be lost. Choose another name.")
    return target


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """A path to write to, with the same suffix, that replaces `path` when the block succeeds."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Could not write {target.name} ({error.strerror or error}). "
            "Check the folder and its free space, and close the file in other programs."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _defused(column: pd.Series) -> pd.Series:
    return column if pd.api.types.is_numeric_dtype(column) else defuse(column.astype("str"))


def _is_bare(frame: pd.DataFrame, separator: str) -> bool:
    """Whether every cell is a number, or text that needs no quotation marks."""
    special = f'["\\n{separator}]'
    return all(
        not column.str.contains(special).any()
        if column.dtype == "str"
        else column.dtype.kind in "if"
        for _, column in frame.items()
    )


def _write_bare_rows(frame: pd.DataFrame, stream: TextIO, separator: str) -> None:
    """Arrow formats numbers several times as fast as pandas, but cannot quote only some text."""
    from pyarrow.csv import WriteOptions, write_csv

    options = WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    table = pa.table({str(at): pa.array(cells) for at, (_, cells) in enumerate(frame.items())})
    for batch in table.to_batches(max_chunksize=_BULK_ROWS):
        write_csv(batch, rows := io.BytesIO(), options)
        stream.write(rows.getvalue().decode())


def _write_text(frame: pd.DataFrame, path: Path) -> None:
    # Excel needs a byte-order mark to see UTF-8; other programs are better off without one.
    texts = [column for _, column in frame.items() if not pd.api.types.is_numeric_dtype(column)]
    plain = all(
        pd.Series(cells).dropna().astype("str").str.isascii().all()
        for cells in [frame.columns, *texts]
    )
    with path.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as stream:
        write_delimited(frame, stream, "\t" if path.suffix.lower() == ".tsv" else ",")


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    # A Parquet column has one type.
    mixed = [
        name
        for name, column in frame.items()
        if pd.api.types.infer_dtype(column) in ("mixed-integer", "mixed")
        and not column.map(pd.api.types.is_list_like).any()
    ]
    frame.astype(dict.fromkeys(mixed, "str")).to_parquet(path, index=False)


def _write_json(frame: pd.DataFrame, path: Path) -> None:
    lines = path.suffix.lower() != ".json"
    frame.to_json(
        path,
        orient="records",
        lines=lines,
        force_ascii=False,
        double_precision=15,
        date_format="iso",
    )


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": _write_text,
    ".tsv": _write_text,
    ".xlsx": write_workbook,
    ".parquet": _write_parquet,
    ".jsonl": _write_json,
    ".json": _write_json,
}

"""A file's bytes, and the text in them."""

import gzip
import zipfile
import zlib
from pathlib import Path

from votewise.core.errors import InputError

MAX_BYTES = 2 * 1024**3
ARCHIVES = (".gz", ".zip")
_ENCODINGS = ["utf-8", "windows-1252"]


def read_bytes(path: Path) -> tuple[bytes, str]:
    """The contents and the suffix that tells their format, from inside the archive if it is one."""
    check_size(path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix not in ARCHIVES:
        return path.read_bytes(), suffix
    try:
        data, name = _unzip(path) if suffix == ".zip" else _gunzip(path)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"The archive cannot be unpacked ({error}). Fetch it again.") from error
    return data, Path(name).suffix.lower()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file holds more than the limit of {MAX_BYTES / 1024**3:g} GB. Split it up."
        )


def decode(data: bytes, encoding: str | None) -> str:
    """Text in the encoding given, else by its byte-order mark, else UTF-8 or Windows-1252."""
    from bs4 import UnicodeDammit

    wanted = [encoding.lower()] if encoding else []
    result = UnicodeDammit(data, known_definite_encodings=wanted, user_encodings=_ENCODINGS)
    accepted = wanted or [result.detector.sniffed_encoding or "utf-8", *_ENCODINGS]
    used = [result.find_codec(name) for name in accepted]
    if result.original_encoding not in used or result.contains_replacement_characters:
        raise InputError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as "
            '"CSV UTF-8", or name its encoding with --encoding (encoding= in Python).'
        )
    return result.unicode_markup or ""


def _gunzip(path: Path) -> tuple[bytes, str]:
    data = bytearray()
    with gzip.open(path) as stream:
        while block := stream.read(1 << 24):
            data += block
            check_size(len(data))
    return bytes(data), path.stem


def _unzip(path: Path) -> tuple[bytes, str]:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not Path(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            raise InputError(f"The archive holds {len(members)} files, not one. Unpack it first.")
        check_size(members[0].file_size)
        return archive.read(members[0]), members[0].filename

"""Where a campaign is kept: a SQLite file, or a PostgreSQL database."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from votewise.core.errors import InputError

Location: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Address:
    """`shown` is safe to print: it holds no password. `path` is None for a server."""

    shown: str
    path: Path | None = None
    url: URL = field(default=URL.create("sqlite"), repr=False)

    def __str__(self) -> str:
        return self.shown

    @classmethod
    def of(cls, location: Location) -> Self:
        if not isinstance(location, str | os.PathLike) or not str(location).strip():
            raise InputError("Give the campaign as a file's path or a PostgreSQL URL.")
        text = os.fspath(location)
        if ":/" not in text[2:]:
            return cls(text, Path(text).expanduser().resolve())
        url = _parsed(text)
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return cls.of(str(url.database))
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise InputError("A campaign is kept in a SQLite file or under a postgresql:// URL.")
        secrets = [name for name in url.query if "password" in name.lower()]
        shown = url.difference_update_query(secrets).render_as_string(hide_password=True)
        return cls(shown, None, url.set(drivername="postgresql+psycopg"))


def _parsed(text: str) -> URL:
    # The text is never repeated: in a URL that is wrongly cut, any part may be the password.
    try:
        url = make_url(text)
        if "@" not in f"{url.host}{url.database}" and text.partition("?")[0].count("@") < 2:
            return url
    except (ArgumentError, ValueError):
        pass
    raise InputError(
        "The database URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In a password, write @ as %40 and / as %2F, or set PGPASSWORD instead."
    )

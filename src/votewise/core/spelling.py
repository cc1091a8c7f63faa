"""When two spellings mean the same id, or the same class."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

_WHOLE_DECIMAL = re.compile(r"([+-]?\d+)\.0*")


def id_key(value: Any) -> str:
    """The text that identifies an item or a worker. Text stays as typed, but for its padding.

    >>> id_key("007"), id_key(7), id_key(7.0)
    ('007', '7', '7')
    """
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # The file readers do the same, so an id matches itself after a trip through a spreadsheet.
    text = str(value).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def label_key(value: Any) -> str:
    """The text that identifies a class, whatever its case, spacing or number type.

    >>> label_key(1), label_key("1.0"), label_key(" Yes ")
    ('1', '1', 'yes')
    """
    # Word processors and phones curl the apostrophe of "can't tell".
    text = " ".join(str(value).split()).casefold().replace("\u2019", "'")
    whole = _WHOLE_DECIMAL.fullmatch(text)
    return whole[1] if whole else text


def spellings(values: Iterable[Any], key: Callable[[Any], str]) -> dict[str, Any]:
    """The first of the values with each key."""
    chosen: dict[str, Any] = {}
    for value in values:
        chosen.setdefault(key(value), value)
    return chosen

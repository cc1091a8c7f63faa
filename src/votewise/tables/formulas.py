"""Keep a spreadsheet from running text as a formula, and undo that on reading.

A leading apostrophe marks a cell as text. Text that already looks marked gets a second one, so
reading always gives back what was written. Signed numbers are harmless and stay bare.
"""

import pandas as pd

_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_SIGNED_NUMBER = r"[+-](?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"


def defuse(cells: pd.Series) -> pd.Series:
    if not cells.str.contains(r"^[^A-Za-z0-9]").any():
        return cells
    risky = cells.str.match(_FORMULA) & ~cells.str.fullmatch(_SIGNED_NUMBER)
    return cells.mask(risky, "'" + cells) if risky.any() else cells


def restore(cells: pd.Series) -> pd.Series:
    if not cells.str.startswith("'").any():
        return cells
    return cells.mask(cells.str.match("'" + _FORMULA), cells.str[1:])

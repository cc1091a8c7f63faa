"""Checks on the numbers that callers pass."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from votewise.core.errors import InputError


def plain(value: Any) -> Any:
    """An id or a class as JSON can hold it."""
    if isinstance(value, np.generic):
        value = value.item()
    return value if isinstance(value, str | int | float) else str(value)


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def amount(name: str, value: Any, most: float = math.inf) -> float:
    """A finite number from zero to `most`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and 0 <= float(value) <= most):
        bounds = "of at least 0" if most == math.inf else f"from 0 to {most:g}"
        raise InputError(f"{name} must be a number {bounds}, not {value!r}.")
    return plain(value) if isinstance(value, Integral) else float(value)

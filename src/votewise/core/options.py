"""Types for a strategy's options. A campaign checks the values against them when it is created."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

from votewise.core.errors import InputError, unknown_name


@dataclass(frozen=True)
class Rule:
    wanted: str
    holds: Callable[[Any], bool]


def _between(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, int | float) and low < value < high


def _are_names(value: Any) -> bool:
    listed = isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)
    return listed and len(set(value)) == len(value) > 0


def _are_weights(value: Any) -> bool:
    if not isinstance(value, Mapping):
        return value is None
    return all(map(_between(-inf, inf), value.values()))


Positive: TypeAlias = Annotated[float, Rule("a number above 0", _between(0, inf))]
Share: TypeAlias = Annotated[float, Rule("a number between 0 and 1", _between(0, 1))]
Several: TypeAlias = Annotated[
    int, Rule("a whole number of at least 2", lambda value: isinstance(value, int) and value > 1)
]
Portfolio: TypeAlias = Annotated[Sequence[str], Rule("a list of different strategies", _are_names)]
Weights: TypeAlias = Annotated[
    Mapping[str, float] | None, Rule("a mapping from names to numbers", _are_weights)
]


def check_option(name: str, value: Any, kind: Any, load_strategy: Callable[[str], Any]) -> None:
    """Refuse a value that does not fit `kind`: one of the types above, or a `Literal`."""
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise unknown_name(name, value, map(str, get_args(kind)))
    for rule in getattr(kind, "__metadata__", ()):
        if isinstance(rule, Rule) and not rule.holds(value):
            raise InputError(f"The strategy option {name} must be {rule.wanted}, not {value!r}.")
    if kind is Portfolio:
        for strategy in value:
            load_strategy(strategy)

"""The keys of a grid file that take several values, and the checks on each value."""

import json
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

from votewise.bench.trial import CROWD_COLUMNS
from votewise.campaign.catalog import AGGREGATORS, CLASSIFIERS, STRATEGIES, Catalog
from votewise.campaign.checks import amount, whole_number
from votewise.core.errors import InputError, unknown_name
from votewise.simulation.synthetic import CrowdModel

Choice = dict[str, Any]
"""One value of an axis, as fields of a `Trial`."""


def listed(key: str, value: Any) -> list[Any]:
    """One value may stand without brackets."""
    if value == []:
        raise InputError(f"{key} is empty. List at least one value, or leave the key out.")
    return value if isinstance(value, list) else [value]


def text(key: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{key} takes text in quotes, not {value!r}.")
    return value


def one_of(role: str, value: Any, names: Iterable[str]) -> str:
    if value not in (names := list(names)):
        raise unknown_name(role, value, names)
    return value


def _named(catalog: Catalog, value: Any) -> str:
    return one_of(catalog.role, value, catalog.names())


def _strategy(value: Any) -> list[Choice]:
    options = dict(value) if isinstance(value, Mapping) else {"name": value}
    name = _named(STRATEGIES, options.pop("name", None))
    written = json.dumps(options, sort_keys=True, default=str) if options else None
    return [{"strategy": name, "strategy_options": written}]


def _features(value: Any) -> list[Choice]:
    from votewise.models.features.blocks import check_name

    check_name(text("features", value))
    return [{"features": value}]


def _max_votes(value: Any) -> list[Choice]:
    unlimited = value == "unlimited"
    return [
        {
            "max_votes": None
            if unlimited
            else whole_number('max_votes, if not "unlimited",', value, 1)
        }
    ]


def _crowds(value: Any) -> list[Choice]:
    if value == "recorded":
        return [{"crowd": None}]
    if not isinstance(value, Mapping):
        raise InputError(
            f'A crowd is "recorded" or a table such as {{skill = 0.7}}, not {value!r}.'
        )
    for name in value.keys() - CROWD_COLUMNS:
        raise unknown_name("crowd setting", name, CROWD_COLUMNS)
    levels = [
        [
            level if name == "workers" else float(amount(name, level, 1))
            for level in listed(name, given)
        ]
        for name, given in value.items()
    ]
    return [{"crowd": CrowdModel(**dict(zip(value, one, strict=True)))} for one in product(*levels)]


AXES: dict[str, Callable[[Any], list[Choice]]] = {
    "datasets": lambda value: [{"dataset": text("datasets", value)}],
    "crowds": _crowds,
    "budgets": lambda value: [{"budget": whole_number("A budget", value, 1)}],
    "max_votes": _max_votes,
    "miss_costs": lambda value: [{"miss_cost": float(amount("A miss cost", value))}],
    "features": _features,
    "classifiers": lambda value: [{"classifier": _named(CLASSIFIERS, value)}],
    "aggregators": lambda value: [{"aggregator": _named(AGGREGATORS, value)}],
    "smoothing": lambda value: [{"smoothing": float(amount("smoothing", value, 1))}],
    "strategies": _strategy,
}


def choices(settings: Mapping[str, Any]) -> list[list[Choice]]:
    """The checked values of each axis that `settings` has."""
    return [
        [choice for value in listed(key, settings[key]) for choice in parse(value)]
        for key, parse in AXES.items()
        if key in settings
    ]

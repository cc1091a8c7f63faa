"""A grid: the runs that a TOML file or a preset asks for. docs/bench.md describes the file."""

import math
import tomllib
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from votewise.bench.axes import AXES, choices, listed, one_of, text
from votewise.bench.metrics import METRICS
from votewise.bench.trial import CROWD_COLUMNS, FUSION, SETTING_COLUMNS, Trial
from votewise.campaign.catalog import STRATEGIES
from votewise.campaign.checks import amount, whole_number
from votewise.core.errors import InputError, unknown_name
from votewise.simulation.protocols import PROTOCOLS
from votewise.tables.read import about

MOST_RUNS = 1_000_000
PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}

_QUICK = {"repeats": 2, "checkpoints": 4}
_DEFAULTS = {"protocol": "strict", "repeats": 5, "seed": 0, "checkpoints": 20, "metric": "error"}
_REPORT_KEYS = ["name", "description", "compare", "along", "target", "baselines"]
_PART_KEYS = [*AXES, *_DEFAULTS, *_REPORT_KEYS, "quick"]
_GRID_KEYS = [*_PART_KEYS, "title", "paper_tables", "rivals", "part"]
_NUMERIC = ["budget", "max_votes", "miss_cost", "smoothing", *CROWD_COLUMNS]
_FUSION_AXES = {"datasets", "aggregators", "max_votes", "miss_costs"}


@dataclass(frozen=True)
class Part:
    """One product of axes. Parts with the same name share a section of the report.

    The report takes the settings in `compare` for the methods, and plots `metric` against the one
    in `along`. It counts the votes needed to reach `target`, or else the best of the `baselines`.
    """

    name: str
    description: str
    trials: tuple[Trial, ...]
    checkpoints: int
    metric: str
    compare: tuple[str, ...]
    along: str | None
    target: float | None
    baselines: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    """`folder` is where the paths in the file start from."""

    title: str
    description: str
    parts: tuple[Part, ...]
    folder: Path
    quick: bool
    paper_tables: bool
    rivals: Path | None


def load_grid(
    source: str | PathLike[str], *, quick: bool = False, overrides: Mapping[str, Any] | None = None
) -> Grid:
    """Read a preset or a file. `overrides` replace keys of the file in every part."""
    preset = PRESETS.get(str(source))
    path = preset or Path(source).expanduser()
    if not path.is_file():
        raise unknown_name("grid file or preset", str(source), PRESETS)
    with about(source):
        try:
            top = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not valid TOML in UTF-8: {error}.") from error
        _check_keys(top, _GRID_KEYS)
        _check_keys(dict(overrides or {}), _PART_KEYS)
        folder = Path.cwd() if preset else path.resolve().parent
        shared = {key: top[key] for key in _PART_KEYS if key in top and key != "description"}
        parts: list[Part] = []
        for own in listed("part", top.get("part", {})):
            _check_keys(own, _PART_KEYS)
            usual = _DEFAULTS | shared | own
            hurried = _capped(usual) | _quick(top) | _quick(own)
            settings = usual | (hurried if quick else {}) | dict(overrides or {})
            parts.append(_part(settings, MOST_RUNS - sum(len(part.trials) for part in parts)))
        return Grid(
            text("title", top.get("title", path.stem)),
            str(top.get("description", "")),
            tuple(parts),
            folder,
            quick,
            top.get("paper_tables") is True,
            folder / text("rivals", top["rivals"]) if "rivals" in top else None,
        )


def _check_keys(table: Any, keys: list[str]) -> None:
    if not isinstance(table, dict):
        raise InputError(f"Expected a table of keys, as under [[part]] or [quick], not {table!r}.")
    for key in sorted(table.keys() - keys):
        raise unknown_name("key", key, keys)


def _capped(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: min(whole_number(key, settings[key], 1), most) for key, most in _QUICK.items()}


def _quick(table: dict[str, Any]) -> dict[str, Any]:
    _check_keys(table.get("quick", {}), [*AXES, *_DEFAULTS])
    return table.get("quick", {})


def _part(settings: Mapping[str, Any], room: int) -> Part:
    def chosen(key: str, role: str, allowed: Iterable[str]) -> tuple[str, ...]:
        given = listed(key, settings[key]) if key in settings else []
        return tuple(dict.fromkeys(one_of(role, value, allowed) for value in given))

    trials = _trials(settings, room)
    comparable = [column for column in SETTING_COLUMNS if column not in ("dataset", "seed")]
    along = one_of("numeric setting", settings["along"], _NUMERIC) if "along" in settings else None
    if along and all(trial.columns()[along] is None for trial in trials):
        raise InputError(f"The part sweeps along {along}, but its runs have no value of {along}.")
    return Part(
        text("name", settings.get("name", "Results")),
        str(settings.get("description", "")),
        trials,
        whole_number("checkpoints", settings["checkpoints"], 1),
        one_of("metric", settings["metric"], METRICS),
        chosen("compare", "setting to compare", comparable),
        along,
        amount("target", settings["target"]) if "target" in settings else None,
        chosen("baselines", "strategy", STRATEGIES.names()),
    )


def _trials(settings: Mapping[str, Any], room: int) -> tuple[Trial, ...]:
    protocol = one_of("protocol", settings["protocol"], [*PROTOCOLS, FUSION])
    if "datasets" not in settings:
        raise InputError('Name the datasets, as in: datasets = ["digits"]')
    if protocol == FUSION:
        for key in sorted(AXES.keys() & settings.keys() - _FUSION_AXES):
            raise InputError(f"The {FUSION} protocol runs no campaign, so it takes no {key}.")
    first = whole_number("seed", settings["seed"], 0)
    repeats = whole_number("repeats", settings["repeats"], 1)
    axes = choices({"aggregators" if protocol == FUSION else "strategies": "auto", **settings})
    if repeats * math.prod(map(len, axes)) > room:
        raise InputError(f"The grid has over {MOST_RUNS:,} runs. Split it, or repeat it less.")
    trials = [
        Trial(protocol=protocol, seed=seed, **ChainMap(*chosen))
        for seed in range(first, first + repeats)
        for chosen in product(*axes)
    ]
    if protocol != FUSION:
        # A part that is named and one that the protocol supplies make the same trial.
        trials = [replace(trial, **trial.parts()) for trial in trials]
    if any(trial.smoothing and trial.strategy == "auto" for trial in trials):
        raise InputError("auto models the crowd's noise itself. Give smoothing other strategies.")
    return tuple(dict.fromkeys(trials))

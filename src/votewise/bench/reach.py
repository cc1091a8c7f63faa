"""The votes that a method needs to reach a quality, and what that saves."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from votewise.bench.section import Section
from votewise.bench.table import Cell, Table, grid_of, number
from votewise.core.errors import InputError
from votewise.core.numeric import as_numbers, has_decimal_commas
from votewise.simulation.protocols import STRICT_ROUNDS
from votewise.tables.read import about, read_table

MOST_SAVING, SAVING_IF_NEVER = 4, 0.5
_ROUNDS = [f"r{number}" for number in range(1, STRICT_ROUNDS + 1)]


def read_rivals(path: Path) -> pd.DataFrame:
    """Rivals' error curves as dataset, method, round and value, from pool, policy, r1 to r20."""
    table = read_table(path).rename(columns=lambda name: str(name).strip().casefold())
    with about(path):
        if missing := [column for column in ("pool", "policy", *_ROUNDS) if column not in table]:
            raise InputError(
                f"There is no column {missing[0]}. Rivals need pool, policy, r1 to r20."
            )
        commas = has_decimal_commas(table[_ROUNDS])
        numbers = {name: as_numbers(table[name].astype("str"), commas) for name in _ROUNDS}
        errors = pd.DataFrame(numbers, table.index, dtype=float)
        filled = table[["pool", "policy"]].notna()
        good = filled.join(errors.ge(0) & errors.le(100)).all()
        if not good.all():
            raise InputError(
                "Every rival needs a pool, a policy, and errors from 0 to 100. "
                f"Look at the column {good.idxmin()}."
            )
    errors.columns = pd.RangeIndex(1, STRICT_ROUNDS + 1)
    pool, policy = (table[column].astype("str").str.strip() for column in ("pool", "policy"))
    named = errors.assign(dataset=pool, method=policy)
    return named.melt(["dataset", "method"], var_name="round").astype({"round": int})


def rivals_of(
    section: Section, scores: pd.DataFrame, rivals: pd.DataFrame | None
) -> pd.DataFrame | None:
    """The given curves that were measured as this condition's `scores` were, if any."""
    same_rules = (scores["protocol"] == "strict") & scores["budget"].isna() & scores["skill"].isna()
    if rivals is None or section.part.metric != "error" or not same_rules.all():
        return None
    found = rivals[rivals["dataset"].isin(scores["dataset"])]
    return found if len(found) else None


def first_to_stay(merit: pd.Series, target: float) -> int | None:
    """The position from which a curve stays at or above `target`."""
    holds = np.logical_and.accumulate(merit.to_numpy()[::-1] >= target - 1e-9)
    return len(merit) - int(holds.sum()) if holds[0] else None


def reach_tables(section: Section, rivals: pd.DataFrame | None) -> Iterator[tuple[str, Table]]:
    """Each table with the end of its files' name."""
    conditions = section.decided.groupby("condition")
    data = pd.DataFrame(row for _, scores in conditions for row in _needs(section, scores, rivals))
    data["method"] = pd.Categorical(data["method"], section.methods)
    shown = data.assign(target=[number(value, section.metric.decimals) for value in data["target"]])
    down = ["condition", "target"]
    cells = [Cell("never" if pd.isna(votes) else number(votes, 0)) for votes in data["votes"]]
    note = (
        f"Votes bought at the first scored round from which the mean {section.metric.title} stays "
        f"at the target or better. The target is {' or '.join(data['target_is'].unique())}."
    )
    yield "needed", Table("Votes needed", note, *grid_of(shown, down, "method", cells), data, 2)

    if section.part.target is None and (section.part.baselines or rivals is not None):
        means = np.exp(np.log(data["saving"]).groupby(data["method"]).mean()).reset_index()
        means = means.assign(condition="Geometric mean", target="")
        shown = pd.concat([shown, means], ignore_index=True)
        cells = [Cell(number(saving, 2)) for saving in shown["saving"]]
        note = (
            f"The number of rounds over the round from which the target is held: at most "
            f"{MOST_SAVING}, and {SAVING_IF_NEVER} if it never is."
        )
        numbers = shown[["condition", "method", "saving"]]
        yield "savings", Table("Savings", note, *grid_of(shown, down, "method", cells), numbers, 2)


def _needs(
    section: Section, scores: pd.DataFrame, rivals: pd.DataFrame | None
) -> Iterator[dict[str, object]]:
    target, target_is = _target(section, scores, rivals_of(section, scores, rivals))
    for method, rows in scores.groupby("method"):
        curve = rows.groupby("round")[["votes", "value"]].mean()
        place = first_to_stay(section.metric.sign * curve["value"], section.metric.sign * target)
        saving = SAVING_IF_NEVER if place is None else curve.index[-1] / curve.index[place]
        yield {
            "condition": scores["condition"].iloc[0],
            "method": method,
            "target": target,
            "target_is": target_is,
            "votes": np.nan if place is None else curve["votes"].iloc[place],
            "saving": min(saving, MOST_SAVING),
        }


def _target(
    section: Section, scores: pd.DataFrame, rivals: pd.DataFrame | None
) -> tuple[float, str]:
    part, sign = section.part, section.metric.sign
    if part.target is not None:
        return part.target, "the grid's"
    if rivals is not None:
        return rivals.loc[
            rivals["round"] == STRICT_ROUNDS, "value"
        ].min(), "where the best given rival ends"
    final = section.final[section.final["run"].isin(scores["run"])]
    baselines = final[final["strategy"].isin(part.baselines)]
    if len(baselines):
        best = sign * (sign * baselines.groupby("method")["value"].mean()).max()
        return best, f"where the best of {' and '.join(part.baselines)} ends"
    means = final.groupby("method")["value"].mean()
    return means.iloc[0], f"where {means.index[0]} ends"

"""A section's tables of final quality, mean ranks and paired tests."""

from collections.abc import Iterator

import pandas as pd

from votewise.bench.results import last_rounds
from votewise.bench.section import DECISIONS, Section
from votewise.bench.significance import LEVEL, paired_tests, ranking
from votewise.bench.table import MISSING, Cell, Table, grid_of, number
from votewise.core.wording import counted


def comparison_tables(section: Section) -> Iterator[tuple[str, Table]]:
    """Each table with the end of its files' name."""
    final = last_rounds(section.scores)
    final = final.assign(decisions=final["decisions"].map(DECISIONS))
    groups = final.groupby(["condition", "decisions"])
    tests = pd.concat(
        {key: paired_tests(rows.pivot_table("value", "seed", "method")) for key, rows in groups},
        names=["condition", "decisions", None],
    ).reset_index(["condition", "decisions"])
    yield "final", _final(section, final, tests)
    decided = tests[tests["decisions"] != DECISIONS["ml"]].drop(columns="decisions")
    if len(decided):
        yield "ranks", _ranks(section, decided)
    if decided["p"].notna().any():
        yield "tests", _tests(section, decided)


def _final(section: Section, final: pd.DataFrame, tests: pd.DataFrame) -> Table:
    metric, down = section.metric, ["condition", "decisions"]
    data = final.groupby([*down, "method"])["value"].agg(
        mean="mean", standard_error="sem", repeats="count"
    )
    data = data.reset_index()
    merit = (metric.sign * data["mean"]).round(9)
    best = merit.groupby([data[column] for column in down]).transform("idxmax")
    close = {
        (test.condition, test.decisions, frozenset((test.method, test.other)))
        for test in tests[tests["p_holm"] >= LEVEL].itertuples()
    }
    cells = []
    for row in data.itertuples():
        top = best[row.Index]
        pair = row.condition, row.decisions, frozenset((row.method, data["method"][top]))
        text = number(row.mean, metric.decimals)
        if row.repeats > 1:
            text += f" ± {number(row.standard_error, metric.decimals)}"
        leads = merit[row.Index] == merit[top]
        mark = "†" if pair in close and not leads else ""
        cells.append(Cell(mark + text, bold=leads and len(section.methods) > 1))
    note = "Bold is the best of its row."
    if data["repeats"].max() > 1:
        note += " A paired test cannot tell † from it. Values are means ± their standard errors."
    if data["decisions"].nunique() > 1:
        note += " ML is the classifier alone; ML+C also uses the votes."
    else:
        down.remove("decisions")
    layout = grid_of(data, down, "method", cells)
    return Table(f"{metric.title} at the end", note, *layout, data, len(down))


def _ranks(section: Section, tests: pd.DataFrame) -> Table:
    sign, final = section.metric.sign, section.final
    ranked = ranking(sign * final.pivot_table("value", "condition", "method"))
    clear = tests[tests["p_holm"] < LEVEL]
    first_won = sign * clear["difference"] > 0
    data = pd.DataFrame(
        {
            "mean_rank": ranked.mean_ranks,
            "wins": clear["method"].where(first_won, clear["other"]).value_counts(),
            "losses": clear["other"].where(first_won, clear["method"]).value_counts(),
            "calibration_error": final.groupby("method")["calibration_error"].mean(),
        },
        index=pd.Index(section.methods, name="method"),
    )
    data = (
        data.fillna({"wins": 0, "losses": 0}).sort_values("mean_rank", kind="stable").reset_index()
    )
    note = (
        f"Rank 1 is the best, over the {counted(ranked.conditions, 'condition')} that every method "
        f"finished. Wins and losses count the paired tests with p under {LEVEL}."
    )
    if pd.notna(ranked.friedman_p):
        note += (
            f" Friedman's test gives p {_p(ranked.friedman_p, '= ')}; mean ranks "
            f"{ranked.critical_difference:.1f} or more apart differ by Nemenyi's test."
        )
    rows = [
        [method, number(rank, 2), number(wins, 0), number(losses, 0), number(100 * gap)]
        for method, rank, wins, losses, gap in data.to_numpy().tolist()
    ]
    header = ["Method", "Mean rank", "Wins", "Losses", "Calibration error (%)"]
    return Table("Mean ranks", note, header, [list(map(Cell, row)) for row in rows], data)


def _tests(section: Section, tests: pd.DataFrame) -> Table:
    decimals = section.metric.decimals
    rows = [
        [
            *map(Cell, (test.condition, test.method, test.other)),
            Cell(f"{number(test.difference, decimals)} ± {number(test.margin, decimals)}"),
            Cell(_p(test.p_holm), bold=test.p_holm < LEVEL),
        ]
        for test in tests.itertuples()
    ]
    note = (
        "Paired t-tests over the seeds, with 95% intervals. Holm's correction covers all pairs of "
        "one condition. They speak of these items and this crowd, not of other datasets."
    )
    header = ["Condition", "Method", "Against", "Difference", "p"]
    return Table("Paired tests", note, header, rows, tests, labels=3)


def _p(value: float, equals: str = "") -> str:
    if pd.isna(value):
        return MISSING
    return "< 0.001" if value < 0.001 else f"{equals}{value:.3f}"

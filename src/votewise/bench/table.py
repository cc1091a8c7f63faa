"""A table of the report, and its files: CSV for programs, Markdown and LaTeX for people."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from votewise.tables.write import atomic_write, write_table

MISSING = "-"

_MARKDOWN = str.maketrans({char: f"\\{char}" for char in "\\`*_[]<>|&$~"} | {"\n": " "})
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "†": r"\dag{}", "\n": " "}
)


@dataclass(frozen=True)
class Cell:
    """`aside` stands in brackets after the text."""

    text: str
    aside: str = ""
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Each row starts with `labels` cells that name it. `data` has the numbers, unrounded."""

    title: str
    note: str
    header: list[str]
    rows: list[list[Cell]]
    data: pd.DataFrame
    labels: int = 1

    def plain(self) -> str:
        """In aligned columns, for a terminal."""
        header, *rows = self._written({}, "{}")
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        sides = "<" * self.labels + ">" * (len(header) - self.labels)
        line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
        return "\n".join(line.format(*row) for row in (header, *rows))

    def markdown(self) -> str:
        rule = ["---"] * self.labels + ["--:"] * (len(self.header) - self.labels)
        header, *rows = self._written(_MARKDOWN, "**{}**")
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return "\n".join([*lines, "", self.note.translate(_MARKDOWN), ""])

    def latex(self) -> str:
        """It needs the booktabs package."""
        header, *rows = (
            " & ".join(row) + r" \\" for row in self._written(_LATEX, r"\textbf{{{}}}")
        )
        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        caption = f"{self.title}. {self.note}".translate(_LATEX)
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
        body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}"]
        return "\n".join([*opening, *tabular, r"\end{table}", ""])

    def save(self, folder: Path, name: str) -> None:
        write_table(self.data, folder / f"{name}.csv")
        for suffix, text in ((".md", self.markdown()), (".tex", self.latex())):
            with atomic_write(folder / f"{name}{suffix}") as draft:
                draft.write_text(text, encoding="utf-8")

    def _written(self, escapes: dict[int, str], bold: str) -> list[list[str]]:
        def written(cell: Cell) -> str:
            text = (bold if cell.bold else "{}").format(cell.text.translate(escapes))
            return f"{text} ({cell.aside.translate(escapes)})" if cell.aside else text

        return [list(map(written, row)) for row in [list(map(Cell, self.header)), *self.rows]]


def number(value: float, decimals: int = 1) -> str:
    return MISSING if pd.isna(value) else f"{value:,.{decimals}f}"


def slug(title: str) -> str:
    """A title as the name of a file or an anchor."""
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:60] or "results"


def grid_of(
    data: pd.DataFrame, down: list[str], across: str, cells: list[Cell]
) -> tuple[list[str], list[list[Cell]]]:
    """The header and rows that put the cell of each row of `data` where its labels say."""
    columns = data[across].drop_duplicates().sort_values().tolist()
    rows: dict[tuple[str, ...], dict[str, Cell]] = {}
    for (*labels, column), cell in zip(
        data[[*down, across]].to_numpy().tolist(), cells, strict=True
    ):
        rows.setdefault(tuple(labels), {})[column] = cell
    return [*map(str.capitalize, down), *columns], [
        [*map(Cell, labels), *(row.get(column, Cell(MISSING)) for column in columns)]
        for labels, row in rows.items()
    ]

"""Runs the commands of docs/tutorial.md, and plays the people who fill in the sheets."""

import random
import re
import shlex
from pathlib import Path

import openpyxl
import pandas as pd
from support.commands import votewise

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
THINGS = ["kettle", "toaster", "lamp", "backpack", "blender", "keyboard", "tent", "radio"]
REMARKS = {
    "negative": ["broke in a week", "is flimsy", "leaks", "was a waste of money", "smells burnt"],
    "positive": ["works well", "is sturdy", "was a bargain", "looks lovely", "is easy to clean"],
}
ASIDES = ["It came on Monday.", "I bought it as a gift.", "This is my second.", "The box was blue."]


def write_reviews(rng):
    """600 made-up reviews, of which one in six sounds like the other class. Returns their gold."""
    gold = {f"r{number}": rng.choice(list(REMARKS)) for number in range(1, 601)}
    tones = (rng.choice(list(REMARKS)) if rng.random() < 1 / 3 else c for c in gold.values())
    texts = [
        f"The {rng.choice(THINGS)} {rng.choice(REMARKS[t])}. {rng.choice(ASIDES)}" for t in tones
    ]
    pd.DataFrame({"id": list(gold), "review": texts}).to_excel("reviews.xlsx", index=False)
    return gold


def fill_in(path, gold, rng):
    """Cy answers at random, and the others nearly always look."""
    book = openpyxl.load_workbook(path)
    names, *rows = book.active.rows
    for row in rows:
        cells = {name.value: cell for name, cell in zip(names, row, strict=True)}
        label = gold[cells["item"].value]
        if "worker" in cells and (cells["worker"].value == "cy" or rng.random() < 0.05):
            label = rng.choice(list(REMARKS))
        cells.get("label", cells.get("gold")).value = label
    book.save(path)


def steps():
    """Each command's words, with the lines that the tutorial shows it to print."""
    for block in re.findall(r"```console\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        for step in block.replace("\\\n", "").split("$ ")[1:]:
            line, *printed = step.splitlines()
            if line.startswith("votewise"):
                yield shlex.split(line)[1:], printed


def test_the_tutorial_ends_in_decisions_that_its_audit_describes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = write_reviews(rng := random.Random(2))
    for words, printed in steps():
        if words[0] in ("tell", "audit") and words[2:] and words[2].endswith(".xlsx"):
            fill_in(words[2], gold, rng)
        output = votewise(*words, *(["--features", "tfidf"] * (words[0] == "init"))).output
        # The figures move as the planner improves; the words before them must not.
        for line in printed:
            assert re.split(r"\d|  ", line.strip())[0] in output

    decisions = pd.read_excel("decisions.xlsx", engine="openpyxl")
    error = (decisions["label"] != decisions["item"].map(gold)).mean()
    shown = votewise("audit", "reviews.db").stdout
    low, high = map(float, re.search(r"error .* (\S+)% to (\S+)%", shown).groups())
    assert len(decisions) == 600 and error < 0.2
    assert low <= 100 * error <= high
    assert "Audit 1" in Path("report.html").read_text()

import io
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from support.crowds import as_table, simulated

from votewise.cli.main import main

CLEAN = "item,worker,label\n007,ann,yes\n007,bob,yes\n7,ann,no\n7,bob,no\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.csv").write_text(CLEAN)
    return tmp_path


def run(arguments):
    return CliRunner().invoke(main, ["aggregate", *arguments.split()], catch_exceptions=False)


def printed(result):
    return pd.read_csv(io.StringIO(result.stdout), dtype={"item": str}).set_index("item")


def test_labels_are_printed_and_the_summary_is_not_among_them():
    result = run("votes.csv")
    assert printed(result)["label"].to_dict() == {"7": "no", "007": "yes"}
    assert "Krippendorff's alpha): 1.000" in result.stderr


def test_an_untidy_file_gives_the_same_labels(folder):
    untidy = "\ufeffMy votes\n\n" + CLEAN.replace(",", ";").replace("\n7;ann", "\n;;\n7;ann")
    (folder / "untidy.csv").write_text(untidy, encoding="utf-8")
    assert run("untidy.csv").stdout == run("votes.csv").stdout


def test_a_later_file_that_contains_the_first_adds_only_its_new_rows(folder):
    (folder / "later.csv").write_text(CLEAN + "8,ann,\n=1+1,ann,no\n7,cy,?\n")
    result = run("votes.csv later.csv --unsure ? --method majority")
    assert printed(result)["votes"].to_dict() == {"007": 2, "7": 2, "8": 0, "'=1+1": 1}
    assert pd.isna(printed(result).loc["8", "label"])
    assert "1 unsure, 4 repeated" in result.stderr
    assert "1 blank" in result.stderr


def test_every_report_is_written(folder):
    votes, truth = simulated([0.0, 0.8, 0.8, 0.8], 120, 3)
    as_table(votes).set_axis(["id", "who", "said"], axis=1).to_csv("crowd.csv", index=False)
    pd.DataFrame({"item": [f"i{n}" for n in range(121)], "size": [*truth, 1]}).to_csv(
        "items.csv", index=False
    )
    (folder / "gold.csv").write_text(f"item,label\ni0,l{truth[0]}\n")
    result = run(
        "crowd.csv --item id --worker who --label said --classes l1,l0 --gold gold.csv --items "
        "items.csv -o labels.parquet --workers w.csv --confusion c.jsonl --doubtful d.csv"
    )
    assert (result.exit_code, result.stdout) == (0, "")
    labels = pd.read_parquet("labels.parquet")
    assert list(labels)[4:] == ["p_l1", "p_l0"]
    assert (labels["confidence"][0], labels["label"][120]) == (1, "l1")
    assert pd.read_csv("w.csv")["flagged"].tolist() == [True, False, False, False]
    assert len(pd.read_json("c.jsonl", lines=True)) == 8
    assert pd.read_csv("d.csv")["gain"].is_monotonic_decreasing


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("votes.csv --classes no,maybe -o out.csv", "'yes' in votes.csv, row 2"),
        ("votes.csv -o votes.csv", "also an input"),
        ("votes.csv -o out.csv --workers out.csv", "same name"),
        ("votes.csv -o out.csv --workers nowhere/w.csv", "no folder"),
        ("votes.csv --method best -o out.csv", "Choose from"),
        ("header.csv -o out.csv", "empty|no rows"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(folder, arguments, message):
    (folder / "header.csv").write_text("item,worker,label\n")
    result = run(arguments)
    assert result.exit_code != 0
    assert any(part in result.stderr for part in message.split("|"))
    assert not (folder / "out.csv").exists()
    assert (folder / "votes.csv").read_text() == CLEAN


def test_the_command_does_without_the_slow_imports():
    script = (
        "import sys; from votewise.cli.main import main;"
        "main(['aggregate', 'votes.csv', '-o', 'out.csv'], standalone_mode=False);"
        "print([name for name in ('sklearn', 'scipy.stats', 'sqlalchemy') if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr

import json
import subprocess
import sys

import pandas as pd
import pytest
from support.commands import votewise
from support.pools import blob_dataset


@pytest.fixture
def pool(tmp_path):
    dataset = blob_dataset()
    dataset.items.assign(gold=dataset.gold).to_csv(tmp_path / "items.csv", index=False)
    votes = dataset.votes.assign(item="i" + dataset.votes["item"].astype(str))
    votes.to_csv(tmp_path / "votes.csv", index=False)
    return tmp_path


def test_json_goes_to_standard_output_and_progress_to_standard_error(pool):
    result = votewise("simulate", pool, "--repeats", 2, "--budget", 30, "--json")
    summary = json.loads(result.stdout)
    assert (summary["strategy"], summary["crowd"], summary["votes"]) == ("auto", "recorded", 30)
    for decisions in ("ml", "hybrid"):
        assert all(0.7 < summary[decisions][name] <= 1 for name in ("accuracy", "f1", "f3"))
        assert summary[decisions]["loss"] == pytest.approx(1 - summary[decisions]["accuracy"])
    assert "40/40" in result.stderr


def test_a_simulated_crowd_is_called_simulated_and_the_curve_is_saved(pool):
    plot = pool / "curve.svg"
    result = votewise("simulate", pool, "--strategy", "random", "--spammers", 0.3, "--plot", plot)
    assert "simulated votes" in result.stdout
    assert "Votes bought" in plot.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--strategy", "best"], "one-each"),
        (["--protocol", "loose"], "strict, paper"),
        (["--cost", "0,1"], "2 rows of 2"),
        (["--plot", "curve.gif"], ".png"),
    ],
)
def test_a_wrong_option_names_the_right_ones(pool, options, message):
    assert message in votewise("simulate", pool, *options, status=1).stderr


@pytest.mark.parametrize(
    ("role", "name"),
    [
        ("strategies", "block-certainty"),
        ("aggregators", "dawid-skene"),
        ("classifiers", "svm"),
        ("datasets", "crisis-3"),
    ],
)
def test_list(role, name):
    assert name in [entry["name"] for entry in json.loads(votewise("list", role, "--json").stdout)]
    assert f"\n{name} " in f"\n{votewise('list', role).stdout}"


def test_the_demo_ends_with_decisions_and_a_plot(tmp_path):
    assert "simulated crowd" in votewise("demo", "--out", tmp_path).stdout
    assert pd.read_csv(tmp_path / "decisions.csv")["label"].nunique() == 10
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "votewise", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "simulate" in result.stdout
    assert "numpy" not in result.stderr

import pandas as pd
import pytest
from support.commands import votewise
from support.grids import write_grid, write_pool

from votewise import InputError
from votewise.bench.comparison import comparison_tables
from votewise.bench.grid import load_grid
from votewise.bench.measure import Outcome
from votewise.bench.paper_tables import paper_tables
from votewise.bench.plan import plan
from votewise.bench.reach import reach_tables, read_rivals
from votewise.bench.results import collect
from votewise.bench.section import sections
from votewise.bench.study import run_grid
from votewise.bench.table import Cell, Table

ROUNDS = ",".join(f"r{number}" for number in range(1, 21))


def made_up(tmp_path, text, scores_of, pool="pool"):
    """The results of a grid whose runs score `scores_of(trial)`, a dictionary a round."""
    write_pool(tmp_path / pool)
    planned = plan(load_grid(write_grid(tmp_path, f'datasets = "./{pool}"\n{text}')))
    usual = dict.fromkeys(["accuracy", "f1", "misses", "false_alarms", "calibration_error"], 0.0)
    usual |= {"decisions": "hybrid", "training_size": 0}
    outcomes = {
        job.key: Outcome(
            [
                usual | {"round": number, "votes": 2 * number} | scores
                for number, scores in enumerate(scores_of(trial), start=1)
            ]
        )
        for trial, job in planned.jobs.items()
    }
    return collect(planned, outcomes)


def test_the_best_is_marked_and_so_are_those_not_shown_to_be_worse(tmp_path):
    accuracy = {"random": [60, 62, 61], "uncertainty": [90, 91, 93], "certainty": [95, 80, 92]}
    text = f"strategies = {list(accuracy)}\nrepeats = 3"
    results = made_up(tmp_path, text, lambda t: [{"accuracy": accuracy[t.strategy][t.seed] / 100}])
    tables = dict(comparison_tables(*sections(results)))
    assert "| pool | 39.0 ± 0.6 | **8.7 ± 0.9** | †11.0 ± 4.6 |" in tables["final"].markdown()
    ranks = tables["ranks"].data[["method", "mean_rank", "wins", "losses"]].to_numpy().tolist()
    assert ranks == [["uncertainty", 1, 1, 0], ["certainty", 2, 0, 0], ["random", 3, 0, 1]]


@pytest.mark.parametrize(
    ("rival", "votes", "savings"),
    [(None, [40, 20, 2], [1, 2, 4]), (12, [0, 38, 2], [0.5, 20 / 19, 4])],
)
def test_savings_by_hand(tmp_path, rival, votes, savings):
    errors = {
        "one-each": range(40, 20, -1),
        # It meets the baseline's 21 in round 2, but holds it only from round 10.
        "random": [30, 21, *range(28, 10, -1)],
        "auto": [5] * 20,
    }
    text = f'strategies = {list(errors)}\nbaselines = "one-each"\nrepeats = 1'
    results = made_up(
        tmp_path, text, lambda t: [{"accuracy": 1 - e / 100} for e in errors[t.strategy]]
    )
    rivals = None
    if rival:
        rows = [f"pool,a{',50' * 20}", f"pool,b{',50' * 19},{rival}", f"other,a{',0' * 20}"]
        (tmp_path / "rivals.csv").write_text("\n".join([f"pool,policy,{ROUNDS}", *rows]))
        rivals = read_rivals(tmp_path / "rivals.csv")
    tables = dict(reach_tables(*sections(results), rivals))
    assert tables["needed"].data["votes"].fillna(0).tolist() == votes
    assert tables["savings"].data["saving"].tolist() == pytest.approx(savings * 2)


def test_faulty_rivals_are_refused(tmp_path):
    (tmp_path / "rivals.csv").write_text(f"pool,policy,{ROUNDS}\npool,a{',5' * 19},soon\n")
    with pytest.raises(InputError, match=r"rivals.csv.*column r20"):
        read_rivals(tmp_path / "rivals.csv")


def test_rivals_on_other_pools_are_refused_before_anything_runs(small_grid, tmp_path):
    (tmp_path / "rivals.csv").write_text(
        f"pool;policy;{ROUNDS.replace(',', ';')}\nx;a{';5,5' * 20}"
    )
    assert set(read_rivals(tmp_path / "rivals.csv")["value"]) == {5.5}
    with pytest.raises(InputError, match="no curve for any of: pool"):
        run_grid(small_grid, tmp_path / "out", rivals=tmp_path / "rivals.csv")
    assert not (tmp_path / "out").exists()


def test_table_4_is_in_the_papers_unit_with_block_certainty_at_its_cost(tmp_path):
    text = """protocol = "paper"\nmax_votes = 3\nrepeats = 1
    strategies = ["random", "block-certainty"]\nmiss_costs = [1, 100]"""

    def scores_of(trial):
        misses = 4 if trial.miss_cost == 1 else 2
        return [{"misses": misses / 40, "false_alarms": 10 / 40, "f1": misses / 10}]

    tables = dict(paper_tables(made_up(tmp_path, text, scores_of, pool="rte")))
    assert "| rte | 20.5 (628.1) | **10.5** (158.0) |" in tables["table-4"].markdown()
    assert tables["table-3"].data[["ours", "paper"]].to_numpy().tolist() == [[40, 67.9], [40, 66.7]]
    assert "| RF BC 10.5 (SVM R 134.0) |" in tables["table-6"].markdown()
    assert "table-2" not in tables


def test_text_stays_text_in_every_format(tmp_path):
    name = r"=a|b_$\input{x}"
    table = Table("T", "", ["Name"], [[Cell(name)]], pd.DataFrame({"name": [name]}))
    table.save(tmp_path, "t")
    assert r"| =a\|b\_\$\\input{x} |" in (tmp_path / "t.md").read_text()
    assert r"=a\textbar{}b\_\$\textbackslash{}input\{x\} \\" in (tmp_path / "t.tex").read_text()
    assert not (tmp_path / "t.csv").read_text().splitlines()[1].startswith("=")


def test_the_command_reports_failures_and_terms_and_finishes_the_rest(tmp_path, monkeypatch):
    monkeypatch.setenv("VOTEWISE_DATA", str(tmp_path))
    write_pool(tmp_path / "<i>$x^$", classes=3)
    text = """title = "<script>alert(1)</script>"\ndatasets = ["<i>$x^$", "crisis-1"]
    strategies = ["random", "one-each", "block-certainty"]\nmiss_costs = [1, 5]
    budgets = 20\ncheckpoints = 2\nrepeats = 2"""
    out = tmp_path / "new" / "out"
    result = votewise("bench", write_grid(tmp_path, text), "--out", out, "--workers", 1, status=1)
    assert "6 of 12 runs finished" in result.stdout
    page = (out / "report.html").read_text(encoding="utf-8")
    for text in (result.stderr, page):
        assert "have not been accepted: crisis-1" in text
        assert "2 runs: A miss cost needs two classes, not 3" in text
    assert "<script" not in page and "<i>" not in page and "https:" not in page
    assert page.count('<img src="data:') == page.count("<img") == 2
    assert pd.read_parquet(out / "results.parquet")["run"].nunique() == 6
    assert {path.suffix for path in (out / "tables").iterdir()} == {".csv", ".md", ".tex"}


def test_a_grid_in_which_everything_fails_still_says_why(small_grid, tmp_path):
    study = run_grid(small_grid, tmp_path, workers=1, strategies={"name": "random", "depth": 2})
    assert "no strategy option named &#39;depth&#39;" in study.report.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="No run of this grid has finished"):
        run_grid(small_grid, tmp_path, report_only=True)


def test_a_sweep_compares_what_it_is_told_to(small_grid, tmp_path):
    sweep = {"crowds": {"skill": [0.6, 1]}, "smoothing": [0, 0.5], "strategies": "random"}
    (chapter,) = run_grid(small_grid, tmp_path, workers=1, along="skill", **sweep).chapters
    ((axes,),) = (plot.figure.axes for plot in chapter.plots)
    assert [line.get_label() for line in axes.lines] == ["smoothing 0", "smoothing 0.5"]
    for line in axes.lines:
        assert list(line.get_xdata()) == [0.6, 1]
        assert line.get_ydata().tolist() == sorted(line.get_ydata(), reverse=True)


def test_the_paper_preset_on_one_real_dataset(real_data, tmp_path, monkeypatch):
    monkeypatch.setenv("VOTEWISE_DATA", str(real_data / "paper"))
    study = run_grid("paper", tmp_path, workers=1, datasets="emotion", repeats=1, budgets=20)
    assert study.results.failed.empty
    tables = study.chapters[0].tables
    assert list(tables) == [f"table-{number}" for number in range(1, 7)]
    assert tables["table-1"].data["ours"].tolist() == tables["table-1"].data["paper"].tolist()
    assert all(table.data[["ours", "paper"]].notna().all(axis=None) for table in tables.values())

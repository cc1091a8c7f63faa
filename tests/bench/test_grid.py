import pytest
from support.grids import write_grid, write_pool

from votewise import InputError
from votewise.bench.grid import PRESETS, load_grid
from votewise.bench.plan import plan
from votewise.simulation.synthetic import CrowdModel


def test_a_grid_is_the_product_of_its_axes(tmp_path):
    text = """
    datasets = ["a", "b"]
    strategies = ["random", {name = "quire", gamma = 2}]
    max_votes = [3, "unlimited"]
    crowds = ["recorded", {skill = [0.6, 1], workers = 9}]
    repeats = 2
    seed = 7
    """
    (part,) = load_grid(write_grid(tmp_path, text)).parts
    assert len(set(part.trials)) == 2 * 2 * 2 * 3 * 2
    assert {trial.seed for trial in part.trials} == {7, 8}
    assert {trial.max_votes for trial in part.trials} == {3, None}
    assert {trial.strategy_options for trial in part.trials} == {None, '{"gamma": 2}'}
    crowds = {None, CrowdModel(9, 0.6), CrowdModel(9, 1)}
    assert {trial.crowd for trial in part.trials} == crowds


def test_parts_inherit_and_share_their_runs(tmp_path):
    write_pool(tmp_path / "pool")
    text = """
    datasets = "pool"
    protocol = "paper"
    strategies = "random"
    repeats = 1
    [[part]]
    checkpoints = 7
    [[part]]
    classifiers = ["small-forest", "svm"]
    checkpoints = 1
    """
    jobs = plan(load_grid(write_grid(tmp_path, text))).jobs.values()
    found = {job.trial.classifier: job.checkpoints for job in jobs}
    assert (len(jobs), found) == (2, {"small-forest": 7, "svm": 1})


def test_quick_only_lessens_and_the_command_line_has_the_last_word(tmp_path):
    path = write_grid(tmp_path, 'datasets = "a"\ncheckpoints = 1\n[quick]\nbudgets = 9')
    (part,) = load_grid(path, quick=True).parts
    assert (part.checkpoints, [trial.budget for trial in part.trials]) == (1, [9, 9])
    assert len(load_grid(path, quick=True, overrides={"repeats": 3}).parts[0].trials) == 3


def test_a_folder_of_pools_stands_for_each_and_equal_names_stay_apart(tmp_path):
    for seed, folder in enumerate(["old/a", "old/b", "new/a"]):
        write_pool(tmp_path / folder, seed)
    planned = plan(load_grid(write_grid(tmp_path, 'datasets = ["old", "new/a"]\nrepeats = 1')))
    assert [trial.dataset for trial in planned.jobs] == ["a", "b", "a (2)"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('strategy = "random"', "Did you mean 'strategies'"),
        ('strategies = ["uncertanty"]', "Did you mean 'uncertainty'"),
        ("strategies = []", "is empty"),
        ("strategies = [[1]]", "no strategy named"),
        ("strategies = [random]", "not valid TOML.*line 2"),
        ("max_votes = 0", "unlimited"),
        ("repeats = 2.5", "whole number"),
        ("repeats = 1_000_000_000", "over 1,000,000 runs"),
        ("crowds = {skill = 85}", "from 0 to 1"),
        ("crowds = {skil = 0.8}", "Did you mean 'skill'"),
        ('metric = "auc"', "Choose from: error"),
        ('along = "strategy"', "no numeric setting"),
        ('along = "skill"', "no value of skill"),
        ("smoothing = 0.1", "other strategies"),
        ('protocol = "fusion"\nbudgets = 5', "takes no budgets"),
        ("part = 3", "Expected a table"),
    ],
)
def test_a_faulty_grid_is_refused_with_the_file_and_the_cause(tmp_path, line, message):
    with pytest.raises(InputError, match=f"grid.toml.*{message}"):
        load_grid(write_grid(tmp_path, f'datasets = "digits"\n{line}'))


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_smaller_quick_form(name):
    full, quick = (load_grid(name, quick=quick).parts for quick in (False, True))
    assert 0 < sum(len(part.trials) for part in quick) < sum(len(part.trials) for part in full)

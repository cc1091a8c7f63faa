import pytest
from support.grids import write_grid, write_pool

SMALL = """
datasets = "pool"
protocol = "paper"
classifiers = "logistic"
strategies = ["random", "uncertainty"]
budgets = 40
repeats = 3
"""


@pytest.fixture
def small_grid(tmp_path):
    """Six runs of two rounds on one pool."""
    write_pool(tmp_path / "pool")
    return write_grid(tmp_path, SMALL)

"""docs/strategies.md lists every strategy, and its example works as printed."""

import re
import tomllib
from pathlib import Path

import pytest
from support.views import asked, blobs, campaign_of

from votewise.campaign.catalog import STRATEGIES

PAGE = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text()


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The example's two files, laid out as an installer leaves them."""
    code, project = re.findall(r"```\w+\n(.*?)```", PAGE.partition("## Your own")[2], re.DOTALL)
    (tmp_path / "rare_first.py").write_text(code)
    ((group, entries),) = tomllib.loads(project)["project"]["entry-points"].items()
    record = tmp_path / "rare_first-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: rare-first\nVersion: 1.0\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)


def test_the_example_is_found_by_name_alone_and_in_a_portfolio(plugin):
    features, gold = blobs(spread=0.2)
    labels = [*gold[:4], 0, 0, 0]
    assert STRATEGIES.summary("rare-first").startswith("The items most likely")
    assert gold[asked(campaign_of(features, labels, "rare-first"), 5)].all()
    options = {"portfolio": ["rare-first"]}
    assert gold[asked(campaign_of(features, labels, "albl", strategy_options=options), 5)].all()


def test_the_table_of_methods_has_every_strategy():
    table = PAGE.partition("## The methods")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"^\| `([\w-]+)`", table, re.MULTILINE)) == STRATEGIES.names()

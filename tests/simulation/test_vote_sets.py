import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

from votewise import VotewiseError
from votewise.core.arrays import NO_LABEL
from votewise.simulation.loading import load_dataset
from votewise.simulation.run import run
from votewise.simulation.vote_sets import VOTE_SETS, content_checksum

PINNED = "yuan-li/truth-inference-at-scale/621789b2d57324d3559dc973b2613d2296d73f55/data"
VOTES = "item,worker,label\n0,0,1\n0,1,0\n0,1,0\n1,0,0\n2,1,1\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder of a made-up `face` on a local server. Its path has spaces in it."""
    folder = tmp_path / "mirror" / PINNED / VOTE_SETS["face"].folder
    folder.mkdir(parents=True)
    (folder / "label.csv").write_text(VOTES)
    (folder / "truth.csv").write_text("item,truth\n2,1\n1,0\n")
    votes, gold = (content_checksum(folder / name) for name in ("label.csv", "truth.csv"))
    monkeypatch.setitem(VOTE_SETS, "face", replace(VOTE_SETS["face"], votes=votes, gold=gold))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("VOTEWISE_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("VOTEWISE_DATA", str(tmp_path / "data"))
        yield folder
        server.shutdown()


def test_a_vote_set_loads_and_runs_without_contents_or_full_gold(served):
    (served / "label.csv").write_text("item,worker,label\n2,b,1\n0,a,1\n0,b,0\n1,a,0\n")
    dataset = load_dataset("face")
    assert dict(zip(dataset.items["item"], dataset.gold, strict=True)) == {
        "0": NO_LABEL,
        "1": 0,
        "2": 1,
    }
    assert run(dataset, strategy="one-each", score_every=None).scores["accuracy"].iloc[-1] == 1


@pytest.mark.parametrize(
    "body", [VOTES.replace("2,1,1", "2,1,0"), VOTES.replace("2,1,1", "2,0,1"), "", "<html>\nNo"]
)
def test_other_content_is_refused_and_not_kept(served, tmp_path, body):
    (served / "label.csv").write_text(body)
    with pytest.raises(VotewiseError, match="checksum is not"):
        load_dataset("face")
    assert not list((tmp_path / "data").rglob("*.csv"))


@pytest.mark.parametrize("name", VOTE_SETS)
def test_the_checksums_are_those_of_the_published_content(name, real_data, tmp_path):
    folder = real_data / "votes" / name.removesuffix("-votes")
    items = pd.read_csv(folder / "items.csv", dtype="str")
    items.dropna().rename(columns={"gold": "truth"}).to_csv(tmp_path / "truth.csv", index=False)
    assert content_checksum(tmp_path / "truth.csv") == VOTE_SETS[name].gold
    assert content_checksum(folder / "votes.csv") == VOTE_SETS[name].votes

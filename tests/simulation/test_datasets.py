import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from votewise import Aggregation, InputError, VotewiseError
from votewise.simulation.loading import load_dataset
from votewise.simulation.published import PUBLISHED, TermsNotAcceptedError

MADE_UP = b"""workerID,taskID,response,goldLabel,taskContent
w1,007,1,1,the river rose
w2,007,0,1,the river rose
w1,7,0,0,a quiet day
"""


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """A local server that has a made-up file in place of rte and crisis-1."""
    served = SimpleNamespace(body=MADE_UP, status=200, paths=[], folder=tmp_path / "data")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.paths.append(self.path)
            self.send_response(served.status)
            self.end_headers()
            self.wfile.write(served.body)

    checksum = hashlib.sha256(MADE_UP).hexdigest()
    for name in ("rte", "crisis-1"):
        monkeypatch.setitem(PUBLISHED, name, replace(PUBLISHED[name], sha256=checksum))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("VOTEWISE_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("VOTEWISE_DATA", str(served.folder))
        yield served
        server.shutdown()


def test_a_dataset_is_downloaded_once_from_the_pinned_commit(mirror):
    dataset = load_dataset("rte")
    load_dataset("rte")
    (path,) = mirror.paths
    assert "/4b07c51326a36cfe6e26ba63502bb5fd039cc998/data/rte_" in path
    assert dataset.items.to_dict("list") == {
        "item": ["007", "7"],
        "text": ["the river rose", "a quiet day"],
    }
    assert dataset.gold.tolist() == [1, 0]
    assert dataset.votes.to_numpy().tolist() == [[0, "w1", 1], [0, "w2", 0], [1, "w1", 0]]


@pytest.mark.parametrize("fault", [{"body": b"tampered"}, {"status": 404}])
def test_a_bad_download_says_so_and_is_not_kept(mirror, fault):
    vars(mirror).update(fault)
    with pytest.raises(VotewiseError, match=r"(?s)Could not download.*VOTEWISE_DATA"):
        load_dataset("rte")
    assert not list(mirror.folder.iterdir())


def test_a_changed_local_file_is_reported_not_overwritten(mirror):
    mirror.folder.mkdir()
    (mirror.folder / PUBLISHED["rte"].file).write_text("my own edits")
    with pytest.raises(InputError, match="checksum differs"):
        load_dataset("rte")
    assert not mirror.paths


def test_crisis_data_is_fetched_only_after_its_terms_are_accepted(mirror):
    with pytest.raises(TermsNotAcceptedError, match=r"humanitarian.*--accept-terms"):
        load_dataset("crisis-1")
    assert not mirror.paths
    assert len(load_dataset("crisis-1", accept_terms=True)) == 2


def test_a_wrong_name_lists_the_datasets():
    with pytest.raises(InputError, match=r"Did you mean 'amazon-.'.*exergame"):
        load_dataset("amazon")


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "items.csv").write_text("Item;Gold;Text\na;Spam;buy now\nb;ham;hello\nc;;hm\n")
    (tmp_path / "votes.csv").write_text("item,worker,label\na,w,spam\na,x,Spam\nb,w,HAM\nc,w,\n")
    return tmp_path


def test_a_pool_folder_as_people_type_it(pool):
    dataset = load_dataset(pool)
    assert [name.lower() for name in dataset.classes] == ["ham", "spam"]
    assert dataset.gold.tolist() == [1, 0, -1]
    assert dataset.votes["label"].tolist() == [1, 1, 0]
    assert list(dataset.items) == ["item", "text"]


@pytest.mark.parametrize(
    ("first", "second", "third", "replayed"),
    [
        ("no", "yes", "Can't tell", [0, 1]),
        ("no", "yes", "['yes']", [0, 1, 1]),
        ("-1", "+1", "-1.0", [0, 1, 0]),
        ("9.5", "10.5", "", [0, 1]),
    ],
)
def test_a_pool_has_the_classes_that_aggregate_finds(pool, first, second, third, replayed):
    (pool / "items.csv").write_text(f"item,gold,x\na,{first},1\nb,{second},2\n")
    (pool / "votes.csv").write_text(f"item,worker,label\na,w,{first}\nb,w,{second}\nb,x,{third}\n")
    dataset = load_dataset(pool)
    assert list(dataset.classes) == Aggregation(pool / "votes.csv").classes == [first, second]
    assert dataset.votes["label"].tolist() == replayed


def test_the_positive_class_can_be_chosen(pool):
    dataset = load_dataset(pool).with_positive("ham")
    assert (dataset.gold.tolist(), dataset.votes["label"].tolist()) == ([0, 1, -1], [0, 0, 1])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("items.csv", "item,text\na,hello\n", "has no gold"),
        ("items.csv", "item,gold\na,x\na,y\n", "repeated id"),
        ("votes.csv", "item,worker,label\nz,w,ham\n", "not in the pool"),
        ("votes.csv", "item,worker,label\na,w,ham\nb,w,ham|spam\n", r"votes.csv: Row 3 .*several"),
        ("votes.csv", "item,worker,label\na,w,1\nb,w,0\n", "Spell them alike"),
    ],
)
def test_a_faulty_pool_names_the_cause(pool, file, text, message):
    (pool / file).write_text(text)
    with pytest.raises(InputError, match=message):
        load_dataset(pool)


@pytest.mark.parametrize(
    ("name", "items", "positives"),
    [("rte", 800, 400), ("emotion", 100, 4), ("exergame", 93, 53)],
)
def test_the_published_files_match_table_one(real_data, monkeypatch, name, items, positives):
    monkeypatch.setenv("VOTEWISE_DATA", str(real_data / "paper"))
    for data in (name, real_data / "paper" / PUBLISHED[name].file):
        dataset = load_dataset(data)
        assert (len(dataset), dataset.gold.sum(), dataset.classes) == (items, positives, ("0", "1"))


@pytest.mark.parametrize("name", ["label", "True Label", "category"])
def test_a_second_answer_key_reaches_no_feature(pool, name):
    (pool / "items.csv").write_text(
        f"item,gold,x,{name}\na,spam,1,spam\nb,ham,2,ham\nc,ham,3,ham\n"
    )
    assert list(load_dataset(pool).items) == ["item", "x"]

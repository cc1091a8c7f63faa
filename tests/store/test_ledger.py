import io
import shutil
import socket
import sqlite3
import traceback
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from scipy import sparse
from sklearn.naive_bayes import GaussianNB
from support.commands import votewise
from support.databases import connected, postgres_url, run_sql
from support.pools import blob_campaign, blobs, right_answers

from votewise import Campaign, InputError, StorageError, VotewiseError
from votewise.models.features import blocks
from votewise.store import database, ledger, schema


@pytest.mark.parametrize("strategy", ["auto", "albl"])
def test_reopening_every_round_equals_a_run_in_memory(store, strategy):
    in_memory, truth = blob_campaign(strategy=strategy)
    blob_campaign(strategy=strategy, store=store)[0].close()
    for _ in range(4):
        with Campaign.open(store) as campaign:
            batch = campaign.ask(8)
            assert batch == in_memory.ask(8)
            for each in (campaign, in_memory):
                each.tell(right_answers(batch, truth))
            pd.testing.assert_frame_equal(campaign.decide(), in_memory.decide())


def test_ids_classes_and_contents_keep_their_types(store):
    items = pd.DataFrame(
        {
            "item": [7, "007", "NA", "a\0b"],
            "text": ["=1+1", "", "\N{SNOWMAN}", None],
            "mixed": [1, "x", None, [2]],
            "when": pd.to_datetime(["2020-01-02"] * 4),
            "kind": pd.Categorical(list("uvuv")),
        }
    )
    original = Campaign(items, [0, "one"], 5, features="tfidf")
    original.tell([(7, 1.0, 0), ("007", "\N{SNOWMAN}", "ONE")])
    original.save(store)
    with Campaign.open(store) as campaign:
        for table in ("items", "votes", "decide"):
            pd.testing.assert_frame_equal(getattr(campaign, table)(), getattr(original, table)())


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_large_attachment_is_stored_in_pieces(store, monkeypatch, form):
    monkeypatch.setattr(ledger, "PIECE_BYTES", 1000)
    matrix = np.random.default_rng(0).normal(size=(50, 30))
    Campaign(range(50), ["a", "b"], 5, features=form(matrix), store=store).close()
    [(pieces, longest)] = run_sql(
        store, "SELECT count(*), max(length(data)) FROM votewise_attachments"
    )
    assert pieces > 12 and longest == 1000
    with Campaign.open(store) as campaign:
        assert np.array_equal(sparse.csr_array(campaign.view().features).toarray(), matrix)


def test_features_are_computed_once_and_dropped_when_the_pool_grows(store, monkeypatch):
    built, build = [], blocks.build_blocks
    monkeypatch.setattr(blocks, "build_blocks", lambda *given: built.append(1) or build(*given))

    def derived(campaign):
        features = campaign.view().learners.features
        return features.derived("x", lambda: built.append(2) or {"x": features.matrix})["x"]

    blob_campaign(store=store)[0].close()
    for _ in range(2):
        with Campaign.open(store) as campaign:
            assert len(derived(campaign)) == 60
    assert sorted(built) == [1, 2]
    with Campaign.open(store) as campaign:
        campaign.add_items(blobs(70)[0][60:])
        assert not [name for name in campaign.journal.ledger.names() if "cache" in name]
        assert len(derived(campaign)) == 70


def test_amended_features_replace_the_kept_ones_for_every_reader(store, tmp_path):
    items = pd.DataFrame({"item": range(4), "text": ["red fox", "red hen", "red fox ran", "a red"]})
    with Campaign(items, ["a", "b"], 9, features="tfidf", store=store) as campaign:
        assert list(campaign.view().learners.features.blocks) == ["words", "characters"]
        votewise("amend", store, "--features", "paper")
        assert list(campaign.view().learners.features.blocks) == ["words"]
        assert len([name for name in campaign.journal.ledger.names() if "blocks" in name]) == 1
        assert "Choose from" in votewise("amend", store, "--features", "tf", status=1).output
        failed = votewise("amend", store, "--features", f"embeddings:{tmp_path}", status=1)
        assert "must hold tokenizer.json" in failed.output
        with pytest.raises(InputError, match="only from one name to another"):
            campaign.configure(features=np.eye(4))
        assert campaign.spec.features == "paper"
    with pytest.raises(InputError, match="only from one name to another"):
        Campaign(range(4), ["a", "b"], 9, features=np.eye(4)).configure(features="tfidf")


def test_an_inner_failure_takes_back_only_its_own_changes(store):
    with blob_campaign(budget=1, store=store)[0] as campaign:
        with campaign.journal.writing():
            campaign.add_budget(10)
            with pytest.raises(KeyError), campaign.journal.writing():
                campaign.add_budget(100)
                campaign.add_items(blobs(61)[0][60:])
                raise KeyError
            campaign.add_budget(1000)
        assert (campaign.status().budget, campaign.status().items) == (1011, 60)
        assert "items/1" not in campaign.journal.ledger.names()


def test_a_campaign_is_never_overwritten(store):
    with blob_campaign(store=store)[0] as campaign:
        campaign.tell([("i0", "ann", "a")])
        for again in (lambda: blob_campaign(store=store), lambda: campaign.save(store)):
            with pytest.raises(InputError, match="already a campaign"):
                again()
        assert len(campaign.votes()) == 1


def test_a_newer_format_is_refused(store):
    blob_campaign(store=store)[0].close()
    run_sql(store, "UPDATE votewise_format SET version_num = '2'")
    with pytest.raises(StorageError, match=r"format 2, from a newer votewise.*pip install"):
        Campaign.open(store)


def test_the_migrations_build_the_declared_tables(store):
    blob_campaign(store=store)[0].close()
    with connected(store) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "votewise_format"})
        assert compare_metadata(context, schema.metadata) == []


def test_there_is_no_campaign_to_open(store, tmp_path):
    with pytest.raises(InputError, match="There is no campaign at"):
        Campaign.open(store)
    assert not list(tmp_path.iterdir())


def test_a_lock_that_is_never_given_up(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.05)
    with blob_campaign(store=store)[0] as holder, Campaign.open(store) as waiter:
        with holder.journal.writing():
            assert waiter.votes().empty
            with pytest.raises(StorageError, match="kept the campaign locked"):
                waiter.tell([("i0", "ann", "a")])
        assert waiter.tell([("i0", "ann", "a")]).accepted == 1


def test_a_missing_entry_is_reported_as_damage(store):
    with blob_campaign(store=store)[0] as campaign:
        campaign.add_budget(1)
    run_sql(store, "DELETE FROM votewise_entries WHERE number = 1")
    with pytest.raises(StorageError, match="damaged"):
        Campaign.open(store)


def test_a_pickle_in_an_attachment_is_never_loaded(store):
    Campaign(range(3), ["a", "b"], 5, features=np.eye(3), store=store).close()
    np.savez(buffer := io.BytesIO(), **{"user/dense": np.array([{}], dtype=object)})
    with connected(store) as connection:
        own = schema.attachments.c.name == "own-features/0"
        connection.execute(schema.attachments.update().where(own).values(data=buffer.getvalue()))
    with Campaign.open(store) as campaign, pytest.raises(StorageError, match="damaged"):
        campaign.prepare()


def test_a_python_object_must_be_passed_again(store):
    blob_campaign(store=store, classifier=GaussianNB())[0].close()
    with pytest.raises(InputError, match=r"GaussianNB.*classifier="):
        Campaign.open(store)
    with Campaign.open(store, classifier=GaussianNB()) as campaign:
        assert len(campaign.ask(2)) == 2
    with pytest.raises(StorageError, match="was closed"):
        campaign.ask(1)


def test_the_file_alone_holds_everything_even_while_it_is_open(tmp_path):
    campaign, _ = blob_campaign(store=tmp_path / "my votes #1?.db")
    campaign.tell([("i0", "ann", "a")])
    (file,) = tmp_path.iterdir()
    assert len(Campaign.open(f"sqlite:///{shutil.copy(file, tmp_path / 'copy.db')}").votes()) == 1


def test_a_file_that_is_replaced_while_open_is_not_written_to(tmp_path):
    campaign, _ = blob_campaign(store=tmp_path / "c.db")
    campaign.save(tmp_path / "backup.db")
    campaign.tell([("i0", "ann", "a")])
    (tmp_path / "backup.db").replace(tmp_path / "c.db")
    with pytest.raises(StorageError, match="replaced"):
        campaign.tell([("i1", "ann", "a")])
    assert Campaign.open(tmp_path / "c.db").votes().empty


@pytest.mark.parametrize("content", [b"x", b"item,text\n1,fine\n" * 99, "a database"])
def test_another_kind_of_file_is_refused_untouched(tmp_path, content):
    path = tmp_path / "precious"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE mine (x)")
    before = path.read_bytes()
    with pytest.raises(VotewiseError, match="not a votewise campaign"):
        blob_campaign(store=path)
    with pytest.raises(VotewiseError, match=r"not a votewise campaign|no campaign"):
        Campaign.open(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://me:hunter2@127.0.0.1:{port}/db", "cannot be reached"),
        ("postgres://127.0.0.1:{port}/db?password=hunter2", "cannot be reached"),
        ("postgresql://me:x@hunter2@127.0.0.1:{port}/db", "%40"),
        ("postgresql://me:hunter2", "not of the form"),
        ("postgresql:/me:hunter2@127.0.0.1:{port}/db", "not of the form"),
        ("mysql://me:hunter2@127.0.0.1:{port}/db", "SQLite file or"),
    ],
)
def test_no_error_shows_the_password(url, message):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        with pytest.raises(VotewiseError, match=message) as caught:
            Campaign.open(url.format(port=refusing.getsockname()[1]))
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_wrong_password_is_not_repeated():
    url = sa.make_url(postgres_url()).set(username="nobody", password="hunter2")
    output = votewise("status", url.render_as_string(hide_password=False), status=1).output
    assert "cannot be reached" in output and "hunter2" not in output


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
def test_hints_and_reports_hide_the_password(store, tmp_path):
    blob_campaign(store=store)[0].close()
    votewise("report", store, "-o", tmp_path / "r.html")
    shown = [votewise(verb, store).output for verb in ("status", "ask", "audit")]
    for text in [*shown, (tmp_path / "r.html").read_text()]:
        assert "postgresql://" in text
        assert (sa.make_url(store).password or "\0") not in text


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
def test_a_dropped_connection_is_made_again(store):
    with blob_campaign(store=f"{store}&application_name={store[-9:]}")[0] as campaign:
        own = f"FROM pg_stat_activity WHERE application_name = '{store[-9:]}'"
        assert run_sql(store, f"SELECT pg_terminate_backend(pid, 5000) {own}") == [(True,)]
        assert campaign.tell([("i0", "ann", "a")]).accepted == 1

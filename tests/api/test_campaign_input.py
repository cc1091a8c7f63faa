"""What Python callers hand to a campaign."""

import numpy as np
import pandas as pd
import pytest

from votewise import Campaign, InputError

ITEMS = pd.DataFrame({"item": list("abcdef"), "size": range(6)})


def campaign(items=ITEMS):
    return Campaign(items, ["no", "yes"], 6, strategy="one-each")


@pytest.mark.parametrize(
    ("name", "values", "kept"),
    [
        ("label", [0, 1] * 3, False),
        ("target", [0, 1] * 3, False),
        ("Sentiment", ["neg", "pos"] * 3, False),
        ("category", ["no", "yes", "No", "yes ", "?", "skip"], False),
        ("category", ["books", "toys"] * 3, True),
        ("label", list("uvwxyz"), True),
    ],
)
def test_an_answer_key_is_left_out_however_it_is_spelled(name, values, kept):
    assert (name in campaign(ITEMS.assign(**{name: values})).items()) == kept


def test_vectors_are_not_taken_for_text():
    with pytest.raises(InputError, match="features=numpy"):
        campaign(ITEMS.assign(vector=list(np.eye(6))))


def test_tell_takes_the_options_for_reading(tmp_path):
    live, votes = campaign(), pd.DataFrame({"x": ["a"], "y": ["ann"], "z": ["no"]})
    votes.assign(x="b").to_csv(path := tmp_path / "votes.csv", index=False)
    assert live.tell(votes, item="x", worker="y", label="z").accepted == 1
    assert live.tell((path,), item="x", worker_name="bob", label="z").accepted == 1
    assert live.votes()["worker"].tolist() == ["ann", "bob"]
    with pytest.raises(InputError, match="two columns"):
        live.tell(pd.DataFrame([[*"abcd"]], columns=["item", "worker", "label", "label"]))


def test_release_does_not_pass_over_what_is_no_request():
    live = campaign()
    first, second = live.ask(2)
    with pytest.raises(InputError, match="requests that ask gave"):
        live.release([first.item])
    assert live.release(np.int64(second.id)) == 1


def test_one_workers_name_is_not_split_into_letters(tmp_path):
    campaign().write_batch(path := tmp_path / "batch.csv", 3, workers="ann")
    assert pd.read_csv(path)["worker"].tolist() == ["ann"] * 3


def test_two_known_labels_for_one_item_are_refused():
    with pytest.raises(InputError, match="'a' has two labels"):
        campaign().declare([("a", "yes"), ("a", "no")])


def test_later_items_lose_the_columns_that_the_first_lost():
    live = campaign(ITEMS.assign(label=[0, 1] * 3, category=range(6)))
    live.add_items({"item": ["g"], "size": [1], "label": [0], "category": [4]})
    assert list(live.items()) == ["item", "size", "category"]

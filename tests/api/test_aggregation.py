"""`votewise.aggregate` on the tables that people have."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from support.crowds import as_table, simulated

from votewise import Aggregation, InputError, aggregate
from votewise.campaign.catalog import AGGREGATORS

ROWS = [("a", "ann", "yes"), ("a", "bob", "yes"), ("b", "ann", "no"), ("b", "bob", "no")]
COLUMNS = ["item", "worker", "label"]
every_method = pytest.mark.parametrize("method", AGGREGATORS.names())


def labels_of(votes, method="majority", **options):
    return Aggregation(votes, method, **options).labels()


def test_every_kind_of_table_gives_the_same_labels(tmp_path):
    frame, expected = pd.DataFrame(ROWS, columns=COLUMNS), aggregate(ROWS)
    assert list(expected) == ["item", "label", "confidence", "votes", "p_no", "p_yes"]
    frame.to_csv(path := tmp_path / "votes.csv", index=False)
    tables = [frame, frame.astype(object), frame.astype("category"), pl.from_pandas(frame)]
    tables += [frame.to_dict("list"), frame.to_dict("records"), iter(ROWS), path, [str(path)]]
    tables += [frame.rename(columns={"item": "task"}), frame.set_axis([7, 7, 1, 0])]
    for table in tables:
        assert_frame_equal(aggregate(table), expected, check_dtype=False)
    renamed = frame.set_axis(["id", "who", "said"], axis=1).assign(label="gold")
    assert_frame_equal(aggregate(renamed, item="id", worker="who", label="said"), expected)


ROW = st.tuples(
    st.sampled_from(["i2", "i10", 7, "7", "007", 7.0, "é"]),
    st.sampled_from(["ann", "bob", 3]),
    st.sampled_from(["Yes", "yes ", "no", 1, 1.0, "1", None]),
)


@given(st.data(), st.lists(ROW, max_size=12))
def test_the_order_of_the_rows_does_not_matter(data, rows):
    rows = [*rows, ("i2", "cy", "no")]
    first, second = (Aggregation(r, max_iter=5) for r in (rows, data.draw(st.permutations(rows))))
    assert_frame_equal(first.labels(), second.labels(), check_exact=True)
    assert first.uncounted == second.uncounted


@every_method
def test_a_tie_is_the_same_in_either_order_and_shows(method):
    rows = [("x", "ann", "a"), ("x", "bob", "b")]
    assert_frame_equal(aggregate(rows, method), aggregate(rows[::-1], method))
    assert aggregate(rows, method)["confidence"][0] == pytest.approx(0.5)


@every_method
def test_a_repeated_vote_counts_once_and_is_reported(method):
    rows = [("x", "ann", "a")] * 3 + [("x", "bob", "b"), ("x", "cy", "b")]
    with pytest.warns(UserWarning, match="2 repeated"):
        table = aggregate(rows, method)
    assert (table["label"][0], table["votes"][0]) == ("b", 3)
    assert table.attrs["left_out"] == {"repeated": 2}


def test_of_a_workers_differing_answers_the_most_frequent_counts_and_ties_favour_no_class():
    fused = Aggregation([("x", "ann", label) for label in "abb"])
    assert fused.labels()["label"][0] == "b"
    assert str(fused.uncounted) == "2 repeated (1 with another answer)"
    torn = labels_of([(item, "ann", label) for item in range(200) for label in "ab"])
    assert 0.35 < (torn["label"] == "a").mean() < 0.65


@every_method
@pytest.mark.parametrize("blank", [None, np.nan, " "])
def test_an_item_with_only_a_blank_is_kept_without_a_label(method, blank):
    rows = [(item, "ann", int(item == 0)) for item in range(20)] + [(20, "ann", blank)]
    with pytest.warns(UserWarning, match="1 blank"):
        table = aggregate(pd.DataFrame(rows, columns=COLUMNS), method)
    assert list(table)[-2:] == ["p_0", "p_1"]
    assert table.iloc[-1].tolist() == [20, pd.NA, 0.5, 0, 0.5, 0.5]


def test_spellings_of_a_class_merge_and_ids_stay_as_typed():
    rows = [("007", "a", 1), ("007", "b", 1.0), ("007", "c", "1")]
    rows += [("7", "a", "Yes"), ("7", "b", "yes "), ("7", "c", "Yes")]
    table = labels_of(rows)
    assert table[["item", "label", "votes"]].to_numpy().tolist() == [["7", "Yes", 3], ["007", 1, 3]]
    assert list(table)[-2:] == ["p_1", "p_Yes"]


def test_words_for_nothing_are_text():
    words = ["NA", "None", "null"]
    table = labels_of([(word, word, word) for word in words])
    assert table["item"].tolist() == table["label"].tolist() == words


@pytest.mark.parametrize(
    "ids",
    [
        ["i2", "i10", "i100"],
        [2, 10, 100],
        ["=1+1", "a", "é", "ê"],
        ["a", "a long shared start 1", "a long shared start 2"],
        ["1" * 30, "2" * 30],
        list(pd.to_datetime(["2020-01-01", "2021-01-01"])),
    ],
)
def test_items_come_back_as_given_in_their_natural_order(ids):
    frame = pd.DataFrame({"item": ids[::-1], "worker": "ann", "label": True})
    table = labels_of(frame)
    assert table["item"].tolist() == ids
    assert table["label"].dtype == bool


def test_declared_classes_set_the_columns_and_the_spelling():
    table = labels_of(ROWS, classes=["YES", "No", "maybe"])
    assert list(table)[4:] == ["p_YES", "p_No", "p_maybe"]
    assert table["label"].tolist() == ["YES", "No"]


def test_an_unsure_answer_is_no_class_unless_declared_as_one():
    rows = [*ROWS, ("a", "cy", "Can't tell")]
    assert Aggregation(rows).left_out == {"unsure": 1}
    assert Aggregation([*ROWS, ("a", "cy", "?")], unsure="?").classes == ["no", "yes"]
    assert Aggregation(rows, classes=["no", "yes", "can't tell"]).left_out == {}
    assert len(Aggregation(rows, unsure=None).classes) == 3


def test_a_list_of_one_answer_is_that_answer():
    boxed = [(item, worker, [label]) for item, worker, label in ROWS]
    assert_frame_equal(labels_of([*boxed, ("a", "cy", [])]), labels_of(ROWS))


@pytest.mark.parametrize(
    ("votes", "options", "message"),
    [
        ([], {}, "empty"),
        (pd.DataFrame(columns=COLUMNS), {}, "empty"),
        ([("a", "ann", None)], {}, "no votes"),
        ([*ROWS, ("c", "ann", "maybe")], {"classes": ["no", "yes"]}, "'maybe' in row 5"),
        ([*ROWS, ("c", "ann", ["no", "yes"])], {}, "Row 5 has several labels"),
        ([*ROWS, ("c", "ann", {"no", "yes"})], {}, "Row 5 has several labels"),
        ([*ROWS, ("c", "ann", "no|yes")], {}, "Row 5 has several labels"),
        ([*ROWS, (None, "ann", "no")], {}, "item is blank in row 5"),
        ([*ROWS, ("c", " ", "no")], {}, "worker is blank in row 5"),
        ([(n, "ann", f"essay {n}") for n in range(2001)], {}, "right column"),
        (pd.DataFrame(ROWS, columns=COLUMNS), {"label": "lable"}, "Did you mean 'label'"),
        (pd.DataFrame([(1, 2, 3, 4)], columns=[*COLUMNS, "label"]), {}, "two columns"),
        (ROWS, {"method": "david-skene"}, "Did you mean 'dawid-skene'"),
        (ROWS, {"max_iter": 0}, "max_iter"),
        (ROWS, {"tol": "small"}, "tol"),
        (ROWS, {"features": "tfidf"}, "give the items"),
        (ROWS, {"items": {"item": ["a"], "size": [1]}}, "row 3 is on item 'b'"),
        (ROWS, {"gold": {"z": "no"}}, "Spell the ids alike"),
        (ROWS, {"gold": {"a": "positive"}}, "Spell them alike"),
        (ROWS, {"gold": {"a": "maybe"}, "classes": ["no", "yes"]}, "gold of item 'a'"),
        (ROWS, {"gold": [("a", "no"), ("a", "yes")]}, "two different labels"),
    ],
)
def test_bad_input_is_refused_by_name(votes, options, message):
    with pytest.raises(InputError, match=message):
        aggregate(votes, **options)


def test_gold_comes_in_any_shape_and_overrules_the_votes(tmp_path):
    frame = pd.DataFrame({"item": ["a", "b", "elsewhere"], "gold": ["No", None, "yes"]})
    frame.to_csv(path := tmp_path / "gold.csv", index=False)
    for gold in ({"a": "No"}, pd.Series({"a": "no"}), [("a", "no")], frame, path):
        assert labels_of(ROWS, gold=gold).iloc[0, :3].tolist() == ["a", "no", 1]
    assert_frame_equal(labels_of(ROWS, gold={}), labels_of(ROWS))


@pytest.mark.parametrize("own_matrix", [False, True])
def test_the_items_contents_mend_wrong_votes_and_label_the_unvoted(own_matrix):
    votes, truth = simulated([0.6] * 5, 240, 1)
    table = as_table(votes)[:200]
    size = truth * 4 + np.random.default_rng(0).normal(size=240)
    items = pd.DataFrame({"item": [f"i{n}" for n in range(240)], "size": size})[::-1]
    options = {"items": items}
    if own_matrix:
        options = {"items": items["item"].tolist(), "features": items[["size"]].to_numpy()}
    right = aggregate(table, **options)["label"] == [f"l{label}" for label in truth]
    assert right[:200].mean() > (votes.label == truth)[:200].mean() + 0.04
    assert right[200:].mean() > 0.9


def test_an_answer_key_among_the_items_is_not_read():
    votes, truth = simulated([0.6] * 5, 60, 1)
    items = pd.DataFrame({"item": [f"i{n}" for n in range(60)], "size": np.arange(60)})
    key = [f"l{label}" for label in truth]
    with_key = aggregate(as_table(votes), items=items.assign(gold=key, label=key))
    assert_frame_equal(with_key, aggregate(as_table(votes), items=items))


def test_the_reports_use_the_users_names():
    fused = Aggregation([*ROWS, ("c", "ann", "yes"), ("c", "bob", "no")])
    assert fused.workers()[["worker", "votes"]].to_numpy().tolist() == [["ann", 3], ["bob", 3]]
    confusion = fused.confusion().set_index(["worker", "true"])
    assert confusion.loc[("ann", "no"), "p_yes"] > confusion.loc[("bob", "no"), "p_yes"]
    assert fused.doubtful(1)["item"].tolist() == ["c"]
    assert fused.doubtful(0).empty
    assert fused.alpha == pytest.approx(4 / 9)


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_padding_and_split_accents_make_no_second_item_or_vote(dtype):
    rows = [("a ", "ann", "no"), ("a", "ann ", "no"), ("a", "Zo\u00eb", "no")]
    rows += [(" a", "Zoe\u0308", "no"), ("b", "ann", "yes")]
    for ordered in (rows, rows[::-1]):
        fused = Aggregation(pd.DataFrame(ordered, columns=COLUMNS, dtype=dtype), "majority")
        assert fused.labels()[["item", "votes"]].to_numpy().tolist() == [["a", 2], ["b", 1]]
        assert fused.left_out == {"repeated": 2}


def test_the_reading_options_that_messages_name_are_taken(tmp_path):
    (path := tmp_path / "mine.csv").write_text("item,label\na,yes\nb,no\n")
    assert labels_of(path, worker_name="ann")["label"].tolist() == ["yes", "no"]
    with pytest.raises(InputError, match="is for reading files"):
        aggregate(ROWS, sheet="one")
    with pytest.raises(InputError, match="no option named 'golds'"):
        aggregate(path, golds={})


def test_an_unsure_gold_label_is_no_class():
    fused = Aggregation(ROWS, "majority", gold={"a": "Can't tell", "b": "no"})
    assert fused.classes == ["no", "yes"]

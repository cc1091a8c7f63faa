import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from votewise.core.errors import InputError
from votewise.models.features.blocks import build_blocks, check_name
from votewise.models.features.columns import sort_columns
from votewise.platforms.items import read_items

TEXTS = ["The cat sat on the mat", "A kitten sat on a rug", "Interest rates rose on Monday"]


def dense(block):
    return block.toarray() if sparse.issparse(block) else block


def test_numbers_are_standard_scores_and_gaps_are_marked():
    table = pd.DataFrame({"x": [1, None, 3], "same": [5, 5, 5], "empty": [None] * 3})
    assert build_blocks(table, "tfidf")["numbers"].tolist() == [[-1, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("typed", [["1.5", "", "3"], [" 1,5", "N/A", "3"], [1.5, np.inf, "3"]])
def test_numbers_typed_as_text_are_numbers(typed):
    clean, saved = (build_blocks(pd.DataFrame({"x": x}), "tfidf") for x in ([1.5, None, 3], typed))
    assert np.array_equal(clean["numbers"], saved["numbers"])


@pytest.mark.parametrize(
    ("typed", "beside"),
    [(["950", "1,234"], "0.5"), (["950", "1,234.0"], "0.5"), (["950", "1.234"], "0,5")],
)
def test_grouped_thousands_read_as_they_do_in_a_file(typed, beside):
    numbers = sort_columns(pd.DataFrame({"x": typed, "y": beside})).numbers
    assert numbers.to_numpy().tolist() == [[950, 0.5], [1234, 0.5]]


@pytest.mark.parametrize("dtype", ["str", "string"])
@pytest.mark.parametrize(
    ("typed", "block"),
    [
        (["$1,200", "($3.50)", "$7"], "numbers"),
        (["15%", "#DIV/0!", "2.5%"], "numbers"),
        (["1.234", "950", "12"], "numbers"),
        (["01234", "99999", "01234"], "categories"),
    ],
)
def test_a_frame_and_its_file_give_the_same_features(tmp_path, typed, block, dtype):
    table = pd.DataFrame({"x": typed, "same": "0,5"}, dtype=dtype)
    table.to_csv(path := tmp_path / "items.csv", index=False)
    of_frame = build_blocks(table, "tfidf")
    of_file = build_blocks(read_items(path).drop(columns="item"), "tfidf")
    assert list(of_frame) == list(of_file) == [block]
    assert np.array_equal(dense(of_frame[block]), dense(of_file[block]))


def test_a_stray_word_costs_a_frame_one_cell_and_not_the_column(caplog):
    numbers = sort_columns(pd.DataFrame({"x": ["about 3", *map(str, range(20))]})).numbers
    assert np.array_equal(numbers.to_numpy().ravel(), [np.nan, *range(20)], equal_nan=True)
    assert "'about 3' in 'x'" in caplog.text


def test_categories_ignore_case_and_values_that_one_item_has():
    table = pd.DataFrame({"colour": ["red", "Red ", "blue", None, None], "id": list("abcde")})
    one_hot = dense(build_blocks(table, "tfidf")["categories"])
    assert sorted(one_hot.T.tolist()) == [[0, 0, 0, 1, 1], [1, 1, 0, 0, 0]]


def test_columns_are_sorted_by_what_they_hold():
    dates = pd.to_datetime(["2020-01-01", None, "2020-01-02"])
    table = pd.DataFrame({"title": TEXTS, "kind": ["very good book"] * 3, "when": dates})
    columns = sort_columns(table)
    assert columns.texts == [TEXTS]
    assert columns.categories.shape == (3, 1)
    assert columns.numbers.iloc[2, 0] == 86400


def test_pairs_come_apart_only_if_every_text_is_one():
    assert sort_columns(pd.DataFrame({"text": ["a [SEP] b", "c[SEP]d"]})).texts == [
        ["a", "c"],
        ["b", "d"],
    ]
    assert len(sort_columns(pd.DataFrame({"text": ["a [SEP] b", "c"]})).texts) == 1


@pytest.mark.parametrize("name", ["tfidf", "paper"])
@pytest.mark.parametrize("table", [{}, {"text": ["", None]}, {"text": ["x", "y"]}, {"n": [1, 1]}])
def test_a_table_with_nothing_to_learn_gives_a_constant(name, table):
    built = build_blocks(pd.DataFrame(table, index=[0, 1]), name)
    assert built["constant"].tolist() == [[1], [1]]


def test_the_papers_features_keep_case_and_need_three_texts():
    table = pd.DataFrame({"text": ["a b Cé", "a b Ce", "a b Ce", "ce"]})
    words = dense(build_blocks(table, "paper")["words"])
    assert np.allclose(words, np.outer([1, 1, 1, 0], np.full(6, 6**-0.5)))


@pytest.mark.parametrize("name", ["tf-idf", "embeddings:", "tfidf:x"])
def test_a_wrong_name_lists_the_right_ones(name):
    with pytest.raises(InputError, match="Choose from: auto, tfidf"):
        check_name(name)

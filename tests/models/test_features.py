import logging
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from votewise.core.errors import InputError, MissingExtraError, VotewiseError
from votewise.models.features import blocks, encoder
from votewise.models.features.blocks import build_blocks, check_name
from votewise.models.features.columns import sort_columns
from votewise.models.features.embeddings import DEFAULT_MODEL, embed
from votewise.platforms.items import read_items

TEXTS = ["The cat sat on the mat", "A kitten sat on a rug", "Interest rates rose on Monday"]


def dense(block):
    return block.toarray() if sparse.issparse(block) else block


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VOTEWISE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def model_folder():
    try:
        return encoder._from_hub(DEFAULT_MODEL)[1].parent
    except VotewiseError as error:
        pytest.skip(str(error))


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


def test_without_the_extra_auto_uses_tfidf_and_says_so_once(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    blocks._suggest_embeddings.cache_clear()
    table = pd.DataFrame({"text": TEXTS})
    with caplog.at_level(logging.WARNING, "votewise"):
        assert [*build_blocks(table, "auto"), *build_blocks(table, "auto")] == [
            "words",
            "characters",
        ] * 2
    assert caplog.text.count('pip install "votewise[embeddings]"') == 1
    with pytest.raises(MissingExtraError):
        build_blocks(table, "embeddings")


def test_a_failed_download_names_the_way_out(monkeypatch):
    def offline(*_):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(VotewiseError, match="--features tfidf"):
        build_blocks(pd.DataFrame({"text": TEXTS}), "embeddings:some/model")


def test_a_folder_without_a_sound_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        embed(TEXTS, str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("half a file")
    with pytest.raises(InputError, match="does not load"):
        embed(TEXTS, str(tmp_path))


def test_embeddings_follow_meaning_and_are_computed_once(model_folder, monkeypatch):
    vectors = embed([*TEXTS, "", "word " * 2000], str(model_folder))
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2

    monkeypatch.setattr(encoder.Encoder, "encode", None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert np.array_equal(embed(TEXTS[::-1], DEFAULT_MODEL), vectors[2::-1])


@pytest.mark.usefixtures("model_folder")
def test_two_texts_an_item_are_embedded_apart_and_compared():
    built = build_blocks(pd.DataFrame({"text": TEXTS, "other": [TEXTS[0], *TEXTS[:0:-1]]}), "auto")
    assert built["embeddings"].shape == (3, 2 * 384)
    assert (built["likeness"].ravel() > 0.99).tolist() == [True, False, False]

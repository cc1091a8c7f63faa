import logging
import sys

import numpy as np
import pandas as pd
import pytest
from support.tiny_bert import plain_bert, write_tiny_bert

from votewise import Campaign
from votewise.core.errors import InputError, MissingExtraError, VotewiseError
from votewise.models.features import blocks, encoder
from votewise.models.features.bert import bert_graph
from votewise.models.features.blocks import build_blocks
from votewise.models.features.embeddings import embed
from votewise.models.features.model_files import DEFAULT_MODEL, find_model

TEXTS = ["The cat sat on the mat", "A kitten sat on a rug", "Interest rates rose on Monday"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VOTEWISE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def model_folder(tmp_path):
    try:
        files = find_model(DEFAULT_MODEL)
    except VotewiseError as error:
        pytest.skip(str(error))
    (tmp_path / "e5-small-v2").symlink_to(files.vocabulary.parent)
    return tmp_path / "e5-small-v2"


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


@pytest.mark.usefixtures("model_folder")
def test_a_stored_campaign_gains_embeddings_with_the_extra_and_keeps_them(tmp_path, monkeypatch):
    def has_embeddings(installed):
        with monkeypatch.context() as patch, Campaign.open(tmp_path / "c.db") as campaign:
            if not installed:
                patch.setitem(sys.modules, "onnx", None)
            return "embeddings" in campaign.view().learners.features.blocks

    items = pd.DataFrame({"item": range(3), "text": TEXTS})
    Campaign(items, ["a", "b"], 9, store=tmp_path / "c.db").close()
    assert list(map(has_embeddings, [False, True, False])) == [False, True, True]


def test_a_failed_download_names_the_way_out(monkeypatch):
    def offline(*_):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.list_repo_files", offline)
    with pytest.raises(VotewiseError, match=r"OSError.*--features tfidf"):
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
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.05

    monkeypatch.setattr(encoder.Encoder, "encode", None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert np.array_equal(embed(TEXTS[::-1], DEFAULT_MODEL), vectors[2::-1])


@pytest.mark.usefixtures("model_folder")
def test_two_texts_an_item_are_embedded_apart_and_compared():
    built = build_blocks(pd.DataFrame({"text": TEXTS, "other": [TEXTS[0], *TEXTS[:0:-1]]}), "auto")
    assert built["embeddings"].shape == (3, 2 * 384)
    assert np.allclose(built["embeddings"].mean(axis=0), 0, atol=1e-6)
    assert (built["embeddings"] ** 2).sum(axis=1).mean() == pytest.approx(2)
    assert (built["likeness"].ravel() > 0.99).tolist() == [True, False, False]


def test_the_default_model_tells_praise_from_blame_across_topics(model_folder):
    topics = ["film", "soup", "hotel", "phone"]
    praise, blame = (
        embed([sentence.format(topic) for topic in topics], str(model_folder))
        for sentence in ("The {} was a delight.", "The {} was a disaster.")
    )
    direction = praise[0] - blame[0]
    assert (praise[1:] @ direction).min() > (blame[1:] @ direction).max()


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("e5-small", "query: "), ("multilingual-E5", "query: "), ("bge", ""), ("0e5f", "")],
)
def test_only_the_e5_family_gets_its_prefix(tmp_path, name, prefix):
    folder = tmp_path / "e5" / name
    write_tiny_bert(folder)
    assert encoder.Encoder(str(folder))._prefix == prefix


@pytest.mark.parametrize("lead", ["", "bert."])
def test_bare_weights_give_the_vectors_of_the_published_formulas(tmp_path, lead):
    weights = write_tiny_bert(tmp_path, lead)
    tokens = plain_bert(weights, [1, 3, 4, 5, 3, 2])[1:-1]
    expected = (1 / (tokens**2).sum(axis=1)) @ tokens
    (vector,) = embed(["the cat sat the"], str(tmp_path))
    assert np.allclose(vector, expected / np.linalg.norm(expected), atol=0.01)


def test_an_export_in_the_folder_is_used_before_bare_weights(tmp_path):
    write_tiny_bert(tmp_path)
    bare = embed(TEXTS, str(tmp_path))
    graph = bert_graph(tmp_path / "model.safetensors", tmp_path / "config.json")
    (tmp_path / "model.onnx").write_bytes(graph)
    (tmp_path / "model.safetensors").write_text("half a file")
    assert np.array_equal(embed(TEXTS, str(tmp_path)), bare)


@pytest.mark.parametrize("exported", [True, False])
def test_a_hub_model_is_fetched_as_an_export_if_it_has_one(monkeypatch, exported):
    listed = ["model.safetensors", *["onnx/model.onnx"] * exported]
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda model: listed)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda model, file: file)
    assert find_model("some/model").weights.as_posix() == listed[-1]


def test_bare_weights_of_another_architecture_are_refused(tmp_path):
    write_tiny_bert(tmp_path, model_type="mpnet")
    with pytest.raises(InputError, match="model_type is 'mpnet', so it needs an ONNX export"):
        embed(TEXTS, str(tmp_path))

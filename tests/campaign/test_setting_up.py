import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.tree import DecisionTreeClassifier
from support.pools import blob_campaign, blobs, right_answers

from votewise import Campaign, InputError


def accuracy_after_votes(campaign, truth, rounds=(3, 27)):
    for size in rounds:
        campaign.tell(right_answers(campaign.ask(size), truth))
    decisions = campaign.decide()
    return (decisions["label"] == decisions["item"].map(truth)).mean()


@pytest.mark.parametrize("strategy", ["uncertainty", "auto"])
@pytest.mark.parametrize("kind", [np.asarray, sparse.coo_matrix, pd.DataFrame])
def test_the_users_own_matrix(kind, strategy):
    items, gold = blobs(100)
    matrix = kind(items[["x", "y"]].to_numpy())
    campaign = Campaign(items[["item"]], [0, 1], 30, features=matrix, strategy=strategy)
    assert accuracy_after_votes(campaign, dict(zip(items["item"], gold, strict=True))) > 0.9


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, lambda columns: columns["text"]])
def test_texts(table):
    texts = [f"a {word} film, number {n}" for n in range(40) for word in ("splendid", "dreadful")]
    items = table({"item": list(range(80)), "text": texts})
    campaign = Campaign(items, ["good", "bad"], 30, strategy="uncertainty")
    assert accuracy_after_votes(campaign, dict(enumerate(["good", "bad"] * 40))) == 1


@pytest.mark.parametrize(
    "classifier",
    [
        KNeighborsClassifier(),
        RidgeClassifier(),
        HistGradientBoostingClassifier(min_samples_leaf=2, max_iter=10),
        make_pipeline(MaxAbsScaler(), DecisionTreeClassifier()),
    ],
    ids=lambda classifier: type(classifier).__name__,
)
def test_any_scikit_learn_classifier(classifier):
    items, gold = blobs(100)
    matrix = sparse.csr_array(items[["x", "y"]].to_numpy())
    campaign = Campaign(
        items["item"], [0, 1], 30, features=matrix, classifier=classifier, strategy="uncertainty"
    )
    assert accuracy_after_votes(campaign, dict(zip(items["item"], gold, strict=True))) > 0.85
    assert not hasattr(classifier, "classes_")


def test_a_gold_column_reaches_no_model():
    items, gold = blobs()
    campaign = Campaign(items.assign(Gold=gold), [0, 1], 10)
    assert list(campaign.items()) == ["item", "x", "y", "z"]


@pytest.mark.parametrize(
    ("setting", "right"),
    [
        ({"strategy": "uncertanty"}, "Did you mean 'uncertainty'.*one-each"),
        ({"classifier": "tree"}, "forest, logistic"),
        ({"aggregator": "mv"}, "dawid-skene.*majority"),
        ({"features": "bert"}, "tfidf"),
        ({"decider": "crowd"}, "hybrid"),
        ({"maxvotes": 3}, "Did you mean 'max_votes'"),
        ({"strategy": "random", "strategy_options": {"k": 1}}, "it has none"),
        ({"cost": {"c": {"a": 2}}}, "a, b"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(setting, right):
    with pytest.raises(InputError, match=right):
        blob_campaign(**setting)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"items": {"item": []}}, "empty"),
        ({"items": {"id": [1]}}, "column named 'item'"),
        ({"items": {"item": ["x", "y", "x"]}}, "Row 3 .* repeats the id 'x'"),
        ({"items": {"item": ["x", None]}}, "Row 2 .* no id"),
        ({"classes": ["yes"]}, "at least two"),
        ({"classes": "no,yes"}, "must be a list"),
        ({"classes": ["Yes", "yes "]}, "must differ"),
        ({"budget": -1}, "budget must be"),
        ({"budget": float("nan")}, "budget must be"),
        ({"max_votes": 0}, "max_votes must be"),
        ({"cost": [[0, 1]]}, "2 rows of 2"),
        ({"cost": [[1, 0], [0, 1]]}, "cheaper than being right"),
        ({"features": np.ones((3, 2))}, "each of the 2 items"),
        ({"features": [[1.0], [np.nan]]}, "Row 2 of features"),
    ],
)
def test_bad_settings_name_the_cause(change, message):
    settings = {"items": {"item": ["x", "y"]}, "classes": ["no", "yes"], "budget": 5} | change
    with pytest.raises(InputError, match=message):
        Campaign(**settings)

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from support.views import asked, blobs, campaign_of, rng, view_of

from votewise.strategies import lal_rl
from votewise.strategies._learned import lal, lal_rl_training, lal_training, shipped
from votewise.strategies._learned.lal_rl import Policy


def test_the_regressors_arrays_predict_as_its_forest():
    states = rng().random((300, 8))
    forest = RandomForestRegressor(5, random_state=0).fit(states[:200], states[:200, 0] ** 2)
    assert lal.Regressor.of(forest).predict(states) == pytest.approx(forest.predict(states))


def test_the_eight_values_are_those_that_scikit_learn_reports():
    features, gold = blobs()
    classifier = RandomForestClassifier(30, random_state=0)
    items = np.arange(25, 60)
    states = lal.states(view_of(features, gold[:25], classifier=classifier), items, rng())
    forest = clone(classifier).set_params(oob_score=True).fit(features[:25], gold[:25])
    chances = np.array([tree.predict_proba(features[items])[:, 1] for tree in forest])
    assert states[:, 0] == pytest.approx(chances.mean(axis=0))
    assert states[:, 1] == pytest.approx(chances.std(axis=0))
    depth = np.mean([tree.get_depth() for tree in forest])
    spreads = forest.feature_importances_.std(), chances.std(axis=0).mean()
    assert states[0, 2:] == pytest.approx([12 / 25, forest.oob_score_, *spreads, depth, 25])


def test_a_probe_measures_what_adding_the_item_does():
    experiment = lal_training.Experiment(rng(1))
    experiment.grow(10, None)
    item = experiment.unlabelled[0]
    foreseen = experiment._beliefs_with(item)
    assert not np.array_equal(foreseen, experiment.beliefs)
    experiment.training = np.append(experiment.training, item)
    experiment.grow(11, None)
    assert foreseen == pytest.approx(experiment.beliefs)


def test_the_variants_differ_only_in_how_training_sets_grow(monkeypatch):
    monkeypatch.setattr(lal_training, "SIZES", (2, 5, 9))
    at_random, _ = lal_training.monte_carlo(False, 12, rng())
    iterative, gains = lal_training.monte_carlo(True, 12, rng())
    first = at_random[:, -1] == 2
    assert np.array_equal(at_random[first], iterative[first])
    assert not np.array_equal(at_random[~first], iterative[~first])
    assert set(iterative[:, -1]) == {2, 5, 9}
    assert gains.mean() > 0


@pytest.fixture(scope="module")
def new_table():
    experiments = [lal_training.Experiment(task) for task in rng(7).spawn(40)]
    for experiment in experiments:
        experiment.grow(20, None)
    states, gains = zip(*(experiment.probe() for experiment in experiments), strict=True)
    return np.concatenate(states), np.concatenate(gains)


@pytest.mark.parametrize("name", ["lal-random", "lal-iterative"])
def test_the_shipped_regressor_foresees_gains_on_new_tasks(name, new_table):
    states, gains = new_table
    foreseen = lal.Regressor(**shipped.load(name)).predict(states)
    assert gains[foreseen > np.median(foreseen)].mean() > 1.3 * gains.mean() > 0


@pytest.mark.parametrize("name", ["lal-random", "lal-iterative", "lal-rl"])
@pytest.mark.parametrize("classifier", ["small-forest", "logistic"])
def test_a_learned_strategy_prefers_the_boundary(name, classifier):
    features, gold = blobs(300, dimensions=2, spread=0.6)
    distance = np.abs(features[:, 0] - features[:, 1])
    campaign = campaign_of(features, gold[:30], name, classifier=classifier)
    assert distance[asked(campaign, 20)].mean() < 0.7 * distance.mean()


def labels_needed(policy):
    return len(lal_rl_training.play(policy, 200, 0, rng(9))[1]) / 200


def test_the_shipped_policy_needs_fewer_labels_than_chance():
    assert labels_needed(Policy(**shipped.load("lal-rl"))) < 0.7 * labels_needed(None)


def test_a_little_training_already_beats_chance():
    assert labels_needed(lal_rl_training.train_policy(12, 300, rng())) < 0.9 * labels_needed(None)


def test_the_trainers_classifier_is_logistic_regression():
    episodes = lal_rl_training.Episodes(1, rng())
    for item in range(2, 30):
        episodes.step(np.array([0]), np.array([item]))
    peer = LogisticRegression(C=1 / episodes.penalty[0, 0], tol=1e-8)
    peer.fit(episodes.features[0, :30, :-1], episodes.labels[0, :30])
    assert episodes.weights[0, :-1] == pytest.approx(peer.coef_[0], abs=0.02)


def test_cosines_are_summed_without_the_matrix_of_all_pairs():
    features, gold = blobs()
    pairs = cosine_similarity(features - features.mean(axis=0)) - np.eye(60)
    expected = np.array([pairs[:10].sum(axis=0), pairs[10:].sum(axis=0)])
    assert lal_rl.cosines(view_of(features, gold[:10])) == pytest.approx(expected)

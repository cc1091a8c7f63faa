"""Time one `ask` of each strategy, beside scikit-activeml where that has the method.

    python benchmarks/strategy_speed.py DATA [steps] [peers] [quire] [forest] [large] [memory]

DATA holds `pools/`. Times are CPU seconds and include fitting the classifier, but not building
the features. Unless a column says otherwise, a strategy starts with nothing remembered.
"""

import sys
import time
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from skactiveml import pool as peers
from skactiveml.classifier import SklearnClassifier
from sklearn.ensemble import BaggingClassifier

from votewise import Campaign
from votewise.campaign.catalog import STRATEGIES
from votewise.models.classifiers.logistic import build as logistic
from votewise.simulation.loading import load_dataset

BATCH = 20
NAMES = [name for name in STRATEGIES.names() if name != "auto"]


def timed(call):
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def campaign_of(features, labels, strategy, **settings):
    items = range(features.shape[0])
    campaign = Campaign(items, [0, 1], 10**6, strategy=strategy, features=features, **settings)
    campaign.tell([(item, f"w{item % 30}", label) for item, label in enumerate(labels.tolist())])
    return campaign


def step(features, labels, strategy, repeats=3, **settings):
    """The quickest of a few first batches."""
    campaigns = (campaign_of(features, labels, strategy, **settings) for _ in range(repeats))
    return min(timed(partial(campaign.ask, BATCH))[0] for campaign in campaigns)


def texts(data, name, kind, n_items=None):
    """Features and gold, in a random order."""
    dataset = load_dataset(data / "pools" / name)
    rows = np.random.default_rng(0).permutation(len(dataset))[:n_items]
    return dataset.features(kind).matrix[rows], dataset.gold[rows]


def vectors(n_items, dimensions=384):
    """Synthetic stand-ins for sentence embeddings."""
    rng = np.random.default_rng(0)
    features = rng.standard_normal((n_items, dimensions), np.float32) / np.float32(dimensions**0.5)
    return features, (features[:, :8].sum(axis=1) > 0).astype(int)


def peer_input(features, labels):
    """scikit-activeml takes only dense features."""
    dense = features.toarray() if sparse.issparse(features) else features
    return dense, np.r_[labels, np.full(len(dense) - len(labels), np.nan)]


def steps(data):
    print("2,000 texts, 500 voted, logistic regression: first batch, next batch (ms)")
    features, gold = texts(data, "polarity", "tfidf", 2000)
    for name in NAMES:
        first = step(features, gold[:500], name, repeats=2)
        campaign = campaign_of(features, gold[:500], name)
        campaign.tell([(r.item, "new", int(gold[r.item])) for r in campaign.ask(BATCH)])
        later, _ = timed(partial(campaign.ask, BATCH))
        print(f"  {name:20} {1000 * first:6.0f} {1000 * later:6.0f}")


def peer_seconds(name, features, labels):
    x, y = peer_input(features, labels)
    single = SklearnClassifier(logistic(), classes=[0, 1])
    if name == "error-reduction":
        # All candidates would take it many minutes, and its time is linear in their number.
        query = partial(peers.MonteCarloEER("log_loss").query, x, y, single)
        few, more = (
            timed(partial(query, candidates=len(labels) + np.arange(n)))[0] for n in (2, 12)
        )
        return few + (more - few) / 10 * (len(x) - len(labels) - 2)
    bagged = SklearnClassifier(BaggingClassifier(logistic(), 10), classes=[0, 1])
    strategy, *models = {
        "uncertainty": (peers.UncertaintySampling(), single),
        "margin": (peers.UncertaintySampling("margin_sampling"), single),
        "entropy": (peers.UncertaintySampling("entropy"), single),
        "committee": (peers.QueryByCommittee("vote_entropy"), bagged),
        "probabilistic": (peers.ProbabilisticAL(metric="rbf"), single),
    }[name]
    return min(timed(partial(strategy.query, x, y, *models, batch_size=BATCH))[0] for _ in range(2))


def compare(name, ours, theirs):
    print(f"  {name:20} {1000 * ours:8.1f} ms, peer {1000 * theirs:9.1f} ms: {theirs / ours:.1f}x")


def against_peers(data):
    pools = {"TF-IDF": texts(data, "polarity", "tfidf", 2000), "384 dense features": vectors(2000)}
    for title, (features, gold) in pools.items():
        print(f"2,000 items, 500 voted, logistic regression, {title}")
        for name in (
            "uncertainty",
            "margin",
            "entropy",
            "committee",
            "probabilistic",
            "error-reduction",
        ):
            compare(
                name, step(features, gold[:500], name), peer_seconds(name, features, gold[:500])
            )


def quire(data):
    features, gold = texts(data, "amazon-1", "paper")
    features = features.astype(np.float64)
    print(f"{len(gold)} texts, 100 voted, the paper's features")
    peer, (x, y) = peers.Quire([0, 1], metric_dict={"gamma": 1}), peer_input(features, gold[:100])
    theirs, ranking = timed(partial(peer.query, x, y, batch_size=BATCH))
    compare("quire", step(features, gold[:100], "quire", max_votes=1), theirs)
    batch = campaign_of(features, gold[:100], "quire", max_votes=1).ask(BATCH)
    print("  same ranking:", [request.item for request in batch] == ranking.tolist())


def forest(data):
    features, gold = texts(data, "amazon-1", "paper")
    for classifier in ("small-forest", "logistic", "svm"):
        for voted in (100, 500, 900):
            base = step(features, gold[:voted], "uncertainty", classifier=classifier)
            ratios = (
                f"{name} {step(features, gold[:voted], name, classifier=classifier) / base:.1f}x"
                for name in ("min-exp-error", "quire", "lal-random")
            )
            print(f"{classifier}, {voted} voted: uncertainty {1000 * base:.0f} ms;", *ratios)


def large(_):
    print("100,000 x 384 features, 1,000 voted")
    features, gold = vectors(100_000)
    theirs = peer_seconds("uncertainty", features, gold[:1000])
    compare("uncertainty", step(features, gold[:1000], "uncertainty"), theirs)


def memory(_):
    print("Peak MB of one batch, 500 voted: 2,000 and 20,000 items of 64 features")
    pools = [vectors(n_items, 64) for n_items in (2000, 20_000)]
    for name in NAMES:
        peaks = []
        for features, gold in pools:
            campaign_of(features[:100], gold[:50], name).ask(BATCH)
            campaign = campaign_of(features, gold[:500], name)
            tracemalloc.start()
            campaign.ask(BATCH)
            peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:6.1f}")
            tracemalloc.stop()
        print(f"  {name:20}", *peaks)


PARTS = {"peers": against_peers} | {f.__name__: f for f in (steps, quire, forest, large, memory)}

if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="skactiveml")
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))

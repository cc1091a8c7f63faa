"""Small campaigns over a matrix, for the tests of single strategies. Items are row numbers."""

import numpy as np

from votewise import Campaign


def rng(seed=0):
    return np.random.default_rng(seed)


def blobs(n_items=60, n_classes=2, dimensions=4, spread=1.0, seed=0):
    """Features and gold; the classes take turns, so any first few items hold them all."""
    draw = rng(seed)
    gold = np.arange(n_items) % n_classes
    centres = 1.5 * np.eye(n_classes, dimensions)
    return centres[gold] + spread * draw.standard_normal((n_items, dimensions)), gold


def campaign_of(features, labels, strategy="uncertainty", n_classes=None, **settings):
    """The first items each have one vote, given by `labels`."""
    classes = range(n_classes or max(labels) + 1)
    settings = {"budget": 1000, "strategy": strategy, "features": features} | settings
    campaign = Campaign(range(features.shape[0]), classes=list(classes), **settings)
    campaign.tell([(item, "first", int(label)) for item, label in enumerate(labels)], price=0)
    return campaign


def view_of(features, labels, **settings):
    return campaign_of(features, labels, **settings).view()


def asked(campaign, size):
    return [request.item for request in campaign.ask(size)]


def partly_labelled(n_items, labels):
    """The labels as scikit-activeml takes them."""
    return np.r_[labels, np.full(n_items - len(labels), np.nan)]

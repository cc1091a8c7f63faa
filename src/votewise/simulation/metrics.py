"""How good decisions are, measured against gold."""

import numpy as np

from votewise.core.arrays import NO_LABEL, Beliefs, Floats, Ints

_CALIBRATION_BINS = 10


def score(decisions: Ints, belief: Beliefs, gold: Ints, cost: Floats) -> dict[str, float]:
    """Every metric, as a fraction, over the items that have gold.

    `loss` is the mean cost an item, which is equation 1 of the paper for a cost [[0, 1], [k, 0]].
    That is k * `misses` + `false_alarms`, where every class but the first counts as positive.
    """
    scored = gold != NO_LABEL
    decisions, belief, gold = decisions[scored], belief[scored], gold[scored]
    k = len(cost)
    confusion = np.bincount(gold * k + decisions, minlength=k * k).reshape(k, k)
    return {
        "accuracy": float(confusion.trace() / len(gold)),
        "f1": f_score(confusion, beta=1),
        "f3": f_score(confusion, beta=3),
        "loss": float((confusion * cost).sum() / len(gold)),
        "misses": float(confusion[1:, 0].sum() / len(gold)),
        "false_alarms": float(confusion[0, 1:].sum() / len(gold)),
        "calibration_error": calibration_error(belief, gold),
        "expected_error": float(1 - belief[np.arange(len(gold)), decisions].mean()),
    }


def f_score(confusion: Ints, beta: float) -> float:
    """With two classes, the second one's; with more, the mean over the classes that occur."""
    weight = beta**2 * confusion.sum(axis=1) + confusion.sum(axis=0)
    scores = (1 + beta**2) * confusion.diagonal() / np.where(weight, weight, 1)
    return float(scores[1] if len(scores) == 2 else scores[weight > 0].mean())


def reliability(belief: Beliefs, gold: Ints) -> tuple[Ints, Floats, Floats]:
    """For ten equal bins of the top probability: the items, their summed confidence, their hits."""
    confidence = belief.max(axis=1)
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return (
        np.bincount(bins, minlength=_CALIBRATION_BINS),
        np.bincount(bins, confidence, _CALIBRATION_BINS).astype(float),
        np.bincount(bins, belief.argmax(axis=1) == gold, _CALIBRATION_BINS).astype(float),
    )


def calibration_error(belief: Beliefs, gold: Ints) -> float:
    """The gap between confidence and accuracy in each bin, weighted by the bin's size."""
    items, confidence, hits = reliability(belief, gold)
    return float(np.abs(confidence - hits).sum() / items.sum())

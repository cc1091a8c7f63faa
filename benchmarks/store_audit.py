"""How often an audit's 95% intervals cover the truth, and how wide they are.

    python benchmarks/store_audit.py [AUDITS]

Each width is a ratio to that of the exact (hypergeometric) interval on a plain random sample of the
same size; for cost and recall, to that of the same method on a plain random sample.
"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import betabinom

from votewise.campaign.audit.design import Design, design_for
from votewise.campaign.audit.measures import Sample
from votewise.core.risk import decide, miss_cost, zero_one_cost


@dataclass(frozen=True)
class Case:
    name: str
    error: float
    model: str = "calibrated"
    shares: tuple[float, ...] = (0.6, 0.4)
    size: int = 200
    pool: int = 10_000
    miss: float | None = None


CASES = [
    Case("10% error", 0.1),
    Case("1% error", 0.01),
    Case("1% error, 1,000 draws", 0.01, size=1000),
    Case("10% error, overconfident", 0.1, "overconfident"),
    Case("1% error, overconfident", 0.01, "overconfident"),
    Case("10% error, underconfident", 0.1, "underconfident"),
    Case("1% error, underconfident", 0.01, "underconfident"),
    Case("10% error, confidence is noise", 0.1, "noise"),
    Case("10% error, confidence is reversed", 0.1, "reversed"),
    Case("1% error, confidence is reversed", 0.01, "reversed"),
    Case("5% positives, a miss costs 10", 0.02, shares=(0.95, 0.05), miss=10),
    Case("5 classes, 25% error", 0.25, shares=(0.4, 0.3, 0.15, 0.1, 0.05)),
    Case("50 draws of 300 items", 0.1, size=50, pool=300),
]


def world(case, rng):
    """The model's beliefs, the gold and the costs, with a Bayes error of `case.error`."""
    k = len(case.shares)
    gold, noise = rng.choice(k, case.pool, p=case.shares), rng.normal(size=(case.pool, k))

    def logits(gap):
        return gap * (gap * np.eye(k)[gold] + noise) + np.log(case.shares)

    scores = logits(brentq(lambda gap: (logits(gap).argmax(1) != gold).mean() - case.error, 0, 9))
    power = {"overconfident": 4, "underconfident": 1 / 3}.get(case.model, 1)
    belief, top = softmax(power * scores, axis=1), scores.argmax(axis=1)
    for label in range(k if case.model in ("noise", "reversed") else 0):
        own = np.flatnonzero(top == label)
        own = own[np.argsort(belief[own, label])]
        belief[own] = belief[rng.permutation(own) if case.model == "noise" else own[::-1]]
    return belief, gold, zero_one_cost(k) if case.miss is None else miss_cost(case.miss)


def truths(decided, gold, cost):
    per_class = [
        value
        for label in range(len(cost))
        for value in (
            np.mean(gold[decided == label] == label),
            np.mean(decided[gold == label] == label),
        )
    ]
    return np.array([np.mean(decided != gold), cost[gold, decided].mean(), *per_class])


def audits(design, decided, gold, cost, count, rng):
    """The low and high bounds of every measure in `count` audits."""
    census = design.census(decided, len(cost))
    found = []
    for _ in range(count):
        items = design.draw(rng)
        sample = Sample(census, design.stratum[items], decided[items], gold[items])
        per_class = [f(c) for c in range(len(cost)) for f in (sample.precision, sample.recall)]
        found.append([sample.error(), sample.cost(cost), *per_class])
    return np.moveaxis(np.array(found), -1, 0)[1:]


def exact_plain_width(wrong, pool, size, rng):
    """The mean width of the hypergeometric interval, whose bounds are beta-binomial quantiles."""
    seen, times = np.unique_counts(rng.hypergeometric(wrong, pool - wrong, size, 100_000))
    unseen, widths = np.arange(pool - size + 1), []
    for x in seen:
        high = np.searchsorted(betabinom.pmf(unseen, pool - size, x + 1, size - x).cumsum(), 0.975)
        low = x and np.searchsorted(
            betabinom.pmf(unseen, pool - size, x, size - x + 1).cumsum(), 0.025
        )
        widths.append((high - low) / pool)
    return np.average(widths, weights=times)


def measure(case, count):
    """The coverage of each measure, and its mean width over that of a plain sample."""
    rng = np.random.default_rng(0)
    belief, gold, cost = world(case, rng)
    decided = decide(belief, cost)
    truth = truths(decided, gold, cost)
    low, high = audits(
        design_for(belief, decided, cost, case.size), decided, gold, cost, count, rng
    )
    covered = ((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean(axis=0)
    plain = Design(np.zeros(case.pool, int), np.array([case.size]))
    plain_low, plain_high = audits(plain, decided, gold, cost, count // 2, rng)
    widths = (plain_high - plain_low).mean(axis=0)
    widths[0] = exact_plain_width((decided != gold).sum(), case.pool, case.size, rng)
    if case.miss is None:
        widths[1] = widths[0]
    return covered, (high - low).mean(axis=0) / widths


def main(count):
    print("| Case | Covered: error | worst measure | Width: error | cost | precision | recall |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for case in CASES:
        covered, ratio = measure(case, count)
        ratios = " | ".join(
            f"{r:.2f}" for r in (*ratio[:2], ratio[2::2].mean(), ratio[3::2].mean())
        )
        print(f"| {case.name} | {covered[0]:.1%} | {covered.min():.1%} | {ratios} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)

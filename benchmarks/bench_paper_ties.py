"""What the order of tied items does to Table 2.

    python benchmarks/bench_paper_ties.py

A forest of ten trees gives about eleven probabilities, so most items tie. The strategies of
votewise break ties at random; these take the first item, and so return to the same ones.
"""

import numpy as np

from votewise.simulation.study import simulate


def lowest(view, size, key):
    items = view.candidates
    return items[np.argsort(key(view.proba[items, 1]), kind="stable")[:size]]


def uncertainty(view, size, rng):
    return lowest(view, size, lambda chance: abs(chance - 0.5).round(9))


def certainty(view, size, rng):
    return lowest(view, size, lambda chance: -abs(chance - 0.5).round(9))


def block_certainty(view, size, rng):
    half = size // 2
    return np.r_[lowest(view, half, np.positive), lowest(view, size - half, np.negative)]


CASES = [
    ("emotion", uncertainty, 20),
    ("emotion", certainty, 20),
    ("emotion", block_certainty, 20),
    ("amazon-2", certainty, 10),
    ("amazon-1", block_certainty, 10),
]

if __name__ == "__main__":
    for name, strategy, repeats in CASES:
        study = simulate(
            name, protocol="paper", strategy=strategy, repeats=repeats, score_every=None
        )
        f1 = 100 * study.final.query("decisions == 'hybrid'")["f1"]
        print(f"{name}, {strategy.__name__}: ML+C F1 {f1.mean():.1f} ± {f1.sem():.1f}")

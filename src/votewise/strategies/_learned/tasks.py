"""Synthetic two-class tasks to train on."""

import numpy as np

from votewise.core.arrays import Floats, Ints


def two_clouds(n_items: int, rng: np.random.Generator, dimensions: int = 2) -> tuple[Floats, Ints]:
    """Two Gaussians of random place, shape and size. The first two items are one of each class."""
    labels = (rng.random(n_items) < rng.uniform(0.1, 0.9)).astype(int)
    labels[:2] = 0, 1
    centres = rng.random((2, dimensions))
    shapes = rng.uniform(-0.5, 0.5, (2, dimensions, dimensions))
    noise = rng.standard_normal((n_items, dimensions))
    return centres[labels] + np.einsum("ide,ie->id", shapes[labels], noise), labels

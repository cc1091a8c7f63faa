"""Independent random streams from one seed."""

from zlib import crc32

import numpy as np


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """A generator that depends on the seed and the purpose alone, not on what was drawn before.

    That is what makes a resumed run equal an unbroken one.
    """
    keys = [crc32(key.encode()) if isinstance(key, str) else key for key in purpose]
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=keys))

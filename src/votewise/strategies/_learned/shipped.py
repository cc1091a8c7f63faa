"""Trained models as plain arrays in files beside this one."""

from functools import cache
from pathlib import Path

import numpy as np


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


@cache
def load(name: str) -> dict[str, np.ndarray]:
    with np.load(path_of(name), allow_pickle=False) as arrays:
        return dict(arrays)

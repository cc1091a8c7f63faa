"""Small pools and grid files for the tests of `votewise bench`."""

import os

import numpy as np
import pandas as pd


def write_pool(folder, seed=0, items=40, classes=2):
    """Points around one centre a class, each with five votes that are right 80% of the time."""
    rng = np.random.default_rng(seed)
    gold = np.arange(items) % classes
    folder.mkdir(parents=True, exist_ok=True)
    points = {name: gold + rng.normal(0, 0.6, items) for name in "xy"}
    ids = [f"i{number}" for number in range(items)]
    pd.DataFrame({"item": ids, "gold": gold} | points).to_csv(folder / "items.csv", index=False)
    label = (gold.repeat(5) + (rng.random(5 * items) < 0.2)) % classes
    votes = {"item": np.repeat(ids, 5), "worker": list("abcde") * items, "label": label}
    pd.DataFrame(votes).to_csv(folder / "votes.csv", index=False)
    return folder


def write_grid(folder, text):
    path = folder / "grid.toml"
    path.write_text(text, encoding="utf-8")
    return path


class FatalVotes:
    """Reading them ends the process, as a lack of memory would."""

    def __getitem__(self, column):
        os._exit(1)

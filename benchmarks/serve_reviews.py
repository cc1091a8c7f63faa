"""Made-up product reviews, for the load benchmark and the screenshots."""

import numpy as np
import pandas as pd

CLASSES = ["negative", "mixed", "positive"]
INSTRUCTIONS = "How does the customer feel about the product? Ignore remarks on the delivery."

_PRODUCTS = ["kettle", "backpack", "lamp", "tent", "keyboard", "blender", "jacket", "chair"]
_OPENINGS = [
    "I have used this {} every day since March.",
    "We bought the {} as a present.",
    "This is my second {} from the same maker.",
    "The {} arrived two days late.",
    "A friend talked me into this {}.",
    "I compared three models before choosing this {}.",
]
_PRAISE = [
    "it feels solid and well made",
    "it looks even better than in the photos",
    "it has not let me down once",
    "setting it up took two minutes",
    "it is worth every penny",
    "the whole family fights over it",
    "it weighs next to nothing",
    "it still looks new",
]
_BLAME = [
    "the finish wore off within a week",
    "it smells of plastic",
    "a part was missing from the box",
    "nobody answers at the help desk",
    "it costs far too much",
    "the manual makes no sense",
    "it is smaller than I expected",
    "it now lives in the cupboard",
]


def reviews(count: int, odd: float) -> tuple[pd.DataFrame, np.ndarray]:
    """The items, and each one's true class. A share `odd` get one that the words do not tell."""
    rng = np.random.default_rng(0)
    gold = rng.choice(3, count, p=[0.3, 0.2, 0.5])
    texts = []
    for mood, (product, opening, first, gap) in zip(
        gold, rng.integers(0, [8, 6, 8, 7], (count, 4)), strict=True
    ):
        one = (_PRAISE if mood else _BLAME)[first]
        other = (_PRAISE if mood == 2 else _BLAME)[(first + gap + 1) % 8]
        start = _OPENINGS[opening].format(_PRODUCTS[product])
        texts.append(f"{start} {one[0].upper()}{one[1:]}, and {other}.")
    gold = np.where(rng.random(count) < odd, rng.integers(0, 3, count), gold)
    return pd.DataFrame({"item": [f"r{row + 1}" for row in range(count)], "text": texts}), gold

"""The qualities by which a report can compare methods."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Metric:
    """Shown as `offset + scale * column`, which is percent for the shares."""

    title: str
    column: str
    scale: float = 100
    offset: float = 0
    higher_is_better: bool = True
    decimals: int = 1

    @property
    def sign(self) -> int:
        """Multiplying by it makes higher better."""
        return 1 if self.higher_is_better else -1

    def of(self, scores: pd.DataFrame) -> pd.Series:
        return self.offset + self.scale * scores[self.column]


METRICS = {
    "error": Metric("Error (%)", "accuracy", -100, 100, higher_is_better=False),
    "accuracy": Metric("Accuracy (%)", "accuracy"),
    "f1": Metric("F1 (%)", "f1"),
    "f3": Metric("F3 (%)", "f3"),
    "loss": Metric("Loss an item", "loss", 1, higher_is_better=False, decimals=3),
    "calibration_error": Metric(
        "Calibration error (%)", "calibration_error", higher_is_better=False
    ),
}

"""The settings of one run of a grid."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields
from typing import Any

from votewise.simulation.protocols import protocol_named
from votewise.simulation.synthetic import CrowdModel

FUSION = "fusion"
"""In place of a protocol: no campaign, only an aggregator on the recorded votes."""

CROWD_COLUMNS = [setting.name for setting in fields(CrowdModel)]


@dataclass(frozen=True)
class Trial:
    """None is the protocol's or the campaign's default; for `max_votes` it is no limit.

    `strategy_options` is a JSON object as text. With no `crowd`, the recorded votes answer.
    """

    dataset: str
    protocol: str = "strict"
    strategy: str | None = None
    strategy_options: str | None = None
    classifier: str | None = None
    aggregator: str | None = None
    features: str | None = None
    smoothing: float = 0.0
    max_votes: int | None = None
    miss_cost: float = 1.0
    budget: int | None = None
    crowd: CrowdModel | None = None
    seed: int = 0

    def parts(self) -> dict[str, Any]:
        """The named parts of the campaign, with those that the protocol supplies."""
        names = ("strategy", "classifier", "aggregator", "features")
        return protocol_named(self.protocol).completed({n: getattr(self, n) for n in names})

    def columns(self) -> dict[str, Any]:
        """The settings as one flat row."""
        row = asdict(self)
        crowd = row.pop("crowd") or dict.fromkeys(CROWD_COLUMNS)
        return row | crowd

    def key(self, fingerprint: str, checkpoints: int) -> str:
        """Names the run's result. It is the same in any grid, until the data's content changes."""
        text = json.dumps([self.columns(), fingerprint, checkpoints], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


SETTING_COLUMNS = list(Trial("").columns())

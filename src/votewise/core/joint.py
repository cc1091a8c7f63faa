"""What the joint model of items and workers has learned."""

from dataclasses import dataclass

from votewise.core.arrays import Beliefs, Bools, Floats


@dataclass(frozen=True, eq=False)
class WorkerQuality:
    """Each worker's accuracy with its 95% interval, and whether they are best avoided."""

    accuracy: Floats
    low: Floats
    high: Floats
    flagged: Bools


@dataclass(frozen=True, eq=False)
class Joint:
    """`prior` is the classifier's evidence, held out from the item's own votes; `belief` is all."""

    prior: Beliefs
    belief: Beliefs
    workers: WorkerQuality

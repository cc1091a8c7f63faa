"""What the joint model of items and workers has learned."""

from dataclasses import dataclass

from votewise.core.arrays import Beliefs, Bools, Floats
from votewise.core.slip import Slip


@dataclass(frozen=True, eq=False)
class WorkerQuality:
    """Each worker's accuracy with its 95% interval.

    `flagged` workers seem to answer without looking. `avoided` ones, flagged or not, are clearly
    worse than whoever would take their place.
    """

    accuracy: Floats
    low: Floats
    high: Floats
    flagged: Bools
    avoided: Bools


@dataclass(frozen=True, eq=False)
class Joint:
    """`prior` is the classifier's evidence, held out from the item's own votes; `belief` is all."""

    prior: Beliefs
    belief: Beliefs
    workers: WorkerQuality

    consensus: Beliefs
    """The belief about the class that endless votes would settle on, which votes can change."""
    slip: Slip
    """The way from `consensus` to `belief`."""
    confusion: Floats
    """`confusion[source, consensus, vote]` for the next worker who is not avoided."""
    fluke: float = 0
    """The chance that the classifier's skill so far is luck, and the features say nothing."""

"""What is known of workers from earlier campaigns."""

from typing import NamedTuple

from votewise.core.arrays import Floats


class TrackRecord(NamedTuple):
    """For each worker, the votes that their past counts for, and how many of those were right.

    Both are 0 for a worker with no past. `right` is scaled to this campaign's number of classes.
    """

    votes: Floats
    right: Floats

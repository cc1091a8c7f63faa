"""What is known of workers from earlier campaigns."""

from dataclasses import dataclass
from typing import NamedTuple

from votewise.core.arrays import Floats
from votewise.core.view import View


class TrackRecord(NamedTuple):
    """For each worker, the votes that their past counts for, and how many of those were right.

    Both are 0 for a worker with no past. `right` is scaled to this campaign's number of classes.
    """

    votes: Floats
    right: Floats


@dataclass(frozen=True, eq=False)
class ViewWithRecord(View):
    record: TrackRecord | None = None


def record_of(view: View) -> TrackRecord | None:
    return view.record if isinstance(view, ViewWithRecord) else None

"""Following a platform that rejects work after it was exported and told.

Exports carry no reliable date, so one that the campaign has not seen is taken to be the later.
"""

from collections.abc import Sequence

from votewise.campaign.engine import Engine
from votewise.campaign.state import State
from votewise.platforms.votes import LoadedVotes, Work


class Review:
    """What these files, with these `digests`, change. Use it inside one `journal.writing`.

    `withdrawn` has the item and worker of each stored vote that they reject, and `outdated` the
    positions of their own votes that a later export has rejected.
    """

    def __init__(self, state: State, loaded: LoadedVotes, digests: Sequence[str]) -> None:
        seen, tasks, rejected_before = _history(state)
        files = list(zip(loaded.files, digests, strict=True))
        unseen = [(f, digest) for f, digest in files if f.tasks is not None and digest not in seen]
        self._digests = [digest for _, digest in unseen if digest]
        # Work that was done again stands in the same file as its rejected first try.
        work, rejected = loaded.work(), set()
        for file, _ in unseen:
            rejected |= set(file.rejected).difference(work[file].values())
        self._rejected = sorted(rejected)
        self.withdrawn = sorted(
            {
                (item, worker)
                for item, worker, task in rejected
                # A worker may be rejected for answering an item again, in another task.
                if _is_stored(state, item, worker)
                and (not task or tasks.get((item, worker), "") in ("", task))
            }
        )
        self.outdated: list[int] = []
        self._new: dict[tuple[str, str], Work] = {}
        gone = set(self.withdrawn)
        for file, digest in files:
            for position, one in work[file].items():
                if one in rejected or (digest in seen and one in rejected_before):
                    self.outdated.append(position)
                elif one[:2] in gone or not _is_stored(state, *one[:2]):
                    self._new.setdefault(one[:2], one)

    def record(self, campaign: Engine) -> None:
        """Once the votes are told, note what later exports will be compared with."""
        state = campaign.journal.current()
        stored = [list(one) for vote, one in self._new.items() if _is_stored(state, *vote)]
        if self._digests or self._rejected or stored:
            rejected = list(map(list, self._rejected))
            campaign.journal.write(
                "reviewed", digests=self._digests, stored=stored, rejected=rejected
            )


def _history(state: State) -> tuple[set[str], dict[tuple[str, str], str], set[Work]]:
    """The exports that were told, the task of each vote from them, and the work still rejected."""
    seen: set[str] = set()
    tasks: dict[tuple[str, str], str] = {}
    rejected: set[Work] = set()
    for entry in state.records["reviewed"]:
        seen.update(entry.data["digests"])
        tasks |= {(item, worker): task for item, worker, task in entry.data["stored"]}
        rejected.update(map(tuple, entry.data["rejected"]))
        rejected.difference_update(map(tuple, entry.data["stored"]))
    return seen, tasks, rejected


def _is_stored(state: State, item: str, worker: str) -> bool:
    number = state.items.find(item)
    return number is not None and state.workers.find(worker) in state.answers.get(number, {})

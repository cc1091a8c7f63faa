"""What `tell` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from votewise.core.errors import InputError

_REFUSALS_SHOWN = 10


class Refusal(NamedTuple):
    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


@dataclass
class Receipt:
    """What became of each row. `number` names the import for `undo`, if anything was stored.

    `unsure` and `unrequested` count among the `accepted`, and `conflicting` among the `repeated`:
    those are repeats with another answer, where the first answer stands. `retracted` counts the
    earlier votes that were taken back, because their platform has rejected them since.
    """

    accepted: int = 0
    unsure: int = 0
    unrequested: int = 0
    repeated: int = 0
    conflicting: int = 0
    blank: int = 0
    refused: list[Refusal] = field(default_factory=list)
    number: int | None = None
    conflicts: list[str] = field(default_factory=list)
    """The first few of the `conflicting` rows."""
    retracted: int = 0

    def note_conflict(
        self, locate: Callable[[int], str], position: int, item: Any, worker: Any, answer: Any
    ) -> None:
        self.conflicting += 1
        if len(self.conflicts) < _REFUSALS_SHOWN:
            said = f"worker {worker!r} now says {answer!r} on item {item!r}"
            self.conflicts.append(f"{locate(position)}: {said}")

    def __str__(self) -> str:
        among_accepted = _aside({"can't tell": self.unsure, "not requested": self.unrequested})
        among_repeated = _aside({"with another answer; the first stands": self.conflicting})
        counts = (
            f"{self.accepted} accepted{among_accepted}, {self.repeated} repeated{among_repeated}, "
            f"{self.blank} blank, {len(self.refused)} refused"
        )
        if self.retracted:
            counts += f"; {self.retracted} rejected since, taken back and refunded"
        return "\n".join([counts, *(f"  {row}" for row in self.conflicts), *self.refusal_lines()])

    def refusal_lines(self) -> list[str]:
        lines = [f"  {refusal}" for refusal in self.refused[:_REFUSALS_SHOWN]]
        if (hidden := len(self.refused) - _REFUSALS_SHOWN) > 0:
            lines.append(f"  and {hidden} more")
        return lines


class RefusedVotesError(InputError):
    """Some rows were refused, so none was imported. `receipt` has them all."""

    def __init__(self, receipt: Receipt) -> None:
        lines = ["Nothing was imported. Correct or remove these rows:", *receipt.refusal_lines()]
        super().__init__("\n".join(lines))
        self.receipt = receipt


def _aside(counts: dict[str, int]) -> str:
    said = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return f" ({said})" if said else ""

"""What `tell` returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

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
    those are repeats with another answer, where the first answer stands.
    """

    accepted: int = 0
    unsure: int = 0
    unrequested: int = 0
    repeated: int = 0
    conflicting: int = 0
    blank: int = 0
    refused: list[Refusal] = field(default_factory=list)
    number: int | None = None

    def __str__(self) -> str:
        among_accepted = _aside({"can't tell": self.unsure, "not requested": self.unrequested})
        among_repeated = _aside({"with another answer; the first stands": self.conflicting})
        counts = (
            f"{self.accepted} accepted{among_accepted}, {self.repeated} repeated{among_repeated}, "
            f"{self.blank} blank, {len(self.refused)} refused"
        )
        return "\n".join([counts, *self.refusal_lines()])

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

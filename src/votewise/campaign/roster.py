"""The ids of items or workers, and the numbers that stand for them."""

from typing import Any

from votewise.campaign.checks import one_or_many
from votewise.core.errors import InputError
from votewise.core.spelling import id_key


class Roster:
    """`ids` keeps each id as it was first given, so 7 stays a number and also answers to "7"."""

    def __init__(self, role: str) -> None:
        self.role = role
        self.ids: list[Any] = []
        self._numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def extend(self, new_ids: list[Any]) -> None:
        numbers = range(len(self), len(self) + len(new_ids))
        self._numbers.update(zip(map(id_key, new_ids), numbers, strict=True))
        self.ids.extend(new_ids)

    def add(self, name: Any) -> int:
        number = self._numbers.setdefault(id_key(name), len(self.ids))
        if number == len(self.ids):
            self.ids.append(name)
        return number

    def find(self, name: Any) -> int | None:
        return self._numbers.get(id_key(name))

    def number(self, name: Any) -> int:
        number = self.find(name)
        if number is None:
            raise InputError(f"The campaign has no {self.role} {name!r}. Check the id's spelling.")
        return number

    def numbers(self, names: Any) -> list[int]:
        """The numbers of several ids, or of a single one."""
        return list(map(self.number, one_or_many(names)))

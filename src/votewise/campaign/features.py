"""A pool's features, which are computed once and then kept in the ledger as a cache."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast
from zlib import crc32

import numpy as np

from votewise.campaign.ledger import Ledger
from votewise.campaign.pool import load_contents
from votewise.campaign.spec import OWN_FEATURES
from votewise.core.arrays import Matrix
from votewise.core.errors import StorageError
from votewise.models.feature_set import FeatureSet, stacked
from votewise.models.features.model_files import can_embed

_T = TypeVar("_T")

CACHE = "cache/"
RECIPE = 3
"""Raise it when features change their meaning, so that stored campaigns compute them again."""


class KeptFeatures(FeatureSet):
    """The blocks are kept, and so is anything derived from them that is a dict of arrays."""

    def __init__(self, ledger: Ledger, parts: int, name: str) -> None:
        self._ledger, self._parts, self._name = ledger, parts, name
        self._folder = f"{CACHE}{RECIPE}/{parts}/{crc32(name.encode(errors='replace')):x}/"
        if name == "auto" and not can_embed() and not self.are_kept():
            # Kept apart, so that installing the extra takes effect.
            self._folder = f"{CACHE}{RECIPE}/{parts}/no-embeddings/"
        own = name == OWN_FEATURES
        super().__init__(self._own if own else partial(self._kept, "blocks", self._built))

    def are_kept(self) -> bool:
        return self._folder + "blocks" in self._ledger.names()

    def derived(self, name: str, make: Callable[[], _T]) -> _T:
        return super().derived(name, partial(self._kept, f"derived/{name}", make))

    def _own(self) -> dict[str, Matrix]:
        own = [self._ledger.get(f"own-features/{number}") for number in range(self._parts)]
        return stacked(cast(list[dict[str, Matrix]], own))

    def _built(self) -> dict[str, Matrix]:
        from votewise.models.features.blocks import build_blocks

        return build_blocks(load_contents(self._ledger, self._parts), self._name)

    def _kept(self, name: str, make: Callable[[], Any]) -> Any:
        if (value := self._ledger.get(self._folder + name)) is not None:
            return value
        value = make()
        if name == "blocks" or _are_arrays(value):
            # A campaign on a full or read-only disk can still be read.
            with suppress(StorageError), self._ledger.transaction():
                if f"items/{self._parts}" not in self._ledger.names():
                    drop_cache(self._ledger, keep=self._folder)
                    self._ledger.put(self._folder + name, value)
        return value


def drop_cache(ledger: Ledger, keep: str | None = None) -> None:
    for name in ledger.names():
        if name.startswith(CACHE) and not (keep and name.startswith(keep)):
            ledger.drop(name)


def _are_arrays(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(name, str) and isinstance(array, np.ndarray) and array.dtype.kind in "biuf"
        for name, array in value.items()
    )

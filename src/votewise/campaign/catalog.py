"""Strategies, aggregators, classifiers and deciders by name."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from inspect import getdoc
from typing import Any

from votewise.core.errors import unknown_name


@dataclass(frozen=True)
class Catalog:
    """The public modules of a package, and what other packages add through an entry point.

    The module `block_certainty` is the name `block-certainty`. Nothing is imported until used.
    """

    role: str
    package: str
    function: str
    entry_point: str

    def names(self) -> list[str]:
        return sorted({*self._built_in(), *entry_points(group=self.entry_point).names})

    def load(self, name: str) -> Callable[..., Any]:
        if module := self._built_in().get(name):
            return getattr(import_module(module), self.function)
        for plugin in entry_points(group=self.entry_point, name=name):
            return plugin.load()
        raise unknown_name(self.role, name, self.names())

    def summary(self, name: str) -> str:
        """The first line of the entry's docstring, or of its module's."""
        function = self.load(name)
        module = import_module(function.__module__)
        first, second = (module, function) if name in self._built_in() else (function, module)
        return (getdoc(first) or getdoc(second) or "").partition("\n")[0]

    def _built_in(self) -> dict[str, str]:
        return _public_modules(self.package)


@cache
def _public_modules(package: str) -> dict[str, str]:
    return {
        module.name.replace("_", "-"): f"{package}.{module.name}"
        for module in pkgutil.iter_modules(import_module(package).__path__)
        if not module.name.startswith("_")
    }


STRATEGIES = Catalog("strategy", "votewise.strategies", "select", "votewise.strategies")
AGGREGATORS = Catalog("aggregator", "votewise.aggregators", "fuse", "votewise.aggregators")
CLASSIFIERS = Catalog("classifier", "votewise.models.classifiers", "build", "votewise.classifiers")
DECIDERS = Catalog("decider", "votewise.deciders", "believe", "votewise.deciders")

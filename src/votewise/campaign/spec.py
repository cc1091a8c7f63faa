"""The settings that a campaign is created with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from votewise.campaign.checks import amount, plain, whole_number
from votewise.core.arrays import NO_LABEL
from votewise.core.errors import InputError, unknown_name
from votewise.core.problem import UNPRICED, Problem, Source
from votewise.core.risk import zero_one_cost
from votewise.core.spelling import label_key

OWN_FEATURES = "user"
_MAY_BE_OBJECTS = ("strategy", "classifier", "aggregator")
_WEEK = 7 * 24 * 3600


@dataclass(frozen=True, eq=False)
class Spec:
    """Each field is a keyword of `Campaign`, and is described in docs/python.md."""

    classes: Sequence[Any]
    budget: float
    cost: Any = None
    strategy: Any = "auto"
    strategy_options: Mapping[str, Any] = field(default_factory=dict)
    classifier: Any = None
    aggregator: Any = None
    decider: str | None = None
    features: str | None = None
    max_votes: int | None = None
    seed: int = 0
    unsure: str = "can't tell"
    sources: Sequence[Source] = (UNPRICED,)
    target_error: float | None = None
    target_cost: float | None = None
    control_share: float = 0.1
    expiry: float | None = _WEEK
    instructions: str = ""

    def __post_init__(self) -> None:
        def settle(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        settle("classes", _classes(self.classes))
        settle("budget", amount("budget", self.budget))
        settle("cost", self._cost_matrix())
        settle("seed", whole_number("seed", self.seed, 0))
        settle("sources", _sources(self.sources))
        settle("strategy_options", dict(self.strategy_options))
        settle("control_share", amount("control_share", self.control_share, 0.5))
        if self.max_votes is not None:
            settle("max_votes", whole_number("max_votes", self.max_votes, 1))
        for name, most in (("target_error", 1), ("target_cost", np.inf), ("expiry", np.inf)):
            if getattr(self, name) is not None:
                settle(name, amount(name, getattr(self, name), most))

        if not isinstance(self.instructions, str):
            raise InputError(f"instructions must be text, not {self.instructions!r}.")

        planned = self.strategy == "auto"
        settle("features", self.features or ("auto" if planned else "tfidf"))
        fused_jointly = planned and self.aggregator is None
        settle("decider", self.decider or ("joint" if fused_jointly else "hybrid"))

    @cached_property
    def answers(self) -> dict[str, int]:
        """The class number for each `label_key` that a vote may have; `NO_LABEL` if unsure."""
        numbers = {label_key(name): number for number, name in enumerate(self.classes)}
        return {label_key(self.unsure): NO_LABEL} | numbers

    @property
    def choices(self) -> list[Any]:
        """What a worker may answer: the classes, and last "can't tell"."""
        return [*self.classes, self.unsure]

    @property
    def people(self) -> list[str]:
        """The names of the sources that are not models."""
        return [source.name for source in self.sources if source.kind == "people"]

    @property
    def has_costs(self) -> bool:
        """Whether the loss is anything but the error."""
        return self.cost != zero_one_cost(len(self.classes)).tolist()

    def class_number(self, label: Any) -> int:
        number = self.answers.get(label_key(label), NO_LABEL)
        if number == NO_LABEL:
            raise unknown_name("class", label, map(str, self.classes))
        return number

    def answer_number(self, answer: Any) -> int:
        """As `class_number`, but "can't tell" is allowed."""
        number = self.answers.get(label_key(answer))
        return self.class_number(answer) if number is None else number

    def source_number(self, name: str) -> int:
        names = [source.name for source in self.sources]
        if name not in names:
            raise unknown_name("source", name, names)
        return names.index(name)

    def problem(self, n_items: int) -> Problem:
        return Problem(n_items, np.array(self.cost), self.max_votes, tuple(self.sources))

    @classmethod
    def of(cls, **settings: Any) -> Self:
        """Like the constructor, but a misspelt setting is answered with the right names."""
        names = [setting.name for setting in fields(cls)]
        for name in settings.keys() - names:
            raise unknown_name("setting", name, names)
        return cls(**settings)

    def to_json(self) -> dict[str, Any]:
        """A Python object is only described: storing it would take a pickle."""
        data = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        for name in _MAY_BE_OBJECTS:
            if not isinstance(data[name], str | None):
                data[name] = {"object": getattr(data[name], "__name__", type(data[name]).__name__)}
        return data | {"sources": [asdict(source) for source in self.sources]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], **objects: Any) -> Self:
        """`objects` supplies again what `to_json` could only describe."""
        for name in objects.keys() - _MAY_BE_OBJECTS:
            raise unknown_name("replaceable part", name, _MAY_BE_OBJECTS)
        settings = {**data, **objects}
        for name in _MAY_BE_OBJECTS:
            if isinstance(settings[name], dict):
                raise InputError(
                    f"This campaign was made with its own {name}, {settings[name]['object']}, "
                    f"which is not stored. Pass it again: Campaign.open(..., {name}=...)."
                )
        return cls(**settings)

    def _cost_matrix(self) -> list[list[float]]:
        k = len(self.classes)
        matrix = zero_one_cost(k)
        try:
            if isinstance(self.cost, Mapping):
                for true, row in self.cost.items():
                    for decided, loss in row.items():
                        matrix[self.class_number(true), self.class_number(decided)] = loss
            elif self.cost is not None:
                matrix = np.array(self.cost, dtype=float)
        except InputError:
            raise
        except (AttributeError, TypeError, ValueError):
            matrix = np.empty(0)
        if matrix.shape != (k, k) or not np.isfinite(matrix).all():
            raise InputError(
                f"cost must be {k} rows of {k} numbers, as cost[true][decided], not {self.cost!r}."
            )
        if (matrix < 0).any() or (matrix < np.diag(matrix)[:, None]).any():
            raise InputError("No cost may be negative, nor a mistake cheaper than being right.")
        return matrix.tolist()


def _classes(classes: Any) -> tuple[Any, ...]:
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise InputError(f"classes must be a list, such as ['no', 'yes'], not {classes!r}.")
    # A set's order changes from run to run, and the order decides what `cost` means.
    names = tuple(map(plain, sorted(classes, key=str) if isinstance(classes, set) else classes))
    keys = [label_key(name) for name in names]
    if len(keys) < 2 or "" in keys:
        raise InputError(f"Name at least two classes, none of them blank; got {list(names)}.")
    if len(set(keys)) < len(keys):
        raise InputError(f"The classes {list(names)} must differ in more than case or spacing.")
    return names


def _sources(sources: Iterable[Source | Mapping[str, Any]]) -> tuple[Source, ...]:
    settled = tuple(s if isinstance(s, Source) else Source(**s) for s in sources)
    if not settled or len({source.name for source in settled}) < len(settled):
        raise InputError("Give at least one source, and each a name of its own.")
    for source in settled:
        if source.kind not in ("people", "model"):
            raise unknown_name("kind of source", source.kind, ["people", "model"])
        if not amount(f"The price of a vote from {source.name!r}", source.price):
            raise InputError(f"A vote from {source.name!r} must have a price above 0.")
    return tuple(replace(source, price=plain(source.price)) for source in settled)

"""Classify a pool of items with the fewest paid votes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from votewise.api.aggregation import Aggregation, aggregate
    from votewise.api.campaign import Campaign
    from votewise.api.running import run
    from votewise.campaign.audit.audit import Audit
    from votewise.campaign.receipt import Receipt, RefusedVotesError
    from votewise.campaign.requests import Batch, Request
    from votewise.core.errors import InputError, StorageError, VotewiseError
    from votewise.core.problem import Source
    from votewise.platforms.label_studio.connector import LabelStudio
    from votewise.platforms.language_model.connector import LanguageModel
    from votewise.platforms.votes import read_votes
    from votewise.simulation.study import simulate

# Names load on first use, so that the command starts without NumPy.
_HOMES = {
    "Aggregation": "api.aggregation",
    "Audit": "campaign.audit.audit",
    "Batch": "campaign.requests",
    "Campaign": "api.campaign",
    "InputError": "core.errors",
    "LabelStudio": "platforms.label_studio.connector",
    "LanguageModel": "platforms.language_model.connector",
    "Receipt": "campaign.receipt",
    "RefusedVotesError": "campaign.receipt",
    "Request": "campaign.requests",
    "Source": "core.problem",
    "StorageError": "core.errors",
    "VotewiseError": "core.errors",
    "aggregate": "api.aggregation",
    "read_votes": "platforms.votes",
    "run": "api.running",
    "simulate": "simulation.study",
}

__all__ = [
    "Aggregation",
    "Audit",
    "Batch",
    "Campaign",
    "InputError",
    "LabelStudio",
    "LanguageModel",
    "Receipt",
    "RefusedVotesError",
    "Request",
    "Source",
    "StorageError",
    "VotewiseError",
    "aggregate",
    "read_votes",
    "run",
    "simulate",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

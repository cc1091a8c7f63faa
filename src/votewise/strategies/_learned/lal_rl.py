"""What LAL-RL sees of a classifier and an item, and the network that values the pair."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from votewise.core.arrays import Floats

_QUANTILES = 10


@dataclass(frozen=True, eq=False)
class Policy:
    """Q(state, action), a network with one hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def of(cls, network: Any) -> Self:
        """The arrays of a fitted `MLPRegressor`."""
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        return cls(hidden, hidden_bias, output.ravel(), output_bias)

    def values(self, inputs: Floats) -> Floats:
        hidden = inputs @ self.hidden
        hidden += self.hidden_bias
        return np.tanh(hidden, out=hidden) @ self.output + self.output_bias


def observe(margins: Floats, to_labelled: Floats, to_unlabelled: Floats) -> Floats:
    """The network's input for each item. Items run along the last axis of the arguments.

    The state is the spread of the classifier's margins over the pool. The action is the item's
    margin and its mean cosine with the labelled and the unlabelled items. Cosines become standard
    scores, since their range depends on the kind of features.
    """
    positions = np.linspace(0, margins.shape[-1] - 1, _QUANTILES).astype(int)
    inputs = np.empty((*margins.shape, _QUANTILES + 3), np.float32)
    inputs[..., :_QUANTILES] = 2 * np.sort(margins)[..., None, positions] - 1
    inputs[..., -3] = 4 * margins - 2
    inputs[..., -2] = _standard_scores(to_labelled)
    inputs[..., -1] = _standard_scores(to_unlabelled)
    return inputs


def _standard_scores(values: Floats) -> Floats:
    centred = values - values.mean(axis=-1, keepdims=True)
    return (centred / (centred.std(axis=-1, keepdims=True) + 1e-9)).clip(-3, 3)

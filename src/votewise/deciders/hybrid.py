"""ML+C: the votes decide the items that have any, and the classifier decides the rest."""

from votewise.core.arrays import Beliefs
from votewise.core.view import View

_NUDGE = 1e-12


def believe(view: View) -> Beliefs:
    everything_voted = len(view.labelled) == view.problem.n_items
    belief = (view.fused if everything_voted else view.proba).copy()
    belief[view.labelled] = view.fused[view.labelled] * (1 - _NUDGE)
    # A tie goes to the label that the classifier was trained on, not always to the first class.
    belief[view.labelled, view.labels] += _NUDGE
    return belief

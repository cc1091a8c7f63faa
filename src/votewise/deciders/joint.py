"""One calibrated belief from the classifier, the votes and a model of each worker."""

from votewise.core.arrays import Beliefs
from votewise.core.view import View


def believe(view: View) -> Beliefs:
    return view.joint.belief

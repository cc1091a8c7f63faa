"""ML only: the classifier decides every item."""

from votewise.core.arrays import Beliefs
from votewise.core.view import View


def believe(view: View) -> Beliefs:
    return view.proba

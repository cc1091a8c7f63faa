"""From the names in a spec to the functions that they stand for."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from votewise.campaign.catalog import AGGREGATORS, CLASSIFIERS, DECIDERS, STRATEGIES, Catalog
from votewise.campaign.spec import OWN_FEATURES, Spec
from votewise.core.arrays import Floats, Ints, Matrix
from votewise.core.errors import InputError, unknown_name
from votewise.core.joint import Joint
from votewise.core.options import check_option
from votewise.core.strategy import Strategy, traits_of
from votewise.core.view import Features, Learners, Model, View
from votewise.models.training import train


def check(spec: Spec) -> None:
    """Refuse, before any vote is bought, what would fail later."""
    select = strategy_of(spec)
    if traits_of(select).two_classes_only and len(spec.classes) > 2:
        raise InputError(
            f"The strategy {spec.strategy!r} is defined for two classes, not {len(spec.classes)}. "
            "Choose another, such as 'auto'."
        )
    options = list(inspect.signature(select).parameters.values())[3:]
    if not any(option.kind is option.VAR_KEYWORD for option in options):
        names = [option.name for option in options]
        for name in spec.strategy_options.keys() - names:
            raise unknown_name("strategy option", name, names or ["(it has none)"])
    for option in options:
        if option.name in spec.strategy_options:
            value = spec.strategy_options[option.name]
            check_option(option.name, value, option.annotation, STRATEGIES.load)
    if spec.aggregator is not None:
        _function(AGGREGATORS, spec.aggregator)
    _function(DECIDERS, spec.decider)
    if isinstance(spec.classifier, str):
        CLASSIFIERS.load(spec.classifier)
    elif spec.classifier is not None and not hasattr(spec.classifier, "fit"):
        raise unknown_name("classifier", spec.classifier, CLASSIFIERS.names())
    if spec.features != OWN_FEATURES:
        from votewise.models.features.blocks import check_name

        check_name(str(spec.features))


def strategy_of(spec: Spec) -> Strategy:
    return _function(STRATEGIES, spec.strategy)


def learners_of(spec: Spec, features: Features) -> Learners:
    """Each part is imported when it is first called: most runs need only some of them."""

    def fuse(*args: Any, **kwargs: Any) -> Any:
        return _function(AGGREGATORS, spec.aggregator or "majority")(*args, **kwargs)

    fit = partial(_train, spec)
    return Learners(features, fuse, fit, _fit_joint, spec.classifier, STRATEGIES.load)


def _train(spec: Spec, features: Matrix, labels: Ints, weights: Floats | None) -> Model:
    classifier = "logistic" if spec.classifier is None else spec.classifier
    estimator = CLASSIFIERS.load(classifier)() if isinstance(classifier, str) else classifier
    return train(estimator, features, labels, weights, len(spec.classes), spec.seed)


def _fit_joint(view: View) -> Joint:
    if view.problem.is_model.tolist() != [False]:
        from votewise.models.joint.mixed import fit_mixed

        return fit_mixed(view)
    from votewise.models.joint.fit import fit_joint

    return fit_joint(view)


def _function(catalog: Catalog, choice: Any) -> Callable[..., Any]:
    return choice if callable(choice) else catalog.load(str(choice))

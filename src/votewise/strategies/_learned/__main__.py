"""Remake the shipped models: `python -m votewise.strategies._learned [NAME...]`."""

import click
import numpy as np

from votewise.core.seeding import stream
from votewise.strategies._learned.lal import Regressor
from votewise.strategies._learned.lal_rl import Policy
from votewise.strategies._learned.lal_rl_training import train_policy
from votewise.strategies._learned.lal_training import fit_regressor, monte_carlo
from votewise.strategies._learned.shipped import path_of

_NAMES = ("lal-random", "lal-iterative", "lal-rl")


def train(name: str) -> Regressor | Policy:
    rng = stream(0, name)
    if name == "lal-rl":
        return train_policy(rounds=30, episodes=2000, rng=rng)
    return fit_regressor(*monte_carlo(iterative=name == "lal-iterative", tasks=150, rng=rng))


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
def main(names: tuple[str, ...]) -> None:
    """Train the named models, or all of them, and write them into the package."""
    for name in names or _NAMES:
        np.savez_compressed(path_of(name), **vars(train(name)))
        click.echo(path_of(name))


if __name__ == "__main__":
    main()

"""The loop that lets connectors answer a campaign until it stops."""

import time
from contextlib import ExitStack, closing

from votewise.campaign.checks import amount
from votewise.campaign.engine import Engine
from votewise.core.errors import InputError
from votewise.platforms.label_studio.connector import LabelStudio
from votewise.platforms.language_model.connector import LanguageModel
from votewise.platforms.services.connector import MOST_SECONDS, Connector, Report, Step


def run(
    campaign: Engine,
    *services: LanguageModel | LabelStudio,
    poll: float = 10,
    wait: bool = True,
    report: Report = lambda line: None,
) -> list[str]:
    """Buy votes from the services until the campaign stops, and return the reasons that it did.

    People's answers are looked for every `poll` seconds. Without `wait`, it returns as soon as
    there is nothing to do but wait for them. Running it again carries on where it left off.
    """
    if not services:
        raise InputError("Give a LanguageModel or a LabelStudio to get votes from.")
    amount("poll", poll, MOST_SECONDS)
    # What a model says decides which items are worth people's time.
    in_order = sorted(services, key=lambda service: isinstance(service, LabelStudio))
    with ExitStack() as stack:
        connectors: list[Connector] = [
            stack.enter_context(closing(service.connect(campaign, report))) for service in in_order
        ]
        while True:
            steps = [_until_idle(connector) for connector in connectors]
            if not (wait and any(step.waiting for step in steps)):
                return list(dict.fromkeys(step.reason for step in steps if step.reason))
            time.sleep(poll)


def _until_idle(connector: Connector) -> Step:
    while (step := connector.step()).busy:
        pass
    return step

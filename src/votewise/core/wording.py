"""Numbers as people read them."""

import math

_NOT_KNOWN = "-"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "vote"), counted(1200, "vote")
    ('1 vote', '1,200 votes')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """
    >>> percent(0.0512), percent(float("nan"))
    ('5.1%', '-')
    """
    return _NOT_KNOWN if math.isnan(share) else f"{share:.1%}"


def amount(value: float) -> str:
    """A count of votes or a sum of money, without losing a fraction of a cent.

    >>> amount(1200), amount(12.5), amount(0.0004)
    ('1,200', '12.50', '0.0004')
    """
    whole, _, fraction = f"{value:,.6f}".rstrip("0").partition(".")
    return f"{whole}.{fraction:0<2}" if fraction else whole

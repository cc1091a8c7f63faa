"""What may be spent, in votes or in money."""

from dataclasses import dataclass
from decimal import Decimal


def exact(amount: float) -> Decimal:
    """An amount as it was written, so that a thousand votes at 0.05 cost exactly 50."""
    return Decimal(str(amount))


def shown(amount: Decimal) -> float:
    return int(amount) if amount == int(amount) else float(amount)


@dataclass
class Budget:
    """`promised` is the price of the open requests. Unrequested votes can overdraw `total`."""

    total: Decimal
    spent: Decimal = Decimal(0)
    promised: Decimal = Decimal(0)

    @property
    def available(self) -> Decimal:
        return max(self.total - self.spent - self.promised, Decimal(0))

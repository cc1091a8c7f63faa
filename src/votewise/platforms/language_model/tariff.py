"""What a call to a model costs."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from votewise.campaign.budget import exact
from votewise.campaign.checks import amount
from votewise.core.errors import InputError

_MILLION = 1_000_000


class Usage(NamedTuple):
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class Tariff:
    """A `price` for each answer, or prices for a million tokens in and out."""

    price: float | None = None
    input_price: float | None = None
    output_price: float | None = None

    def __post_init__(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if list(given) not in (["price"], ["input_price", "output_price"]):
            raise InputError("Give either --price, or both --input-price and --output-price.")
        if not sum(amount(f"The {name.replace('_', ' ')}", given[name]) for name in given):
            raise InputError("A vote must cost something. For a free model, give --price 0.000001.")

    def cost(self, usage: Usage) -> Decimal:
        if self.input_price is None or self.output_price is None:
            return exact(self.price or 0)
        read = exact(self.input_price) * usage.input_tokens
        return (read + exact(self.output_price) * usage.output_tokens) / _MILLION

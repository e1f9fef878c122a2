"""Sums written out for Why?: each term by name, and then the total that the rules came to."""

from collections.abc import Iterable
from math import prod

from bot.basics.text import plain
from bot.present.wording import WORDING
from rules.basics.exact import exact, floor
from rules.content.tables import Resource
from rules.model.events import Formula

DIGITS = 4
Terms = Iterable[tuple[str, float]]


def say(phrase: str, /, **blanks: object) -> str:
    return WORDING.why[phrase].format(**blanks)


def figure(value: float, digits: int = DIGITS) -> str:
    return f"{round(value, digits) + 0.0:.12g}".replace("-", "−")


def measure(resource: Resource, amount: float) -> str:
    """Finer than a gauge, so that the terms add up."""
    if resource.unit:
        return f"{figure(amount / resource.per_unit, 2)} {plain(resource.unit)}"
    return f"{figure(100 * amount / resource.maximum, 2)}%"


def _term(name: str, value: float) -> str:
    return f"{plain(name)} {figure(value)}" if name else figure(value)


def _sum_of(products: Iterable[Terms]) -> str:
    text = ""
    for (name, first), *factors in products:
        text += f" {'−' if first < 0 else '+'} {_term(name, abs(first))}" if text else _term(name, first)
        text += times(factors)
    return text


def added(terms: Terms) -> str:
    return _sum_of([term] for term in terms)


def times(factors: Terms) -> str:
    return "".join(f" × {_term(name, factor)}" for name, factor in factors)


def equals(raw: float, total: float) -> str:
    """How a sum ends: `raw` is what its terms come to, and `total` what the rules made of that."""
    shown = floor(100 * raw) / 100  # 44.999 must not read as 45 and then be rounded down to 44
    if exact(raw) == total or shown == total:
        return f" = {figure(total)}"
    ending = "rounded" if floor(raw) == total else "raised" if raw < total else "lowered"
    return f" = {say(ending, raw=figure(shown), total=figure(total))}"


def worked(terms: Terms, total: float, factors: Terms = ()) -> str:
    """The terms added up and then multiplied. A lone term is its own total."""
    terms, factors = list(terms), list(factors)
    raw = sum(amount for _, amount in terms) * prod(factor for _, factor in factors)
    if len(terms) == 1 and not factors and raw == total:
        return added(terms)
    return (f"({added(terms)})" if factors and len(terms) > 1 else added(terms)) + times(factors) + equals(raw, total)


def written_out(formula: Formula, total: float) -> str:
    """Write an event's formula, and the total that the rules came to. A lone number is its own total."""
    text = _sum_of(formula.products)
    raw = sum(prod(value for _, value in product) for product in formula.products) / formula.divisor
    if formula.divisor != 1:
        return f"({text}) ÷ {figure(formula.divisor)}{equals(raw, total)}"
    return text if sum(map(len, formula.products)) == 1 and raw == total else text + equals(raw, total)


def rolled(roll: int, target: int) -> str:
    return say("below" if roll < target else "not_below", roll=roll, target=figure(target))

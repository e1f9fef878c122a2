"""Sums written out for Why?: each term by name, and then the total that the rules came to."""

from collections.abc import Iterable
from math import prod

from bot.basics.text import plain
from bot.present.wording import WORDING
from rules.basics.exact import exact, floor
from rules.content.tables import Resource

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


def added(terms: Terms) -> str:
    (name, first), *rest = terms
    more = (f" {'−' if amount < 0 else '+'} {plain(why)} {figure(abs(amount))}" for why, amount in rest)
    return f"{plain(name)} {figure(first)}{''.join(more)}"


def times(factors: Terms) -> str:
    return "".join(f" × {plain(name)} {figure(factor)}" for name, factor in factors)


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


def rolled(roll: int, target: int) -> str:
    return say("below" if roll < target else "not_below", roll=roll, target=figure(target))

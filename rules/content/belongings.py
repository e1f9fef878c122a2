"""Belongings: counts by keys such as "weapon:spear" or "keepsake:gold watch". They outlive the pack that names them."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from rules.util.names import clean_name, fold
from rules.util.refusal import Refusal

KINDS = ("item", "weapon", "shield", "armour", "keepsake")
MAX_BELONGINGS = 25  # different things
MAX_OF_GEAR = 20
MAX_OF_A_KEEPSAKE = 1_000_000
LONGEST_KEY = 80

Things = dict[str, int]


def split(thing: str) -> tuple[str, str]:
    """Return a thing's kind, and its id in the pack or a keepsake's name."""
    kind, _, name = thing.partition(":")
    return kind, name


def of_kind(things: Mapping[str, int], kind: str) -> tuple[str, ...]:
    """Return the ids of one kind of gear, each as often as it is held."""
    return tuple(split(thing)[1] for thing, count in things.items() if split(thing)[0] == kind for _ in range(count))


def spelt_as_in(things: Mapping[str, int], thing: str) -> str:
    """Return the key under which a thing is held already, so that "Crowns" and "crown" make one heap."""
    if split(thing)[0] != "keepsake":
        return thing

    def stem(key: str) -> tuple[str, str]:
        kind, name = split(key)
        return kind, (fold(name) or name).removesuffix("s")

    return next((each for each in (thing, *things) if each in things and stem(each) == stem(thing)), thing)


def plus(things: Mapping[str, int], change: Mapping[str, int]) -> Things:
    """Return the things with counts added or taken away. What runs out is dropped."""
    total = Counter(things)
    for thing, count in change.items():
        total[spelt_as_in(total, thing)] += count
    return dict(+total)


def minus(things: Mapping[str, int], others: Mapping[str, int]) -> Things:
    return plus(things, {thing: -count for thing, count in others.items()})


def require_room(things: Mapping[str, int], holder: str) -> None:
    if len(things) > MAX_BELONGINGS:
        raise Refusal("limit", f"{holder} can have {MAX_BELONGINGS} different belongings. Part with one first.")
    for thing, count in things.items():
        if count > (most := MAX_OF_A_KEEPSAKE if split(thing)[0] == "keepsake" else MAX_OF_GEAR):
            raise Refusal("limit", f"{holder} can have up to {most:,} of one {split(thing)[0]}. Choose fewer.")


def _checked(things: Things) -> Things:
    try:
        for thing, count in things.items():
            kind, name = split(thing)
            if kind not in KINDS or not name or len(thing) > LONGEST_KEY or count < 1:
                raise ValueError(f'write each as "keepsake:gold watch" with a count from 1. Kinds: {", ".join(KINDS)}')
            if kind == "keepsake" and clean_name(name, "A keepsake's name") != name:
                raise ValueError("a keepsake's name has stray spaces or hidden characters")
        require_room(things, "A character")
    except Refusal as refusal:
        raise ValueError(refusal.reason) from None
    return things


Belongings = Annotated[Things, AfterValidator(_checked)]

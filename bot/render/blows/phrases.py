"""The phrases in phrases.toml, and which of them fit a blow."""

import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from rules.util.terms import Data

Facts = frozenset[str]
Table = dict[str, list[str]]  # phrases, by the condition under which they fit


class Kinds(NamedTuple):
    """The kind of words for a style: when it is wielded, when it is shot or thrown, and with no roll to hit."""

    melee: str
    ranged: str
    unrolled: str


class PartWords(Data):
    """`light_name` is for what is less than a severe injury, and `grazed_name` for a flesh wound in a pack's line."""

    facts: str
    name: str = ""
    light_name: str = ""
    grazed_name: str = ""


class Phrases(Data):
    kinds: dict[str, Kinds]
    missiles: dict[str, str]
    parts: dict[str, PartWords]
    when: dict[str, Table]
    manners: dict[str, Table]


PHRASES = Phrases.model_validate(tomllib.loads((files("bot.render.blows") / "phrases.toml").read_text("utf-8")))


def _holds(condition: str, facts: Facts) -> bool:
    return condition == "any" or all(
        facts.isdisjoint(term.removeprefix("-").split("|")) == term.startswith("-") for term in condition.split()
    )


def fitting(table: Table, facts: Facts) -> list[str]:
    return [phrase for key, phrases in table.items() if _holds(key, facts) for phrase in phrases]


@lru_cache(maxsize=512)
def phrases_for(facts: Facts) -> list[str]:
    """Return the phrases whose heading and key both hold, in the order of the file."""
    return [each for heading, table in PHRASES.when.items() if _holds(heading, facts) for each in fitting(table, facts)]


@lru_cache(maxsize=512)
def manners_for(kind: str, facts: Facts) -> list[str]:
    """Return the fitting ways to say how a blow was made, such as that it was aimed."""
    return fitting(PHRASES.manners[kind], facts)

"""The phrases in wording.toml."""

import re
import tomllib
from importlib.resources import files

from bot.framework.messages.emoji import as_names
from rules.model.commands import PauseReason
from rules.model.events import Occasion, Origin
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Data, Downfall, Severity, Status, words

DECISIVE = 4  # the weight of news that is never left out


class StateWords(Data):
    """Words for a condition, a wound effect or a dud. wording.toml explains the fields."""

    state: str = ""
    begins: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()
    ends: str | None = None
    stalls: str = ""
    routine: bool = False
    boon: bool = False
    slight: bool = False
    weight: int = DECISIVE


class Adjectives(Data):
    first_words: frozenset[str]
    last_words: frozenset[str]
    endings: tuple[str, ...]


class Wording(Data):
    narrator: str
    lines: dict[str, str]
    plurals: dict[Severity, str]
    why: dict[str, str]
    menus: dict[str, str]
    rewording: dict[str, str]
    actions: dict[str, str | list[str]]
    variants: dict[str, list[str]]
    states: dict[str, StateWords]
    adjectives: Adjectives
    prognosis: dict[str, str]
    goals: dict[str, str]
    rulings: dict[str, str]
    severities: dict[Severity, str]
    health: dict[str, str]
    filling: list[str]
    draining: list[str]
    grounds: dict[str, str]
    doors: dict[str, tuple[str, str]]
    downfalls: dict[Downfall, str]
    exits: dict[str, str]
    still: dict[Downfall | Status, str]
    occasions: dict[Occasion, str]
    origins: dict[Origin, str]
    steps: dict[str, str]
    pauses: dict[PauseReason, str]


WORDING = Wording.model_validate(tomllib.loads((files("bot.render") / "wording.toml").read_text("utf-8")))


def line(key: str, **fields: object) -> str:
    """Fill in a phrase from `[lines]`. The fields must be escaped already."""
    return WORDING.lines[key].format(**fields)


def varied(key: str, turn: int, **fields: object) -> str:
    """Fill in one of the phrases of `[variants]`. `turn` must come from the events, so that a retelling is the same."""
    phrases = WORDING.variants[key]
    return phrases[turn % len(phrases)].format(**fields)


def key_of(name: str) -> str:
    """Return the key for a card's or a condition's words. It is made from the name, which a pack may have changed."""
    return name.lower().replace(" ", "_").replace("-", "_")


def ground_name(name: str) -> str:
    """Return a terrain's name as a noun, such as "darkness" for Dark. It is not yet escaped."""
    return WORDING.grounds.get(key_of(name), name.lower())


def spot(scene: Scene, who: Combatant, location: str, part: str | None) -> str:
    """Name a place on the body, such as "left thigh"."""
    if part is None:
        return words(location)
    side = scene.plan(who).locations[location].side
    return words(part if side is None or part.startswith(side) else f"{side} {part}")


def possessive(name: str) -> str:
    """Return "Bo's", "Rats'" or "Boss's". Neither the name nor the result is escaped."""
    if name.endswith(("'s", "’s")):
        return name
    return f"{name}'" if name.endswith("s") and not name.endswith("ss") else f"{name}'s"


def definite(name: str) -> str:
    """Return "the Club", but "a letter" or "Bo's ring" as it is."""
    return name if re.search(r"(?i)^(?:the|an?|some) |['’]s? ", name) else line("the", name=name)


def without_markdown(text: str) -> str:
    """Strip bold marks and escapes from the bot's own Markdown, and name its emoji, for a terminal or a menu."""
    return as_names(re.sub(r"\\(.)|\*\*|[\u200b\u2068\u2069]", lambda match: match[1] or "", text))


MENU_WORDS = WORDING.menus

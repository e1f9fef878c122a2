"""The lines that a pack gives a weapon or a card, which are told in place of the bot's own words."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from rules.util.terms import Data, Name, Severity

MAX_LINE = 120
MAX_LINES = 10  # under one key

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_MEANINGS = {"foe": "foe", "target": "foe", "place": "place"}


def meaning_of(placeholder: str) -> str | None:
    """Return "foe" or "place" for what is written between a pair of braces, or None if it is neither."""
    return _MEANINGS.get(placeholder.strip().lower())


def placeholders_in(line: str) -> set[str | None]:
    return set(map(meaning_of, PLACEHOLDER.findall(line)))


def _check_line(line: str) -> str:
    for written in PLACEHOLDER.findall(line):
        if meaning_of(written) is None:
            raise ValueError(
                f"{{{written}}} is not a placeholder. Use {{foe}} or {{place}}. "
                "The name of whoever acts goes before the line by itself"
            )
    if re.search("[{}]", PLACEHOLDER.sub("", line)):
        raise ValueError("a brace has no partner. Write a placeholder as {foe} or {place}")
    if line.startswith("{") or not any(map(str.isalnum, line)):
        raise ValueError('a line follows the name of whoever acts, so begin with a verb, as in "shoots {foe}"')
    return line


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_LINE), AfterValidator(_check_line)]
Choices = Annotated[
    list[Line], Field(max_length=MAX_LINES), BeforeValidator(_as_list, json_schema_input_type=str | list[str])
]


class Lines(Data):
    """Each key has a line, or a list of them that take turns. `hit` is for any severity with no line of its own."""

    hit: Choices = []
    flesh_wound: Choices = []
    injury: Choices = []
    severe: Choices = []
    critical: Choices = []
    severed: Choices = []
    subdue: Choices = []
    miss: Choices = []

    def for_wound(self, severity: Severity) -> list[str]:
        by_severity = {
            "minor": self.flesh_wound,
            "inhibited": self.injury,
            "disabled": self.severe,
            "broken": self.critical,
            "missing": self.severed,
        }
        return by_severity[severity] or self.hit

    @property
    def texts(self) -> list[str]:
        """Everything that its author wrote."""
        return [text for _, value in self for text in _as_list(value or [])]


class WeaponLines(Lines):
    """`missile` is what a ranged weapon sends, with its article, such as "a bullet". The bot's own words use it."""

    missile: Name | None = None


class CardLines(Lines):
    """`play` is for the card's being played. `miss` is also for a failed check to play it."""

    play: Choices = []

    @model_validator(mode="after")
    def _a_play_has_no_place(self) -> Self:
        if any("place" in placeholders_in(line) for line in self.play):
            raise ValueError("play cannot use {place}, since nothing has been struck yet. Put that line under hit")
        return self

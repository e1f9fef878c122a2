"""Where a member's id and their own words sit in commands, events and states, and a walk that replaces them.

A test holds every stored field against these tables. Names and titles are not words: a fight is told by them.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from rules.basics.terms import DELETED
from rules.content.preset import Group, PlannedCue, PlannedGoal, Preset
from rules.content.sheet import Sheet, Weapon
from rules.model import commands, events
from rules.model.marks import Likeness
from rules.model.order import Order
from rules.model.state import Combatant, Encounter

T = TypeVar("T")

WORDS: dict[type, tuple[str, ...]] = {
    commands.Play: ("say",),
    commands.Check: ("reason",),
    commands.Write: ("say",),
    commands.Narrate: ("text",),
    commands.Win: ("text",),
    commands.Adjudicate: ("text", "otherwise"),
    events.CardPlayed: ("say",),
    events.CheckRolled: ("purpose",),
    events.Spoke: ("say",),
    Order: ("say",),
    Sheet: ("text",),
    Weapon: ("text",),
    Preset: ("text",),
    PlannedCue: ("narrate",),
    PlannedGoal: ("text",),
    Combatant: ("drafts",),
    Encounter: ("shelved",),
}
USERS: dict[type, tuple[str, ...]] = {
    commands.Start: ("gm",),
    commands.Add: ("owner",),
    commands.Play: ("by",),
    commands.SetOrders: ("by",),
    commands.Away: ("user",),
    commands.Appoint: ("user",),
    commands.HandOver: ("owner",),
    events.Deed: ("user",),
    events.Presence: ("user",),
    Likeness: ("owner",),
    Combatant: ("owner", "keeper"),
    Encounter: ("gms", "away", "misses", "shelved"),
}


@cache
def _fields_of(kind: type) -> tuple[str, ...]:
    if issubclass(kind, BaseModel):
        return tuple(kind.model_fields)
    return tuple(each.name for each in fields(kind)) if is_dataclass(kind) else ()


@dataclass(frozen=True)
class Rewriting:
    """Gives a copy with every piece of prose and every user's id put through these."""

    words: Callable[[str], str] = lambda text: text
    user: Callable[[int], int] = lambda user: user
    portraits: bool = True  # whether a preset keeps them; they are its GM's, and carry no id

    def __call__(self, value: T) -> T:
        rewritten: T = self._walk(value)
        return rewritten

    def _walk(self, value: Any) -> Any:
        kind: type = type(value)
        if kind is list or kind is tuple:
            return kind(map(self._walk, value))
        if kind is dict:
            return {key: self._walk(each) for key, each in value.items()}
        if not (names := _fields_of(kind)):
            return value
        if kind is Likeness:  # its key is a name from its owner's roster
            return value if self.user(value.owner) == value.owner else None
        words, users, changes = WORDS.get(kind, ()), USERS.get(kind, ()), {}
        for name in names:
            if not (old := getattr(value, name)):
                continue
            new = self._words(old) if name in words else old
            new = self._users(new) if name in users else new if name in words else self._walk(old)
            if new != old:
                changes[name] = new
        if kind is Group and not self.portraits:
            changes["portrait"] = None
        if ("keeper" if kind is Combatant else "owner") in changes and getattr(value, "sparring", None) is False:
            changes["sparring"] = True  # there is no record left for the fight to mark
        if not changes:
            return value
        return value.model_copy(update=changes) if isinstance(value, BaseModel) else replace(value, **changes)

    def _words(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._words(each) for key, each in value.items()}
        if isinstance(value, str):
            return self.words(value)
        return tuple(each for each in map(self._words, value) if each != DELETED)  # drafts, which must not go out so

    def _users(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._users(key): each for key, each in value.items()}
        if isinstance(value, str):  # a shelf
            owner, colon, name = value.partition(":")
            return f"{self.user(int(owner))}{colon}{name}" if owner else value
        return self.user(value) if isinstance(value, int) else tuple(map(self._users, value))


def words_in(value: object) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    Rewriting(words=note)(value)
    return found


def users_in(value: object) -> set[int]:
    found: set[int] = set()

    def note(user: int) -> int:
        found.add(user)
        return user

    Rewriting(user=note)(value)
    return found

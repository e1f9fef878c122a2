"""Finds and replaces members' ids and words in commands, events and states.

A test checks every stored field against these tables. Names and titles are kept, because the story needs them.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, is_dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any, TypeVar, cast, get_args, get_type_hints

from pydantic import BaseModel

from rules.combat.words import drafts_of, joined, sheet_author
from rules.content.lines import WeaponLines
from rules.content.pack import Pack
from rules.content.preset import Group, PlannedCue, PlannedGoal, Preset
from rules.content.sheet import Sheet, Weapon
from rules.model import commands, events
from rules.model.commands import Command
from rules.model.marks import Passage, PortraitRef
from rules.model.order import Order
from rules.model.saved import NpcState, SavedEncounter
from rules.model.state import Combatant, Encounter
from rules.model.words import Paragraph, from_paragraphs, paragraphs_of
from rules.util.terms import DELETED

T = TypeVar("T")
C = TypeVar("C", bound=Command)

# Ids that replace those of deleted members. No Discord user has one. Each deleted member of a fight gets their own.
STAND_INS = range(1, 1000)

# Fields of the type `Prose`, whose paragraphs carry their authors.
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
    Passage: ("say",),
    NpcState: ("drafts",),
    Combatant: ("drafts",),
    Encounter: ("shelved",),
}
# Plain strings, in types that files share. They belong to the `author` of the command or combatant that holds them.
DESCRIPTIONS: dict[type, tuple[str, ...]] = {
    Sheet: ("text",),
    Weapon: ("text",),
    WeaponLines: tuple(WeaponLines.model_fields),
    Preset: ("text",),
    SavedEncounter: ("text",),
    PlannedCue: ("narrate",),
    PlannedGoal: ("text",),
    Group: ("portrait",),
}
# Of those two, the types whose text the bot's own lines quote. Other words are posted apart, or not at all.
QUOTED = (commands.Win, PlannedGoal, WeaponLines, events.CheckRolled)
USERS: dict[type, tuple[str, ...]] = {
    commands.Start: ("gm", "author"),
    commands.LayOut: ("author",),
    commands.Add: ("owner", "author"),
    commands.Play: ("by",),
    commands.SetOrders: ("by",),
    commands.Away: ("user",),
    commands.Appoint: ("user",),
    commands.HandOver: ("owner",),
    events.UndoneStep: ("user",),
    events.Presence: ("user",),
    PortraitRef: ("owner", "key"),
    Combatant: ("owner", "keeper", "author"),
    Encounter: ("gms", "away", "misses", "shelved"),
}


@cache
def _hints(kind: Any) -> dict[str, Any]:
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    return get_type_hints(kind) if is_dataclass(kind) else {}


def _is_personal(hint: Any, seen: set[int]) -> bool:
    if id(hint) in seen:
        return False
    seen.add(id(hint))
    if isinstance(hint, type) and hint in WORDS | DESCRIPTIONS | USERS:
        return True
    inner = _hints(hint).values() if isinstance(hint, type) else get_args(hint)
    return any(_is_personal(each, seen) for each in inner)


@cache
def _fields_to_visit(kind: type) -> tuple[tuple[str, str], ...]:
    """Return each field that can hold something personal, with its role. Skipping the rest keeps the walk cheap."""
    tables = {"words": WORDS, "description": DESCRIPTIONS, "users": USERS}
    roles = {name: role for role, table in tables.items() for name in table.get(kind, ())}
    hints = _hints(kind).items()
    return tuple(
        (name, roles.get(name, "nested")) for name, hint in hints if name in roles or _is_personal(hint, set())
    )


def _changed(value: Any, changes: dict[str, Any]) -> Any:
    """Return a copy of a model or a dataclass, with these fields changed."""
    if type(value) is not Combatant:
        return value.model_copy(update=changes) if isinstance(value, BaseModel) else replace(value, **changes)
    twin = value.copy()  # much quicker than `replace`, and every snapshot copies each player's combatant
    for name, new in changes.items():
        setattr(twin, name, new)
    return twin


@dataclass(frozen=True)
class Rewriter:
    """Copies a value, with every paragraph and every member's id put through these functions."""

    paragraph: Callable[[Paragraph], Paragraph]
    user: Callable[[int], int] = lambda user: user
    only: Container[type] | None = None  # the types whose fields are rewritten, if not all

    def __call__(self, value: T) -> T:
        return cast("T", self._walk(value, None))

    def _walk(self, value: Any, author: int | None) -> Any:
        kind: type = type(value)
        if kind is list or kind is tuple:
            return kind([self._walk(each, author) for each in value])
        if kind is PortraitRef and self.only is None:  # its key is a name from its owner's roster
            key = self.paragraph(Paragraph(value.owner, value.key)).text
            return None if key == DELETED else PortraitRef(self.user(value.owner), key)
        if not (fields := _fields_to_visit(kind)) or (author is None and kind in DESCRIPTIONS):
            return value
        author, changes = getattr(value, "author", author), {}
        for name, role in fields:
            if self.only is not None and role != "nested" and kind not in self.only:
                continue
            if (old := getattr(value, name)) and (new := self._field(name, role, old, author)) is not old:
                changes[name] = new
        if not changes:
            return value
        is_deleted = changes.get("keeper" if kind is Combatant else "owner", 0) in STAND_INS
        if is_deleted and getattr(value, "sparring", None) is False:
            changes["sparring"] = True  # there is no record left for the fight to write their wounds to
        return _changed(value, changes)

    def _field(self, name: str, role: str, value: Any, author: int | None) -> Any:
        if role == "nested":
            return self._walk(value, author)
        if name == "shelved":
            shelves = {self._shelf(shelf): self._drafts(drafts) for shelf, drafts in value.items()}
            return {shelf: drafts for shelf, drafts in shelves.items() if drafts}
        if role == "users":
            if isinstance(value, dict):
                return {self.user(user): each for user, each in value.items()}
            return self.user(value) if isinstance(value, int) else tuple(map(self.user, value))
        if role == "words":
            return self._drafts(value) if name == "drafts" else self._words(value)
        if isinstance(value, list):  # a weapon's lines, in whose place the bot has words of its own
            return [text for each in value if (text := self.paragraph(Paragraph(author, each)).text) != DELETED]
        text = self.paragraph(Paragraph(author, value)).text
        return None if name in ("portrait", "missile") and text == DELETED else text

    def _words(self, text: str) -> str:
        old = paragraphs_of(text)
        if (new := tuple(map(self.paragraph, old))) == old:
            return text
        if not any(each.text.strip() for each in new):  # as in a snapshot, once they have been edited
            return ""
        runs = groupby(new)  # one mark for a whole passage that is deleted
        return from_paragraphs(each for first, run in runs for each in ([first] if first.text == DELETED else run))

    def _drafts(self, drafts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(kept for draft in drafts for kept in joined(self._words(draft)))

    def _shelf(self, shelf: str) -> str:
        owner, colon, name = shelf.partition(":")
        return f"{self.user(int(owner))}{colon}{name}" if owner else shelf


def members_in(value: object) -> set[int]:
    """Return the members whose id or words a value holds."""
    found: set[int] = set()

    def note_user(user: int) -> int:
        found.add(user)
        return user

    def note_author(paragraph: Paragraph) -> Paragraph:
        if paragraph.author is not None:
            found.add(paragraph.author)
        return paragraph

    Rewriter(note_author, note_user)(value)
    return found


def paragraphs_in(value: object, only: Container[type] | None = None) -> set[Paragraph]:
    found: set[Paragraph] = set()

    def note(paragraph: Paragraph) -> Paragraph:
        found.add(paragraph)
        return paragraph

    Rewriter(note, only=only)(value)
    return found


def quotes(value: object, member: int) -> bool:
    """Return whether a value holds text of this member's that the bot's own lines may quote."""
    return any(each.author == member for each in paragraphs_in(value, QUOTED))


def anonymiser(member: int, stand_in: int) -> Rewriter:
    """Return a rewriter that deletes a member's words and replaces their id."""
    return Rewriter(
        lambda paragraph: Paragraph(stand_in, DELETED) if paragraph.author == member else paragraph,
        lambda user: stand_in if user == member else user,
    )


def signed(command: C, user: int, pack: Pack, encounter: Encounter | None = None) -> C:
    """Make this user the author of the command's new words. Paragraphs that an edit leaves alone keep their author."""
    authors: dict[str, int | None] = {}
    update: dict[str, object] = {}
    match command:
        case commands.Start(preset=Preset() as preset) | commands.LayOut(preset=preset) if (
            preset not in pack.encounters.values()
        ):
            command = cast("C", command.model_copy(update={"author": user}))  # its prose is signed below
        case commands.Add(sheet=sheet, npc=npc, owner=owner):
            update["author"] = sheet_author(pack, sheet, user if npc else owner or user)
        case commands.Enrol(additions=additions):
            update["additions"] = [signed(each, user, pack) for each in additions]
        case commands.SetCue(command=commands.Add() as addition):
            update["command"] = signed(addition, user, pack)
        case commands.Write(actor=actor, replaces=True) if encounter:
            edited = drafts_of(encounter, actor)[-1:]
            authors = {each.text.strip(): each.author for draft in edited for each in paragraphs_of(draft)}
    if update:
        return cast("C", command.model_copy(update=update))
    return Rewriter(lambda each: Paragraph(each.author or authors.get(each.text.strip(), user), each.text))(command)

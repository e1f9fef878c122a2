"""A fight's history as it would be had a member been nameless and wordless, and how the fight goes on without them.

Words belong to whoever gave the command that brought them. Where they went from there is found by playing the log
again without them. What does not replay to what was stored, as after a correction of the rules, is searched instead.
"""

import itertools
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.basics.refusal import Refusal
from rules.basics.terms import DELETED
from rules.content.pack import Pack
from rules.model import commands
from rules.model.commands import Command
from rules.model.events import Event
from rules.model.state import Encounter
from rules.play.turns import run_by_person
from rules.play.words import BETWEEN
from rules.resolver import open_encounter, resolve
from rules.table.history import can_be_undone, rewind
from rules.table.personal import Rewriting, users_in, words_in
from rules.table.record import Entry
from rules.table.sitting import Sitting
from rules.table.trust import additions_in

T = TypeVar("T")

# No Discord user has such an id. Each deleted member of a fight has their own, or two could be taken for one.
STAND_INS = range(1, 1000)


def _paragraphs(value: object) -> set[str]:
    return {each.strip() for text in words_in(value) for each in text.split(BETWEEN)} - {"", DELETED}


def _blanking(theirs: set[str]) -> Callable[[str], str]:
    """By the paragraph, since drafts by several hands are joined."""

    def blank(text: str) -> str:
        parts = text.split(BETWEEN)
        if theirs.isdisjoint(each.strip() for each in parts):
            return text
        left = (DELETED if each.strip() in theirs else each for each in parts if each.strip())
        return BETWEEN.join(each for each, _ in itertools.groupby(left))

    return blank


class _Replay:
    """A log played one command at a time. `state` is None once it has gone wrong."""

    def __init__(self, pack: Pack, undos: int) -> None:
        self._pack = pack
        self.state: Encounter | None = None
        self.events: list[Event] | None = None
        self._ways_back = deque[tuple[Encounter, list[Event]]](maxlen=undos)  # no undo can reach further

    def play(self, command: Command) -> None:
        before, self.state, self.events = self.state, None, None
        if isinstance(command, commands.Start):
            self.state, self.events = open_encounter(self._pack, command)
        elif before and isinstance(command, commands.Undo):
            earlier, undone = self._ways_back.pop()
            self.state, _ = rewind(before, earlier, command, 0, undone=undone)
        elif before:
            self.state, self.events = resolve(self._pack, before, command)
            if can_be_undone(command, self.events):
                self._ways_back.append((before, self.events))


class Forgetting:
    """Give `entry` each step of the log in turn. `state` takes the state as it was stored after the latest of them."""

    def __init__(self, pack: Pack, log: Sequence[tuple[int | None, Command]], member: int) -> None:
        known = users_in([command for _, command in log]) | {user for user, _ in log}
        self.member, self.stand_in = member, next(each for each in STAND_INS if each not in known)
        self._ready_made = _paragraphs([pack.encounters, pack.creatures, pack.characters, pack.weapons])
        self._theirs: set[str] = set()
        self._writers: dict[tuple[int | None, str], int | None] = {}  # by combatant and paragraph
        undos = sum(isinstance(command, commands.Undo) for _, command in log)
        self._as_it_was, self._without = _Replay(pack, undos), _Replay(pack, undos)

    def user(self, user: int) -> int:
        return self.stand_in if user == self.member else user

    def entry(self, user: int | None, entry: Entry) -> Entry:
        command = self._command(user, entry.command)
        try:
            self._as_it_was.play(entry.command)
            command = self._play_without(command)
        except (Refusal, LookupError):
            self._as_it_was.state = self._without.state = self._as_it_was.events = None
        return Entry(command, self._cleaned(entry.events, self._as_it_was.events, self._without.events))

    def state(self, stored: Encounter) -> Encounter:
        return self._cleaned(stored, self._as_it_was.state, self._without.state)

    def _cleaned(self, stored: T, replayed: T | None, without: T | None) -> T:
        if without is not None and replayed == stored:
            return without
        return Rewriting(_blanking(self._theirs), self.user)(stored)

    def _play_without(self, command: Command) -> Command:
        before = self._without.state
        try:
            self._without.play(command)
        except Refusal:
            if not isinstance(command, commands.Write) or command.say == DELETED:
                raise
            self._without.state = before  # it threw away a draft which is no longer there
            return self._play_without(command.model_copy(update={"say": DELETED}))
        return command

    def _command(self, user: int | None, command: Command) -> Command:
        if isinstance(command, commands.Enrol):
            return command.model_copy(update={"additions": [self._command(user, each) for each in command.additions]})
        theirs = self._written_by_member(user, command)
        self._theirs |= theirs
        return Rewriting(_blanking(theirs), self.user, portraits=user != self.member)(command)

    def _written_by_member(self, user: int | None, command: Command) -> set[str]:
        paragraphs = _paragraphs(command)
        if isinstance(command, commands.SetOrders | commands.Write):  # an edit sends again what another wrote
            return {each for each in paragraphs if self._writers.setdefault((command.actor, each), user) == self.member}
        if isinstance(command, commands.Play) and user == self.member:  # which an undo makes a draft
            self._writers.update({(command.actor, each): user for each in paragraphs})
        writer = next((each.owner for each in additions_in(command)), user)  # a sheet is its player's
        return paragraphs - self._ready_made if writer == self.member else set()


def next_farewell(sitting: Sitting) -> Command | None:
    """The next step towards a fight that waits for no deleted member."""
    encounter = sitting.encounter
    if encounter.phase == "ended":
        return None
    if len(encounter.gms) > 1 and (gone := [gm for gm in encounter.gms if gm in STAND_INS]):
        return commands.Appoint(user=gone[0], gm=False)
    for who in encounter.roster:
        if (who.owner or 0) in STAND_INS and (who.keeper or 0) not in STAND_INS:
            return commands.HandOver(who=who.id, owner=who.keeper)
    for who in encounter.roster:
        if who.present and (who.keeper or 0) in STAND_INS and (who.owner is None or who.owner in STAND_INS):
            return commands.Remove(who=who.id)
    gm = encounter.gms[0]
    by_hand = any(who.owner is None and run_by_person(sitting.scene, who) for who in encounter.roster)
    return commands.Away(user=gm) if gm in STAND_INS and by_hand and gm not in encounter.away else None


def in_place_of(user: int, gms: Sequence[int]) -> int | None:
    """Who is called when this user would be. None is any of the server's GMs."""
    return next((each for each in (user, *gms) if each not in STAND_INS), None)

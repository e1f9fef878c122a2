"""An encounter as it is saved. Plain dataclasses, because a simulation changes them a million times."""

from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Literal

from rules.content.belongings import Things, plus
from rules.content.definitions import Improvised
from rules.content.moments import AtRound, Moment, trigger_of
from rules.content.sheet import Sheet, Weapon
from rules.content.tables import WALL
from rules.model.commands import Cued, PauseReason, Play, Win
from rules.model.marks import Applied, Art, Carried, Drawing, Passage, PortraitRef, Wound
from rules.model.order import Order
from rules.model.settings import TableSettings
from rules.model.words import Prose
from rules.util.grid import blocks
from rules.util.terms import Downfall, Role, Square, Status
from rules.util.walls import Door

Phase = Literal["setup", "running", "ended"]


@dataclass(slots=True)
class Combatant:
    id: int  # its index in the encounter; the removed keep their place, so that the log can name them
    name: str
    side: str
    sheet: Sheet
    at: Square
    resources: dict[str, float]
    npc: bool = False
    owner: int | None = None
    keeper: int | None = None  # the member whose character it is, whoever runs it now
    hidden: bool = False
    status: Status = "standing"
    downfall: Downfall | None = None
    dying_turns: int = 0
    initiative: int = 0
    wounds: tuple[Wound, ...] = ()
    applied: tuple[Applied, ...] = ()
    had: tuple[str, ...] = ()  # conditions that come once a fight, and have come
    hand: tuple[str, ...] = ()
    draw: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()
    braced: int = 0  # guard against the next to-hit roll
    free_attack_round: int = -1
    recent_attacks: int = 0  # faced since their last turn
    recent_wounds: int = 0
    queued: tuple[Order, ...] = ()  # for one turn
    queued_from: int = 0  # the first turn id that they are for, so that they do not fire in a turn already open
    shut_since: tuple[int, ...] = ()  # the doors that their side has shut since, which those orders leave shut
    standing_orders: tuple[Order, ...] = ()  # for deadlines and absences
    suspended: bool = False  # an undo has suspended their orders
    removed_as: Status | None = None  # what they were when taken out of a running fight
    doomed: bool = False  # would be dead, but play is holding for the GM
    drafts: tuple[Prose, ...] = ()  # words that go out with their next action; each fits one text box
    likeness: PortraitRef | None = None
    kit: tuple[str, ...] = ()  # the items not yet used
    # Shots gone, by weapon's name: one count for each that they carry, the one in hand first. Replaced whole.
    fired: dict[str, tuple[int, ...]] = field(default_factory=dict)
    bare_handed: bool = False  # by choice
    first_weapon: Weapon | None = None  # written into the sheet and since put away; the log still needs its lines
    protects: tuple[int, int] | None = None  # until their next turn: an ally, and the guard for attacks on them
    takes_spells: bool = False  # aimed at the ally whom they protect
    roused: bool = False  # which happens once a fight
    fate: int = 0  # points left
    fate_spent: int = 0
    elite: int | None = None  # the rank
    turns_taken: int = 0  # this round
    role: Role | None = None
    fell: bool = False  # into a pit, which counts as having fled but is no getting away
    cued: bool = False  # came by a cue
    alerted: bool = False  # stopped being unaware while still standing
    sparring: bool | None = None  # their saved wounds must not change; None without `carry`, and in release 1
    brought: Carried | None = None  # their saved wounds and resources when they joined
    author: int | None = None  # of the descriptions in the sheet
    expelled: bool = False  # a GM has removed them, so their player has to ask to join
    left_changed: bool = False  # left the setup with harm that joining again would wipe, so they too have to ask
    holds_bleeding: bool = False  # until the end of their turn
    resists_death: int = 0  # added to their next check against it
    effort_round: int = -1  # the last in which they made an effort
    stand_in: bool = False  # a player's character whom a simulation runs as an NPC
    keeps: bool = False  # their belongings outlast the fight, which they do not in sparring
    # These two are replaced whole, so copies may share them.
    belongings: Things = field(default_factory=dict)
    borrowed: Things = field(default_factory=dict)  # for this fight only
    using: tuple[str, ...] = ()  # which of the sheet's weapon, shield and armour are among those

    @property
    def held(self) -> Things:
        return plus(self.belongings, self.borrowed) if self.borrowed else self.belongings

    @property
    def standing(self) -> bool:
        return self.status == "standing"

    @property
    def present(self) -> bool:
        """Whether the combatant is still on the map, standing or down."""
        return self.status in ("standing", "down")

    @property
    def fights(self) -> bool:
        """Whether the combatant is standing, and is neither a bystander nor an object."""
        return self.status == "standing" and self.role is None

    @property
    def gauges(self) -> list[str]:
        """The resources that can change. The walking dead, for one, lack pain and blood."""
        return [name for name in self.resources if name not in self.sheet.lacks]

    @property
    def might(self) -> int:
        """An elite's turns in a round, and the number by which their pain, trauma and lost morale are divided."""
        return self.elite - 1 if self.elite else 1

    def copy(self) -> "Combatant":
        """Return a copy that is safe to change. Several times as quick as `dataclasses.replace`."""
        twin = Combatant(*_values_of(self))
        twin.resources = dict(self.resources)
        return twin


_values_of = attrgetter(*(each.name for each in fields(Combatant)))


@dataclass(slots=True)
class Turn:
    id: int  # never used again, even after an undo, so that an old button cannot act in a new turn
    who: int
    spent: int = 0
    over: bool = False
    course: Order | None = None  # the order that has settled where they go, which nothing later in the turn undoes
    tags: tuple[str, ...] = ()  # of the plays made so far


@dataclass(frozen=True, slots=True)
class Cue:
    """One of the GM's commands, waiting for its moment. It is kept afterwards, for an undo or a saving to re-arm."""

    number: int  # never used again, even after an undo
    when: Moment
    command: Cued
    done: bool = False
    failure: str = ""  # why it could not happen
    due: int | None = None  # the round in which it comes, once a count of rounds is running
    times: int = 0  # how often it has happened

    @property
    def awaits(self) -> Moment:
        """What it is waiting for just now: the end of its count, or else the moment that starts one."""
        if self.due is not None:
            return AtRound(round=self.due)
        return trigger_of(self.when)

    @property
    def is_goal(self) -> bool:
        return isinstance(self.command, Win)


@dataclass(slots=True)
class Encounter:
    title: str
    gms: tuple[int, ...]
    seed: int
    settings: TableSettings = field(default_factory=TableSettings)
    width: int = 14
    height: int = 10
    walls: tuple[Square, ...] = ()
    combatants: list[Combatant] = field(default_factory=list)
    phase: Phase = "setup"
    official: bool = False  # started by one of the server's own GMs
    private: bool = False  # being prepared out of the players' sight
    paused: PauseReason | None = None
    winner: str | None = None
    round: int = 0  # 0 is the ambush
    fixed_order: bool = False  # by joining, with no initiative
    order: tuple[int, ...] = ()
    queue: tuple[int, ...] = ()  # those whose turn is still to open this round
    turns: list[Turn] = field(default_factory=list)
    next_turn: int = 1
    decided_round: int = 0  # the last in which a person had something to decide
    wounded_round: int = 0
    input_round: int = 0  # that of the last command or deadline
    released: PauseReason | None = None  # the pause that the GM has just ended
    away: tuple[int, ...] = ()  # users
    misses: dict[int, int] = field(default_factory=dict)  # deadlines in a row, by user
    told: dict[str, int] = field(default_factory=dict)  # how often each card and kind of blow has come, for wording
    # Words that can be reopened, by "owner:name", or "" for narration. Replaced whole, so copies may share it.
    shelved: dict[str, tuple[Prose, ...]] = field(default_factory=dict)
    # Like `shelved`, these are replaced whole.
    terrain: dict[str, tuple[Square, ...]] = field(default_factory=dict)  # by kind, but for the walls
    improvised: dict[str, Improvised] = field(default_factory=dict)  # by an id that the pack does not use
    fading: dict[int, str] = field(default_factory=dict)  # blocks of squares, by the round that their terrain goes in
    thin_walls: str = ""  # packed, as in rules/util/walls.py
    doors: tuple[Door, ...] = ()
    art: Art | None = None
    prepared: Drawing | None = None  # the map as the fight began, for saving
    muster: Square | None = None  # where the party gathers
    cues: tuple[Cue, ...] = ()  # in the order in which they were set
    next_cue: int = 1
    playing_on: bool = False  # with no foe standing, for the sake of those who wait on a moment
    opening: tuple[Passage, ...] = ()  # kept after it is posted, for saving
    attempt: Play | None = None  # play holds until the GM has ruled on it

    @property
    def has_begun(self) -> bool:
        return bool(self.order)

    @property
    def rounds_fought(self) -> int:
        """How long the fight has lasted. A goal may end it just as a round begins, and that round does not count."""
        is_untouched = bool(self.goals) and not any(who.turns_taken for who in self.combatants)
        return max(0, self.round - is_untouched)

    @property
    def is_prepared(self) -> bool:
        """Whether its GM has put anything in that a ready-made encounter would replace."""
        return bool(self.cues or self.opening or self.is_drawn or any(who.npc for who in self.roster))

    @property
    def is_drawn(self) -> bool:
        """Whether there is anything on the map but combatants."""
        return bool(self.walls or any(self.terrain.values()) or self.thin_walls or self.doors or self.art)

    @property
    def drawing(self) -> Drawing:
        laid = {kind: blocks(squares) for kind, squares in {WALL: self.walls, **self.terrain}.items() if squares}
        return Drawing(self.width, self.height, laid, self.thin_walls, self.doors, self.art, self.muster)

    @property
    def goals(self) -> list[tuple[Cue, Win]]:
        return [(cue, cue.command) for cue in self.cues if isinstance(cue.command, Win)]

    @property
    def roster(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants if combatant.status != "removed"]

    @property
    def awaited(self) -> list[int]:
        """The users who have to do something for play to go on."""
        if self.paused or self.attempt:
            return list(self.gms)
        return list(dict.fromkeys(self.runner(self.combatants[turn.who]) for turn in self.turns))

    @property
    def calls(self) -> set[tuple[int, int]]:
        """Pairs of an open turn's id and the user who must act. A pending ruling has its turn's id negated."""
        if self.attempt:
            return {(-(self.attempt.turn or 0), self.gms[0])}
        return {(turn.id, self.runner(self.combatants[turn.who])) for turn in self.turns}

    def runner(self, combatant: Combatant) -> int:
        """The user who is called to this combatant's turns."""
        return self.gms[0] if combatant.owner is None else combatant.owner

    def turn_of(self, combatant: Combatant) -> Turn | None:
        for turn in self.turns:
            if turn.who == combatant.id:
                return turn
        return None

    def copy(self) -> "Encounter":
        """A copy that is safe to change. All that it shares with this one is immutable."""
        return replace(
            self,
            combatants=[combatant.copy() for combatant in self.combatants],
            turns=[replace(turn) for turn in self.turns],
            told=dict(self.told),
            misses=dict(self.misses),
        )

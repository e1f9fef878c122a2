"""An encounter as it is saved. Plain dataclasses, because a simulation changes them a million times."""

from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Literal

from rules.basics.terms import Downfall, Severity, Square, Status
from rules.content.sheet import Sheet
from rules.model.order import Order
from rules.model.settings import TableSettings

Phase = Literal["setup", "running", "ended"]
PauseReason = Literal["gm", "idle", "all_away", "unreachable", "fault", "round_end", "death", "fight_end"]


@dataclass(frozen=True, slots=True)
class Wound:
    location: str
    part: str
    severity: Severity
    effect: str | None = None
    artery: int = 0  # the bleeding of the artery that it opened
    by: int | None = None
    cleared: bool = False  # a flesh wound that has been counted into an injury; it still marks its part
    bound: bool = False  # from an earlier fight, so that a stump no longer bleeds
    rested: int = 0  # days
    stanched: bool = False  # by first aid, or because the blow was meant to subdue: it does not bleed


@dataclass(frozen=True, slots=True)
class Applied:
    """A condition that was put on, as against one worked out from a resource."""

    condition: str
    ticks: int | None = None
    source: int | None = None
    fresh: bool = False  # begun this turn by its bearer's own card, so it loses no ticks yet


@dataclass(frozen=True, slots=True)
class Carried:
    """What a character takes from one fight to the next."""

    wounds: tuple[Wound, ...]
    resources: dict[str, float]
    dead: bool = False
    used_kit: tuple[str, ...] = ()  # until a day's rest
    aided: bool = False  # they have had first aid since that fight


@dataclass(frozen=True, slots=True)
class Likeness:
    """Which of a member's portraits a combatant wears. No rule reads it."""

    owner: int
    key: str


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
    standing_orders: tuple[Order, ...] = ()  # for deadlines and absences
    suspended: bool = False  # their orders, by an undo
    removed_as: Status | None = None  # what they were when taken out of a running fight
    doomed: bool = False  # would be dead, but play is holding for the GM
    drafts: tuple[str, ...] = ()  # words that go out with their next action; each fits one text box
    likeness: Likeness | None = None
    kit: tuple[str, ...] = ()  # what is left
    bare_handed: bool = False  # by choice
    protects: tuple[int, int] | None = None  # until their next turn: an ally, and the guard for attacks on them
    roused: bool = False  # which happens once a fight
    fate: int = 0  # points left
    fate_spent: int = 0
    elite: int | None = None  # the rank
    turns_taken: int = 0  # this round

    @property
    def standing(self) -> bool:
        return self.status == "standing"

    @property
    def present(self) -> bool:
        """Still takes turns, if only to lie there."""
        return self.status in ("standing", "down")

    @property
    def might(self) -> int:
        """An elite's turns in a round, and the number by which their pain, trauma and lost morale are divided."""
        return self.elite - 1 if self.elite else 1

    def copy(self) -> "Combatant":
        """Several times as quick as `replace`."""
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
    released: PauseReason | None = None  # the hold that the GM has just let go
    away: tuple[int, ...] = ()  # users
    misses: dict[int, int] = field(default_factory=dict)  # deadlines in a row, by user
    told: dict[str, int] = field(default_factory=dict)  # how often each kind of blow has come, for varied telling
    # Words that can be reopened, by "owner:name", or "" for narration. Replaced whole, so copies may share it.
    shelved: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def roster(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants if combatant.status != "removed"]

    @property
    def awaited(self) -> list[int]:
        """The users who have to do something for play to go on."""
        if self.paused:
            return list(self.gms)
        return list(dict.fromkeys(self.runner(self.combatants[turn.who]) for turn in self.turns))

    @property
    def calls(self) -> set[tuple[int, int]]:
        """Each open turn's id, with the user who is called to it."""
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

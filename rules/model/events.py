"""What happened, with its reasons. `who` is the combatant that it is about, and `other` the second party.

Stored events may lack any field that comes after `kind`, so whoever reads one must make do with its default.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.content.moments import Moment
from rules.model.commands import Edit, PauseReason, Ruling, Win
from rules.model.marks import Wound
from rules.model.words import Prose
from rules.util.terms import Downfall, Outcome, Reasons, Severity, Square, Stat, Status

Audience = Literal["all", "owner"]
Driver = Literal["person", "tactics", "orders", "deadline"]
# Why a check is rolled. With the first four, `purpose` is a person's own reason, or the name of the card or spell.
Occasion = Literal[
    "stated", "card", "casting", "dodging", "keep_limb", "stay_conscious", "stabilise", "stay_alive", "keep_footing"
]
# What changes a resource. With the first two, `cause` is the name of the card, condition or spell.
Origin = Literal["rule", "strain", "injury", "blood_loss", "ally_out"]
# What makes an injury critical: the degrees of its roll, or the count of injuries on its location.
Critical = Literal["degrees", "count"]
Factors = list[tuple[str, float]]  # multipliers, each with the name of its card or condition


# Terms are tuples, which are stored without their field names and so keep the log small. Never reorder one.
# Why? shows them as they are, so a changed rule adds a term, with a default that leaves older events as they were.
class Formula(NamedTuple):
    """A calculation as the rules made it: the products are added up, and then divided.

    Each number has a name, which may be empty. A product is subtracted by making its first number negative.
    """

    products: list[Factors]
    divisor: float = 1


class Footing(NamedTuple):
    """The terms of a manoeuvre score: the weighted shares, less `hold`, times the factors."""

    shares: list[tuple[str, float, float]]  # name, value and weight
    hold: float
    factors: Factors
    position: float
    crowd: int  # the adjacent enemies that cost position
    position_formula: Formula | None = None


class Force(NamedTuple):
    """The terms behind all of a blow's damage rolls. Each list begins with the weapon's or the spell's own."""

    dp: Factors
    damage: Reasons
    rolls: Reasons
    speed: int  # what `rolls` came to
    grasp: float = 1
    grip: float = 1  # what that grasp does to the DP
    grip_formula: Formula | None = None


class Finding(NamedTuple):
    """Where a damage roll fell, and what the wound rule made of it. The counts include this wound."""

    location: str
    part: str
    flesh_wounds: int
    injuries: int
    depth: int  # what came through the armour
    factor: float  # the location's
    grade: int | None
    critical: Critical | None
    subdued: bool = False  # so that what is critical is only severe
    degrees_formula: Formula | None = None
    depth_formula: Formula | None = None
    excess_formula: Formula | None = None  # if the excess is not simply the depth


class Toll(NamedTuple):
    """The terms of a wound's pain and trauma: its severity's row, the part's sensitivity, and an opened artery."""

    pain: float
    trauma: float
    sensitivity: float
    shock: float
    might: int = 1  # an elite's, which divides the whole


@dataclass(slots=True)
class Happening:
    """About the encounter as a whole."""

    @property
    def audience(self) -> Audience:
        return "all"


@dataclass(slots=True)
class Personal(Happening):
    who: int


@dataclass(slots=True)
class Interaction(Personal):
    other: int | None


@dataclass(slots=True)
class Secret(Personal):
    """For the combatant's player and the GM."""

    @property
    def audience(self) -> Audience:
        return "owner"


@dataclass(slots=True)
class Started(Happening):
    kind: Literal["started"] = "started"


@dataclass(slots=True)
class Joined(Personal):
    kind: Literal["joined"] = "joined"
    side: str | None = None  # at the time; release 1 did not keep it


@dataclass(slots=True)
class InitiativeRolled(Personal):
    rolls: list[int]
    kind: Literal["initiative_rolled"] = "initiative_rolled"


@dataclass(slots=True)
class RoundBegan(Happening):
    round: int
    kind: Literal["round_began"] = "round_began"


@dataclass(slots=True)
class TurnBegan(Personal):
    kind: Literal["turn_began"] = "turn_began"


@dataclass(slots=True)
class TurnLost(Personal):
    """`cause` is the name of the card or condition. With none, the GM skipped it."""

    cause: str
    kind: Literal["turn_lost"] = "turn_lost"


@dataclass(slots=True)
class CardPlayed(Interaction):
    card: str
    driver: Driver
    say: Prose = ""
    kind: Literal["card_played"] = "card_played"


@dataclass(slots=True)
class Moved(Personal):
    start: Square
    end: Square
    pushed: bool = False
    kind: Literal["moved"] = "moved"
    led_by: int | None = None


@dataclass(slots=True)
class Manoeuvred(Interaction):
    score: float
    holder_score: float
    kind: Literal["manoeuvred"] = "manoeuvred"
    footing: Footing | None = None
    holder_footing: Footing | None = None


@dataclass(slots=True)
class CheckRolled(Personal):
    stat: Stat
    purpose: Prose
    roll: int
    target: int
    reasons: Reasons
    kind: Literal["check_rolled"] = "check_rolled"
    occasion: Occasion = "stated"
    opponent: int | None = None  # in a contest, whose numbers are among the reasons

    @property
    def passed(self) -> bool:
        return self.roll < self.target


@dataclass(slots=True)
class Blow(Interaction):
    """`worst` is the worst wound that it gave; `serial` counts the earlier blows of its kind."""

    weapon: str
    style: str
    location: str
    worst: Severity | None
    serial: int


@dataclass(slots=True)
class AttackRolled(Blow):
    """`needed` is what the roll had to be below: the reasons, less guard, plus armour, held to a check's range."""

    roll: int
    needed: int
    reasons: Reasons
    guard: int
    guard_reasons: Reasons
    armour: int
    location_roll: int | None
    outcome: Outcome
    free: bool
    kind: Literal["attack_rolled"] = "attack_rolled"
    guard_factors: Factors | None = None  # if there are any, the last of `guard_reasons` is what they came to
    guard_ignored_by: str = ""
    near_misses: tuple[int, int] | None = None  # of a failure: below the first it glances, below the second is parried
    instead_of: str = ""  # the severed location that it would have struck


@dataclass(slots=True)
class Struck(Blow):
    """Damage that needed no to-hit roll."""

    location_roll: int
    kind: Literal["struck"] = "struck"
    instead_of: str = ""
    by_ground: bool = False  # which `weapon` names; `who` is then the victim too


@dataclass(slots=True)
class DamageRolled(Interaction):
    roll: int
    dp: int
    part_roll: int
    damage: int
    degrees: int
    armour: int
    excess: int | None  # of an injury
    kind: Literal["damage_rolled"] = "damage_rolled"
    force: Force | None = None  # with the first roll of a blow
    finding: Finding | None = None


@dataclass(slots=True)
class WoundTaken(Interaction):
    location: str
    part: str
    severity: Severity
    pain: float
    trauma: float
    from_flesh_wounds: bool
    artery: int
    kind: Literal["wound_taken"] = "wound_taken"
    toll: Toll | None = None


@dataclass(slots=True)
class WoundEffectApplied(Personal):
    effect: str
    kind: Literal["wound_effect_applied"] = "wound_effect_applied"


@dataclass(slots=True)
class Bled(Personal):
    amount: int
    blood: float
    kind: Literal["bled"] = "bled"
    sources: Reasons | None = None


@dataclass(slots=True)
class ResourceChanged(Personal):
    resource: str
    amount: float
    cause: str
    kind: Literal["resource_changed"] = "resource_changed"
    origin: Origin = "rule"


@dataclass(slots=True)
class ConditionGained(Personal):
    condition: str
    kind: Literal["condition_gained"] = "condition_gained"


@dataclass(slots=True)
class ConditionLost(Personal):
    condition: str
    kind: Literal["condition_lost"] = "condition_lost"


@dataclass(slots=True)
class GuardRaised(Personal):
    amount: int
    kind: Literal["guard_raised"] = "guard_raised"


@dataclass(slots=True)
class WeaponChanged(Personal):
    weapon: str
    kind: Literal["weapon_changed"] = "weapon_changed"


@dataclass(slots=True)
class CardDealt(Personal):
    card: str
    kind: Literal["card_dealt"] = "card_dealt"


@dataclass(slots=True)
class CardExhausted(Personal):
    card: str
    kind: Literal["card_exhausted"] = "card_exhausted"
    dud: bool = False

    @property
    def audience(self) -> Audience:
        """Everyone sees a dud come and go. Naming any other card would show part of a hand."""
        return "all" if self.dud else "owner"


@dataclass(slots=True)
class CardsDrawn(Secret):
    cards: tuple[str, ...]
    kind: Literal["cards_drawn"] = "cards_drawn"


@dataclass(slots=True)
class CardsDiscarded(Secret):
    cards: tuple[str, ...]
    by_card: bool
    kind: Literal["cards_discarded"] = "cards_discarded"


@dataclass(slots=True)
class Signal(Personal):
    name: str
    kind: Literal["signal"] = "signal"


@dataclass(slots=True)
class WentDown(Personal):
    how: Downfall
    kind: Literal["went_down"] = "went_down"


@dataclass(slots=True)
class Stabilised(Interaction):
    kind: Literal["stabilised"] = "stabilised"


@dataclass(slots=True)
class Died(Personal):
    kind: Literal["died"] = "died"


@dataclass(slots=True)
class LeftFight(Personal):
    how: Literal["surrendered", "fled", "removed"]
    kind: Literal["left_fight"] = "left_fight"
    fell_into: str = ""  # the name of the terrain


@dataclass(slots=True)
class Paused(Happening):
    reason: PauseReason
    detail: str = ""
    kind: Literal["paused"] = "paused"


@dataclass(slots=True)
class Resumed(Happening):
    kind: Literal["resumed"] = "resumed"


@dataclass(slots=True)
class DrawOffered(Happening):
    rounds: int
    kind: Literal["draw_offered"] = "draw_offered"


@dataclass(slots=True)
class Ended(Happening):
    winner: str | None
    by_gm: bool
    kind: Literal["ended"] = "ended"
    goal: tuple[Moment, Win] | None = None


@dataclass(slots=True)
class Edited(Happening):
    edit: Annotated[Edit | Ruling, Field(discriminator="kind")]
    cleared: tuple[Wound, ...] = ()
    kind: Literal["edited"] = "edited"
    unbidden: bool = False  # a cue or a ruling made it, so it is told as something that happens


@dataclass(slots=True)
class Deed:
    """An earlier step in brief, with none of its words. `user` is None for the bot."""

    user: int | None
    command: str  # its kind
    who: int | None = None
    card: str | None = None
    other: int | None = None
    added: str = ""  # by name, since the undo takes their ids away


@dataclass(slots=True)
class Undone(Happening):
    step: int
    kind: Literal["undone"] = "undone"
    deed: Deed | None = None
    private_again: bool = False
    words_kept: bool = False
    sparring: tuple[int, ...] = ()  # those who come back, but not with their record


@dataclass(slots=True)
class Reminded(Happening):
    kind: Literal["reminded"] = "reminded"


@dataclass(slots=True)
class DeadlineMissed(Personal):
    kind: Literal["deadline_missed"] = "deadline_missed"


@dataclass(slots=True)
class OrdersLapsed(Personal):
    kind: Literal["orders_lapsed"] = "orders_lapsed"


@dataclass(slots=True)
class Presence(Happening):
    user: int
    away: bool
    kind: Literal["presence"] = "presence"


@dataclass(slots=True)
class Doomed(Personal):
    """They would die now, but play holds for the GM first."""

    kind: Literal["doomed"] = "doomed"


@dataclass(slots=True)
class SideMade(Happening):
    side: str
    kind: Literal["side_made"] = "side_made"


@dataclass(slots=True)
class Displaced(Personal):
    """Their square has gone, or is taken, so they are put on the nearest free one."""

    to: Square
    kind: Literal["displaced"] = "displaced"


@dataclass(slots=True)
class StoodUp(Personal):
    kind: Literal["stood_up"] = "stood_up"


@dataclass(slots=True)
class StaysOut(Personal):
    """They have been helped, but not back into the fight."""

    state: Downfall | Status
    kind: Literal["stays_out"] = "stays_out"


@dataclass(slots=True)
class Spoke(Personal):
    say: Prose
    kind: Literal["spoke"] = "spoke"


@dataclass(slots=True)
class Stanched(Interaction):
    kind: Literal["stanched"] = "stanched"


@dataclass(slots=True)
class Roused(Interaction):
    kind: Literal["roused"] = "roused"


@dataclass(slots=True)
class Protecting(Interaction):
    guard: int
    kind: Literal["protecting"] = "protecting"


@dataclass(slots=True)
class Interposed(Interaction):
    """They take an attack that was meant for `other`."""

    kind: Literal["interposed"] = "interposed"


@dataclass(slots=True)
class FateSpent(Personal):
    """`spared` is the wound that they do not take."""

    spared: Severity
    left: int
    kind: Literal["fate_spent"] = "fate_spent"


@dataclass(slots=True)
class GroundLaid(Personal):
    terrain: str
    squares: str
    kind: Literal["ground_laid"] = "ground_laid"


@dataclass(slots=True)
class GoalChanged(Happening):
    when: Moment
    goal: Win
    dropped: bool = False
    kind: Literal["goal_changed"] = "goal_changed"


@dataclass(slots=True)
class CueFailed(Happening):
    """Everyone sees the GM being called, so what it was, and why, are left to the list of cues."""

    kind: Literal["cue_failed"] = "cue_failed"


@dataclass(slots=True)
class RulingAsked(Interaction):
    kind: Literal["ruling_asked"] = "ruling_asked"


@dataclass(slots=True)
class RulingMade(Personal):
    """`unanswered` means that it is a plain Act after all."""

    how: Literal["checked", "waived", "unanswered"]
    kind: Literal["ruling_made"] = "ruling_made"


Event = Annotated[
    Started
    | Joined
    | InitiativeRolled
    | RoundBegan
    | TurnBegan
    | TurnLost
    | CardPlayed
    | Moved
    | Manoeuvred
    | CheckRolled
    | AttackRolled
    | Struck
    | DamageRolled
    | WoundTaken
    | WoundEffectApplied
    | Bled
    | ResourceChanged
    | ConditionGained
    | ConditionLost
    | GuardRaised
    | WeaponChanged
    | CardDealt
    | CardExhausted
    | CardsDrawn
    | CardsDiscarded
    | Signal
    | WentDown
    | Stabilised
    | Died
    | LeftFight
    | Paused
    | Resumed
    | DrawOffered
    | Ended
    | Edited
    | Undone
    | Reminded
    | DeadlineMissed
    | OrdersLapsed
    | Presence
    | Doomed
    | SideMade
    | Displaced
    | StoodUp
    | StaysOut
    | Spoke
    | Stanched
    | Roused
    | Protecting
    | Interposed
    | FateSpent
    | GroundLaid
    | GoalChanged
    | CueFailed
    | RulingAsked
    | RulingMade,
    Field(discriminator="kind"),
]

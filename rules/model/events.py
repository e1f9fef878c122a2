"""Events: what happened, and why. `who` is the combatant that an event is about, and `other` the second party.

A stored event may lack any field that comes after `kind`, so its readers must work with the field's default.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, dataclass_transform

from pydantic import Field

from rules.content.moments import Moment
from rules.model.commands import Edit, PauseReason, Ruling, Win
from rules.model.marks import Wound
from rules.model.words import Prose
from rules.util.terms import Downfall, Outcome, Reasons, Severity, Square, Stat, Status
from rules.util.walls import DoorState

Audience = Literal["all", "owner"]
Driver = Literal["person", "tactics", "orders", "deadline"]
# Why a check is rolled. With the first five, `purpose` is a person's own reason, or names a card, spell or condition.
Occasion = Literal[
    "stated",
    "card",
    "casting",
    "dodging",
    "injury",
    "keep_limb",
    "stay_conscious",
    "stabilise",
    "stay_alive",
    "keep_footing",
    "sneaking",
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


class ManoeuvreTerms(NamedTuple):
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
    trauma_sensitivity: float | None = None  # if it differs, and `sensitivity` is then for pain alone
    weight: float = 1  # the style's, for trauma


@dataclass_transform()
class BaseEvent:
    """The base of all events, which makes each subclass a dataclass. Its direct subclasses concern no one combatant."""

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    @property
    def audience(self) -> Audience:
        return "all"


class Personal(BaseEvent):
    who: int


class Interaction(Personal):
    other: int | None


class Secret(Personal):
    """An event that only the combatant's player and the GM may see."""

    @property
    def audience(self) -> Audience:
        return "owner"


class Started(BaseEvent):
    kind: Literal["started"] = "started"


class Joined(Personal):
    kind: Literal["joined"] = "joined"
    side: str | None = None  # at the time; release 1 did not keep it


class InitiativeRolled(Personal):
    rolls: list[int]
    kind: Literal["initiative_rolled"] = "initiative_rolled"


class RoundBegan(BaseEvent):
    round: int
    kind: Literal["round_began"] = "round_began"


class TurnBegan(Personal):
    kind: Literal["turn_began"] = "turn_began"


class TurnLost(Personal):
    """A combatant loses a turn. `cause` names the card or condition, and is empty if the GM skipped the turn."""

    cause: str
    kind: Literal["turn_lost"] = "turn_lost"


class CardPlayed(Interaction):
    card: str
    driver: Driver
    say: Prose = ""
    kind: Literal["card_played"] = "card_played"
    reworded: bool = False  # its words were written or changed after it was played
    serial: int = 0  # counts the earlier plays of this card
    at: Square | None = None  # where it was aimed, in place of a target


class Moved(Personal):
    start: Square
    end: Square
    pushed: bool = False
    kind: Literal["moved"] = "moved"
    led_by: int | None = None


class Stopped(Interaction):
    """A push ends short: at `other`, at the terrain of this name, or else at the edge of the map."""

    terrain: str = ""
    brink: bool = False  # they may fall into it
    kind: Literal["stopped"] = "stopped"


class DoorChanged(Personal):
    door: int
    state: DoorState
    was: DoorState
    forced: bool = False
    kind: Literal["door_changed"] = "door_changed"


class Manoeuvred(Interaction):
    score: float
    holder_score: float
    kind: Literal["manoeuvred"] = "manoeuvred"
    footing: ManoeuvreTerms | None = None
    holder_footing: ManoeuvreTerms | None = None


class CheckRolled(Personal):
    stat: Stat
    purpose: Prose
    roll: int
    target: int
    reasons: Reasons
    kind: Literal["check_rolled"] = "check_rolled"
    occasion: Occasion = "stated"
    opponent: int | None = None  # in a contest, whose numbers are among the reasons
    patient: int | None = None  # whom it is to stabilise

    @property
    def passed(self) -> bool:
        return self.roll < self.target


class Blow(Interaction):
    """An attack or other damage. `worst` is the worst wound that it gave; `serial` counts earlier blows of its kind."""

    weapon: str
    style: str
    location: str
    worst: Severity | None
    serial: int


class AttackRolled(Blow):
    """A to-hit roll, which must be below `needed`: the reasons, less guard, plus armour, held to a check's range."""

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
    part: str = ""  # that it was aimed at
    weapon_id: str = ""  # or FISTS, or OWN_WEAPON for one that is written into the sheet
    card: str = ""
    subduing: bool | None = None  # it was meant to, or it landed in a fight that is not lethal
    steady: bool = False  # the defender was on their feet, and no condition kept them from dodging
    manner_serial: int = 0  # counts the earlier blows that were aimed or subduing as this one is


class Struck(Blow):
    """Damage that needed no to-hit roll."""

    location_roll: int
    kind: Literal["struck"] = "struck"
    instead_of: str = ""
    by_ground: bool = False  # which `weapon` names; `who` is then the victim too
    card: str = ""
    subduing: bool | None = None  # the fight is not lethal
    manner_serial: int = 0


class DamageRolled(Interaction):
    roll: int
    dp: int
    part_roll: int | None  # None if the part was aimed at
    damage: int
    degrees: int
    armour: int
    excess: int | None  # of an injury
    kind: Literal["damage_rolled"] = "damage_rolled"
    force: Force | None = None  # with the first roll of a blow
    finding: Finding | None = None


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
    cut: int = 0
    partial: bool = False


class WoundEffectApplied(Personal):
    effect: str
    kind: Literal["wound_effect_applied"] = "wound_effect_applied"
    bound: bool | None = None  # it does not bleed; None in releases 1 and 2
    lame: bool = False  # a critical leg has set their speed
    overtaken: bool = False  # its limb is useless


class Bled(Personal):
    amount: int
    blood: float
    kind: Literal["bled"] = "bled"
    sources: Reasons | None = None


class BleedingHeld(Personal):
    """A turn ends with no blood lost. `amount` is what it would have been."""

    amount: int
    kind: Literal["bleeding_held"] = "bleeding_held"


class DeathResisted(Personal):
    """Someone who is dying gains `amount` to their next check against death."""

    amount: int
    kind: Literal["death_resisted"] = "death_resisted"


class ResourceChanged(Personal):
    resource: str
    amount: float
    cause: str
    kind: Literal["resource_changed"] = "resource_changed"
    origin: Origin = "rule"


class ConditionGained(Personal):
    condition: str
    kind: Literal["condition_gained"] = "condition_gained"


class ConditionLost(Personal):
    condition: str
    kind: Literal["condition_lost"] = "condition_lost"


class GuardRaised(Personal):
    amount: int
    kind: Literal["guard_raised"] = "guard_raised"


class WeaponChanged(Personal):
    weapon: str
    kind: Literal["weapon_changed"] = "weapon_changed"


class ChangedHands(Personal):
    """They pass a thing to the other, or have `taken` it from them."""

    other: int
    thing: str
    count: int
    taken: bool
    kept: bool
    kind: Literal["changed_hands"] = "changed_hands"


class CardDealt(Personal):
    card: str
    kind: Literal["card_dealt"] = "card_dealt"


class CardExhausted(Personal):
    card: str
    kind: Literal["card_exhausted"] = "card_exhausted"
    dud: bool = False

    @property
    def audience(self) -> Audience:
        """Everyone sees a dud come and go. Naming any other card would show part of a hand."""
        return "all" if self.dud else "owner"


class CardsDrawn(Secret):
    cards: tuple[str, ...]
    kind: Literal["cards_drawn"] = "cards_drawn"


class CardsDiscarded(Secret):
    cards: tuple[str, ...]
    by_card: bool
    kind: Literal["cards_discarded"] = "cards_discarded"


class Signal(Personal):
    name: str
    kind: Literal["signal"] = "signal"


class WentDown(Personal):
    how: Downfall
    kind: Literal["went_down"] = "went_down"


class Stabilised(Interaction):
    kind: Literal["stabilised"] = "stabilised"


class Died(Personal):
    kind: Literal["died"] = "died"


class LeftFight(Personal):
    how: Literal["surrendered", "fled", "removed"]
    kind: Literal["left_fight"] = "left_fight"
    fell_into: str = ""  # the name of the terrain


class Paused(BaseEvent):
    reason: PauseReason
    detail: str = ""
    kind: Literal["paused"] = "paused"


class Resumed(BaseEvent):
    kind: Literal["resumed"] = "resumed"


class DrawOffered(BaseEvent):
    rounds: int
    kind: Literal["draw_offered"] = "draw_offered"


class Ended(BaseEvent):
    winner: str | None
    by_gm: bool
    kind: Literal["ended"] = "ended"
    goal: tuple[Moment, Win] | None = None


class Edited(BaseEvent):
    edit: Annotated[Edit | Ruling, Field(discriminator="kind")]
    cleared: tuple[Wound, ...] = ()
    kind: Literal["edited"] = "edited"
    unbidden: bool = False  # a cue or a ruling made it, so it is told as something that happens
    reworded: bool = False  # its narration was changed after it was posted


@dataclass(slots=True)
class UndoneStep:
    """A summary of an undone step, without anything that a member wrote. `user` is None for the bot."""

    user: int | None
    command: str  # the command's `kind`
    who: int | None = None
    card: str | None = None
    other: int | None = None
    added: str = ""  # by name, since the undo takes their ids away


class Undone(BaseEvent):
    step: int
    kind: Literal["undone"] = "undone"
    deed: UndoneStep | None = None
    private_again: bool = False
    words_kept: bool = False
    sparring: tuple[int, ...] = ()  # restored characters whose saved wounds must not change


class Reminded(BaseEvent):
    kind: Literal["reminded"] = "reminded"


class DeadlineMissed(Personal):
    kind: Literal["deadline_missed"] = "deadline_missed"


class OrdersLapsed(Personal):
    kind: Literal["orders_lapsed"] = "orders_lapsed"


class OrdersBarred(Personal):
    door: int
    state: DoorState
    kind: Literal["orders_barred"] = "orders_barred"


class Presence(BaseEvent):
    user: int
    away: bool
    kind: Literal["presence"] = "presence"


class Doomed(Personal):
    """A combatant would die now, but play pauses for the GM first."""

    kind: Literal["doomed"] = "doomed"


class SideMade(BaseEvent):
    side: str
    kind: Literal["side_made"] = "side_made"


class Displaced(Personal):
    """A combatant is put on the nearest free square, because theirs has gone or is taken."""

    to: Square
    kind: Literal["displaced"] = "displaced"


class StoodUp(Personal):
    kind: Literal["stood_up"] = "stood_up"


class StaysOut(Personal):
    """A combatant has been helped, but not enough to rejoin the fight."""

    state: Downfall | Status
    kind: Literal["stays_out"] = "stays_out"


class Spoke(Personal):
    say: Prose
    kind: Literal["spoke"] = "spoke"


class Stanched(Interaction):
    kind: Literal["stanched"] = "stanched"


class Roused(Interaction):
    kind: Literal["roused"] = "roused"


class Protecting(Interaction):
    guard: int
    kind: Literal["protecting"] = "protecting"


class Interposed(Interaction):
    """A protector takes an attack that was meant for `other`."""

    kind: Literal["interposed"] = "interposed"


class FateSpent(Personal):
    """A fate point is spent to avoid a wound of the severity `spared`."""

    spared: Severity
    left: int
    kind: Literal["fate_spent"] = "fate_spent"


class GroundLaid(Personal):
    terrain: str
    squares: str
    kind: Literal["ground_laid"] = "ground_laid"


class GroundChanged(BaseEvent):
    """The kinds of terrain that have spread as a round begins, and the others of which some has run out."""

    spread: list[str]
    gone: list[str]
    kind: Literal["ground_changed"] = "ground_changed"


class GoalChanged(BaseEvent):
    when: Moment
    goal: Win
    dropped: bool = False
    kind: Literal["goal_changed"] = "goal_changed"


class CueFailed(BaseEvent):
    """A cue could not be carried out. The event is public, so the details appear only in the GM's list of cues."""

    kind: Literal["cue_failed"] = "cue_failed"


class RulingAsked(Interaction):
    kind: Literal["ruling_asked"] = "ruling_asked"


class RulingMade(Personal):
    """An attempt is settled. `unanswered` means that the GM did not rule, so it is played as a plain Act."""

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
    | Stopped
    | DoorChanged
    | Manoeuvred
    | CheckRolled
    | AttackRolled
    | Struck
    | DamageRolled
    | WoundTaken
    | WoundEffectApplied
    | Bled
    | BleedingHeld
    | DeathResisted
    | ResourceChanged
    | ConditionGained
    | ConditionLost
    | GuardRaised
    | WeaponChanged
    | ChangedHands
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
    | OrdersBarred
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
    | GroundChanged
    | GoalChanged
    | CueFailed
    | RulingAsked
    | RulingMade,
    Field(discriminator="kind"),
]

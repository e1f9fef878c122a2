"""The card language: a rule is a trigger, a predicate and effects. Cards, spells, conditions and orders all use it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Literal, Self, assert_never

from pydantic import Field, model_validator

from rules.util.terms import (
    Amount,
    Data,
    Downfall,
    Id,
    Mode,
    Modifier,
    Multiplier,
    Repeats,
    Rounds,
    Severity,
    Squares,
    Stat,
    Text,
    Ticks,
)
from rules.util.walls import DoorState

Party = Literal["owner", "target"]
Selector = Literal["owner", "target", "adjacent_enemies", "allies", "around_target"]


class Combination(Data):
    """`not` holds when none of its parts does."""

    test: Literal["all", "any", "not"]
    of: Annotated[list[Predicate], Field(min_length=1, max_length=20)]


class CardHasTag(Data):
    """The card being played has this tag."""

    test: Literal["card_has_tag"]
    tag: Id


class HoldsCard(Data):
    """The owner holds a card with this tag."""

    test: Literal["holds_card"]
    tag: Id


class HasCondition(Data):
    """With `from_target`, only if the target put it on."""

    test: Literal["has_condition"]
    condition: Id
    who: Party = "owner"
    from_target: bool = False


class EventNames(Data):
    """The event is about this condition, card, resource, outcome or signal."""

    test: Literal["event_names"]
    name: Id


class WoundAtLeast(Data):
    """The event is a wound of this severity or worse."""

    test: Literal["wound_at_least"]
    severity: Severity


class ResourcePast(Data):
    """This share of the resource is used up: pain gained, or blood lost."""

    test: Literal["resource_past"]
    resource: Id
    percent: Annotated[int, Field(ge=0, le=100)]
    who: Party = "owner"


class Wields(Data):
    """The owner fights with a weapon of one of these modes."""

    test: Literal["wields"]
    modes: Annotated[list[Mode], Field(min_length=1, max_length=4)]


class EnemyWithin(Data):
    test: Literal["enemy_within"]
    squares: Squares


class State(Data):
    test: Literal["is_standing", "is_bleeding", "is_injured", "has_shield", "is_dying", "can_be_roused", "has_morale"]
    who: Party = "owner"


class IsDown(Data):
    """They are down, in one of these ways."""

    test: Literal["is_down"]
    how: Annotated[list[Downfall], Field(min_length=1, max_length=4)]
    who: Party = "owner"


class Circumstance(Data):
    """The source is whoever put on the condition that carries the rule."""

    test: Literal[
        "target_is_source",
        "moves_toward_source",
        "discarded_by_card",
        "target_is_owner",
        "target_is_ally",
        "beside_bystander",
    ]


Predicate = Annotated[
    Combination
    | CardHasTag
    | HoldsCard
    | HasCondition
    | EventNames
    | WoundAtLeast
    | ResourcePast
    | Wields
    | EnemyWithin
    | State
    | IsDown
    | Circumstance,
    Field(discriminator="test"),
]


class Attack(Data):
    """An attack with the wielded weapon. `aim` names a location, its kind or a part, and costs nothing but `hit`."""

    do: Literal["attack"]
    who: Selector = "target"
    hit: Modifier = 0
    damage: Multiplier = 1
    bonus_damage: Annotated[int, Field(ge=-20, le=20)] = 0
    bonus_speed: Annotated[int, Field(ge=-9, le=9)] = 0
    attacks: Repeats | None = None
    ignore_guard: bool = False
    aim: Id | None = None
    on_hit: Effects = []


class Check(Data):
    """With `against`, it is a contest with that stat of the target's."""

    do: Literal["check"]
    stat: Stat
    difficulty: Modifier = 0
    who: Selector = "owner"
    passed: Effects = []
    failed: Effects = []
    against: Stat | None = None


class Damage(Data):
    """Damage rolls on a rolled location, with no to-hit roll."""

    do: Literal["damage"]
    dp: Amount
    damage: Amount
    speed: Repeats = 1
    style: Id = "force"
    who: Selector = "target"


class Move(Data):
    """Moves the owner to the chosen square: `factor` times their speed, or `squares` at most.

    With `leads`, an adjacent bystander or object comes along.
    """

    do: Literal["move"]
    factor: Multiplier = 1
    squares: Squares | None = None
    draws_attacks: bool = True
    leads: bool = False


class Push(Data):
    """Drives someone straight away from the owner."""

    do: Literal["push"]
    squares: Squares = 1
    who: Selector = "target"


class LayTerrain(Data):
    """Covers the bare ground under someone, and within `radius` of them."""

    do: Literal["lay_terrain"]
    terrain: Id
    lasts: Rounds | None = None  # if not as long as the terrain itself does
    radius: Annotated[int, Field(ge=0, le=3)] = 0
    who: Selector = "target"


class WorkDoor(Data):
    """Changes a door that the owner is at, if it is as `was` says. With `stat`, it takes a check at its difficulty.

    A door that it `breaks` stays open.
    """

    do: Literal["work_door"]
    was: DoorState
    becomes: DoorState
    stat: Stat | None = None
    breaks: bool = False


class AddGuard(Data):
    """Guard against the next to-hit roll, until the bearer's next turn."""

    do: Literal["add_guard"]
    amount: Amount
    who: Selector = "owner"


class AddCondition(Data):
    do: Literal["add_condition"]
    condition: Id
    ticks: Ticks | None = None
    who: Selector = "owner"


class RemoveCondition(Data):
    do: Literal["remove_condition"]
    condition: Id
    who: Selector = "owner"


class ChangeResource(Data):
    do: Literal["change_resource"]
    resource: Id
    amount: Annotated[float, Field(ge=-1000, le=1000)]
    who: Selector = "owner"


class DealCard(Data):
    """Makes a new copy of a card, straight into the hand."""

    do: Literal["deal_card"]
    card: Id
    who: Selector = "owner"


class Draw(Data):
    do: Literal["draw"]
    count: Repeats = 1
    who: Selector = "owner"


class Discard(Data):
    """Moves cards from the hand to the discards, newest first."""

    do: Literal["discard"]
    tag: Id | None = None
    count: Repeats = 1
    spares_forced: bool = False
    who: Selector = "owner"


class Modify(Data):
    """What a card adds while it is in the hand."""

    do: Literal["modify"]
    hit: Modifier = 0
    guard: Modifier = 0
    damage: Multiplier = 1


class CancelPlay(Data):
    do: Literal["cancel_play"]
    reason: Text


class Stanch(Data):
    """Stops all present bleeding. The wounds' other effects stay."""

    do: Literal["stanch"]
    who: Selector = "target"


class HoldBleeding(Data):
    """No blood is lost at the end of their open turn, or else of their next."""

    do: Literal["hold_bleeding"]
    who: Selector = "owner"


class ResistDeath(Data):
    """Adds to the next check against death of someone who is dying. Of two amounts, the greater holds."""

    do: Literal["resist_death"]
    amount: Amount
    who: Selector = "owner"


class Rouse(Data):
    """Gets someone who is knocked out or has collapsed up, once a fight, with at most this much pain and trauma."""

    do: Literal["rouse"]
    percent: Annotated[int, Field(ge=0, le=100)]
    who: Selector = "target"


class Protect(Data):
    """Until the owner's next turn, attacks on an adjacent ally are made against the owner, with this much guard.

    With `spells`, the owner also takes harmful spells that are aimed at that ally alone.
    """

    do: Literal["protect"]
    guard: Amount
    spells: bool = False
    who: Literal["target"] = "target"


class Emit(Data):
    """Raises a `signal` event, which other rules can listen for by name."""

    do: Literal["emit"]
    name: Id
    who: Selector = "owner"


class LeaveFight(Data):
    do: Literal["leave_fight"]
    how: Literal["surrendered", "fled"]


class Branch(Data):
    do: Literal["if"]
    when: Predicate
    then: Effects
    otherwise: Effects = []


class Repeat(Data):
    do: Literal["repeat"]
    times: Repeats
    effects: Effects


class Simple(Data):
    """`exhaust` takes the rule's own card out of the game; `attempt` makes the check that the player named."""

    do: Literal[
        "exhaust", "end_turn", "play_forced", "stabilise", "change_weapon", "attempt", "hand_over", "take", "reload"
    ]


Effect = Annotated[
    Attack
    | Check
    | Damage
    | Move
    | Push
    | LayTerrain
    | WorkDoor
    | AddGuard
    | AddCondition
    | RemoveCondition
    | ChangeResource
    | DealCard
    | Draw
    | Discard
    | Modify
    | CancelPlay
    | Stanch
    | HoldBleeding
    | ResistDeath
    | Rouse
    | Protect
    | Emit
    | LeaveFight
    | Branch
    | Repeat
    | Simple,
    Field(discriminator="do"),
]
Effects = Annotated[list[Effect], Field(max_length=20)]

Trigger = Literal[
    "on_play",
    "on_play_attempt",
    "on_resolve",
    "on_draw",
    "on_discard",
    "start_of_turn",
    "end_of_turn",
    "while_in_hand",
    "on_event",
]
Heard = Literal[
    "attack_rolled",
    "bled",
    "card_dealt",
    "card_played",
    "check_rolled",
    "condition_gained",
    "condition_lost",
    "died",
    "left_fight",
    "moved",
    "resource_changed",
    "signal",
    "turn_began",
    "went_down",
    "wound_effect_applied",
    "wound_taken",
]


class Rule(Data):
    """`about` says whose events an `on_event` rule hears; `target` means those done to the owner.

    `source` is for a condition's rule, and means whoever put that condition on.
    """

    trigger: Trigger
    event: Heard | None = None
    about: Literal["owner", "target", "ally", "enemy", "source"] = "owner"
    when: Predicate | None = None
    effects: Effects

    @cached_property
    def waits_for(self) -> str | None:
        """The name that an event must bear, if that is all that `when` asks."""
        return self.when.name if isinstance(self.when, EventNames) else None

    @model_validator(mode="after")
    def _effects_suit_the_trigger(self) -> Self:
        if (self.trigger == "on_event") != (self.event is not None):
            raise ValueError("an on_event rule needs an `event`, and no other rule takes one")
        # These two are read without rolling anything, so that what is legal, and its odds, can be known beforehand.
        for verb, trigger in (("cancel_play", "on_play_attempt"), ("modify", "while_in_hand")):
            allowed = sum(effect.do == verb for effect in self.effects) if self.trigger == trigger else 0
            if sum(effect.do == verb for effect in walk(self.effects)) > allowed:
                raise ValueError(f"{verb} belongs directly in a {trigger} rule")
        if self.trigger == "while_in_hand" and not all(isinstance(effect, Modify) for effect in self.effects):
            raise ValueError("a while_in_hand rule takes only modify effects")
        return self


def walk(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Yield every effect, including nested ones."""
    for effect in effects:
        yield effect
        match effect.do:
            case "attack":
                yield from walk(effect.on_hit)
            case "check":
                yield from walk(effect.passed + effect.failed)
            case "if":
                yield from walk(effect.then + effect.otherwise)
            case "repeat":
                yield from walk(effect.effects)
            case (
                "damage" | "move" | "push" | "add_guard" | "add_condition" | "remove_condition" | "change_resource"
                | "deal_card" | "draw" | "discard" | "modify" | "cancel_play" | "emit" | "leave_fight"
                | "stanch" | "hold_bleeding" | "resist_death" | "rouse" | "protect" | "lay_terrain"
                | "exhaust" | "end_turn" | "play_forced" | "stabilise" | "change_weapon" | "attempt"
                | "hand_over" | "take" | "reload" | "work_door"
            ):  # fmt: skip
                pass
            case _:
                assert_never(effect)

"""Cards, spells and conditions: the things that carry rules."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.content.language import (
    Attack,
    Effect,
    LayTerrain,
    LeaveFight,
    Move,
    Predicate,
    Rule,
    Trigger,
    WorkDoor,
    walk,
)
from rules.content.lines import CardLines, placeholders_in
from rules.util.terms import Data, Id, Level, Mode, Modifier, Multiplier, Name, Sense, Squares, Stat, Text, Ticks

Rules = Annotated[list[Rule], Field(max_length=20)]
Cause = Trigger | tuple[str | None, str]  # or a kind of event, with whom it is about


class Ruled(Data):
    """`rules` work while it is held or borne. `listeners` work for everyone standing, before any copy exists."""

    name: Name
    text: Text = ""
    rules: Rules = []
    listeners: Rules = []

    @cached_property
    def triggers(self) -> dict[Trigger, list[Rule]]:
        found: dict[Trigger, list[Rule]] = {}
        for rule in self.rules:
            found.setdefault(rule.trigger, []).append(rule)
        return found

    @property
    def causes(self) -> set[Cause]:
        """The triggers and events that can set off one of these rules."""
        return {*self.triggers, *((rule.event, rule.about) for rule in self.triggers.get("on_event", ()))}

    @model_validator(mode="after")
    def _listeners_hear_their_owner(self) -> Self:
        if any(rule.trigger != "on_event" or rule.about != "owner" for rule in self.listeners):
            raise ValueError("listeners must be on_event rules about the owner")
        return self


class Card(Ruled):
    """With no `range`, the weapon's is used. `advance` is a free move toward the target first, in speeds.

    `needs` must hold for its player, and `suits` for them and its target. `needs_hands` bars beasts and the armless.
    An effort is played by a character who is down, in place of a turn.
    """

    tags: Annotated[list[Id], Field(max_length=10)] = []
    target: Literal["none", "enemy", "ally", "anyone", "dying", "square"] = "none"
    range: Squares | None = None
    advance: Multiplier = 0
    needs: Predicate | None = None
    needs_text: Text = "it cannot be used now"
    needs_hands: bool = False
    effort: bool = False
    suits: Predicate | None = None
    suits_text: Text = "someone whom it suits"
    lines: CardLines | None = None

    @cached_property
    def played_effects(self) -> list[Effect]:
        return list(walk(effect for rule in self.triggers.get("on_play", []) for effect in rule.effects))

    @cached_property
    def attack(self) -> Attack | None:
        return next((effect for effect in self.played_effects if isinstance(effect, Attack)), None)

    @cached_property
    def move(self) -> Move | None:
        return next((effect for effect in self.played_effects if isinstance(effect, Move)), None)

    @cached_property
    def transfers(self) -> str | None:
        """The verb by which it moves a belonging, if it does."""
        return next((effect.do for effect in self.played_effects if effect.do in ("hand_over", "take")), None)

    @cached_property
    def door(self) -> WorkDoor | None:
        return next((effect for effect in self.played_effects if isinstance(effect, WorkDoor)), None)

    @cached_property
    def flees(self) -> bool:
        return any(isinstance(effect, LeaveFight) and effect.how == "fled" for effect in self.played_effects)

    @cached_property
    def spreads(self) -> bool:
        """Whether it falls on an area, and not on its target alone."""
        return any(
            getattr(effect, "who", None) in ("around_target", "adjacent_enemies")
            or (isinstance(effect, LayTerrain) and effect.radius > 0)
            for effect in self.played_effects
        )

    @cached_property
    def takes_a_square(self) -> bool:
        """Whether it strikes an area or the ground, and so can be aimed at a square in place of a target."""
        if self.target in ("none", "square") or self.attack or self.suits:
            return False
        return any(
            getattr(effect, "who", None) == ("target" if isinstance(effect, LayTerrain) else "around_target")
            for effect in self.played_effects
        )

    @cached_property
    def outcomes(self) -> list[Effect]:
        """The played effects that change something, without those that only lead to others."""
        return [effect for effect in self.played_effects if effect.do not in ("check", "if", "repeat")]

    @cached_property
    def only_reloads(self) -> bool:
        return self.target == "none" and {effect.do for effect in self.outcomes} == {"reload"}

    @cached_property
    def tag_set(self) -> frozenset[str]:
        return frozenset(self.tags)

    @model_validator(mode="after")
    def _efforts_need_no_hand(self) -> Self:
        if self.effort and "innate" not in self.tags:
            raise ValueError('the downed hold no cards, so an effort needs the tag "innate"')
        return self

    @model_validator(mode="after")
    def _moves_have_a_square(self) -> Self:
        if (self.target == "square") != (self.move is not None):
            raise ValueError('a card that moves its owner needs target = "square", and the other way round')
        return self

    @model_validator(mode="after")
    def _lines_have_their_foe(self) -> Self:
        if self.lines and self.target in ("none", "square") and any(map(placeholders_in, self.lines.play)):
            raise ValueError("lines.play names {foe}, but the card is played on nobody. Take it out, or set target")
        return self


class Spell(Card):
    difficulty: Modifier = 0
    strain: Level = 0


class Injury(Data):
    """The injury that puts a condition on, unless a check is passed. `threat` says so in a menu, as in "may disarm".

    With `weapon_hand`, it counts only on the arm that holds a weapon.
    """

    parts: Annotated[list[Id], Field(min_length=1, max_length=20)]
    grade: Literal["minor", "moderate", "severe"] = "moderate"
    stat: Stat
    difficulty: Modifier = 0
    weapon_hand: bool = False
    threat: Name | None = None

    @property
    def least_grade(self) -> int:
        return ("minor", "moderate", "severe").index(self.grade)


class Burn(Data):
    """A turn in which the bearer plays a card with one of these tags costs a condition so many more ticks."""

    tags: Annotated[list[Id], Field(min_length=1, max_length=10)]
    ticks: Ticks


class Condition(Ruled):
    """Comes from a resource (`at`: how much is used) or a sense (`below`), or is put on by an `injury`, rule or GM.

    Conditions from the same resource form a ladder, of which only the worst applies; `ladder` starts another.
    `suppresses` names ladders or conditions.
    """

    at: dict[Id, Level] = {}
    ladder: Id | None = None
    below: dict[Sense, Annotated[float, Field(ge=0, le=1)]] = {}
    hit: Modifier = 0
    hit_by_mode: dict[Mode, Modifier] = {}
    check: Modifier = 0
    dodge: Modifier = 0
    initiative: Modifier = 0
    damage: Multiplier = 1
    defence: Multiplier = 1
    footwork: Multiplier = 1
    extra_actions: Annotated[int, Field(ge=0, le=3)] = 0
    max_actions: Annotated[int, Field(ge=0, le=10)] | None = None
    downs: bool = False
    ticks: Ticks | None = None
    successor: Id | None = None
    suppresses: Annotated[list[Id], Field(max_length=20)] = []
    once: bool = False
    by_round: bool = False  # it runs down once a round, even for an elite
    burn: Burn | None = None
    injury: Injury | None = None
    disarms: bool = False
    notices_within: Annotated[int, Field(ge=0, le=100)] | None = None  # squares; it makes its bearer unaware

    @cached_property
    def effects(self) -> list[Effect]:
        return list(walk(effect for rule in self.rules for effect in rule.effects))

    @cached_property
    def is_a_hold(self) -> bool:
        """Whether the condition reacts to what its source does, as a grapple does."""
        return any(rule.about == "source" for rule in self.rules)


class Improvised(Data):
    """A status that a GM makes up for one encounter. Its fields are a condition's."""

    name: Name
    hit: Modifier = 0
    check: Modifier = 0
    dodge: Modifier = 0
    damage: Multiplier = 1
    defence: Multiplier = 1
    extra_actions: Annotated[int, Field(ge=0, le=3)] = 0
    max_actions: Annotated[int, Field(ge=0, le=10)] | None = None

    @cached_property
    def condition(self) -> Condition:
        return Condition(**self.model_dump())

"""What happens next to someone who is hurt, how soon, and what would help.

Turns are their own, and an open one counts: "in 1 turn" is as the open turn, or else the next one, ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

from rules.combat.cards import discarded_by, is_dud
from rules.combat.choosing.intent import is_harmful, remedies
from rules.combat.choosing.legality import Prepared, at_hand, legal
from rules.combat.conditions import ticks_lost
from rules.combat.fight import Context
from rules.combat.predicates import holds
from rules.combat.wounds import survival_reasons, turns_of_grace, turns_to_bleed_out
from rules.content.language import Effect
from rules.model.commands import STABILISE, cached_play
from rules.model.events import ConditionGained
from rules.model.marks import Applied
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.branches import chance_of, pass_chance
from rules.util.numbers import exact

NEAR = 3  # turns, within which something is worth a warning
Benefit = Literal["stabilises", "rouses", "stanches", "holds_bleeding", "ends", "eases", "sheds"]


@dataclass(frozen=True)
class BloodLoss:
    """A stage of bleeding. With no `condition`, it is the end of their blood."""

    turns: int
    condition: str | None


@dataclass(frozen=True)
class Respite:
    """A timed condition that holds others off, as adrenaline does pain."""

    condition: str
    turns: int
    turns_fighting: int  # if every turn burns it
    hidden: list[str]  # the conditions that arrive as it ends
    duds: list[str]  # which those deal


@dataclass(frozen=True)
class Dying:
    safe_turns: int
    chance: float  # of passing the next check against death


@dataclass(frozen=True)
class Treatment:
    play: Prepared
    benefit: Benefit
    subject: str = ""  # the condition that it ends, or the dud that it sheds
    changes: tuple[tuple[str, float], ...] = ()  # to the patient's resources, for better or worse


def blood_loss(scene: Scene, who: Combatant) -> list[BloodLoss]:
    """Return the stages to come if the bleeding goes on as it is, the nearest first."""
    if not (rate := scene.bleeding(who)):
        return []
    blood, left, last = scene.pack.resources["blood"], who.resources["blood"], turns_to_bleed_out(scene, who)
    levels = [level for _, name, rungs in scene.pack.ladders if name == "blood" for level, _ in rungs]
    ahead = {ceil(exact((level - blood.used(left)) / rate)) for level in levels if level > blood.used(left)}
    stages, known, later = [], set(scene.modifiers(who).conditions), who.copy()
    for turns in sorted(each for each in ahead if last is None or each < last):
        later.resources["blood"] = max(0, exact(left - turns * rate))
        modifiers = scene.work_out_modifiers(later)
        stages += [BloodLoss(turns + who.holds_bleeding, name) for name in modifiers.conditions if name not in known]
        known.update(modifiers.conditions)
        if modifiers.downs:  # and the downed do not bleed
            return stages
    return stages if last is None else [*stages, BloodLoss(last + who.holds_bleeding, None)]


def respites(scene: Scene, who: Combatant) -> list[Respite]:
    found, now = [], scene.modifiers(who).conditions
    for applied in who.applied if who.standing else ():
        condition = scene.pack.conditions[applied.condition]
        if condition.suppresses and applied.ticks:
            without = replace(who, applied=tuple(each for each in who.applied if each is not applied))
            hidden = [name for name in scene.work_out_modifiers(without).conditions if name not in now]
            duds = [card for name in hidden for card in _dealt_by(scene, who, name)]
            burning = condition.burn.tags if condition.burn else []
            turns, fighting = (_turns_left(scene, who, applied, tags) for tags in ([], burning))
            found.append(Respite(applied.condition, turns, fighting, hidden, duds))
    return found


def _turns_left(scene: Scene, who: Combatant, applied: Applied, tags: list[str]) -> int:
    """Count the turns until a condition runs out, if each has a play with these tags. It follows `run_ticks`."""
    condition, turn = scene.pack.conditions[applied.condition], scene.encounter.turn_of(who)
    nth = who.turns_taken if turn else who.turns_taken + 1 if who.id in scene.encounter.queue else 1  # in its round
    ticks, fresh, played, turns = applied.ticks or 0, applied.fresh, turn.tags if turn else (), 0
    while ticks > 0:
        if not (fresh or (nth > 1 and condition.by_round)):
            ticks -= ticks_lost(scene, condition, [*played, *tags])
        nth, fresh, played, turns = nth % who.might + 1, False, (), turns + 1
    return turns


def _dealt_by(scene: Scene, who: Combatant, condition: str) -> Iterator[str]:
    context = Context(who, event=ConditionGained(who.id, condition))
    for _, rule in scene.listeners.get("condition_gained", ()):
        if holds(scene, rule.when, context):
            yield from (effect.card for effect in rule.effects if effect.do == "deal_card")


def dying(scene: Scene, who: Combatant) -> Dying | None:
    grace = turns_of_grace(scene, who)
    return None if grace is None else Dying(grace, pass_chance(scene, survival_reasons(scene, who)))


def breath(scene: Scene, who: Combatant) -> str | None:
    """Return the action that loses no blood in its turn, if these rules have one."""
    cards = ((name, scene.pack.playable[name]) for name in at_hand(scene, who))
    plain = ((name, card) for name, card in cards if card.target == "none")
    return next((name for name, card in plain if any(each.do == "hold_bleeding" for each in card.outcomes)), None)


def treatments(scene: Scene, helper: Combatant, patient: Combatant) -> list[Treatment]:
    """Return what a helper can play now for a patient, who may be themself: the worst need and surest remedy first."""
    found = []
    if not patient.standing or scene.bleeding(patient):
        need: Benefit = "stanches" if patient.standing else "stabilises" if patient.downfall == "dying" else "rouses"
        ways = remedies(scene, helper, patient)
        ways = [way for way in ways if way.play.card != STABILISE] or ways  # first aid does all that it does
        ways.sort(key=lambda way: -(chance_of(scene, helper, way.play.card, patient) or 1))
        found = [Treatment(way, need) for way in ways]
    for name in dict.fromkeys([*at_hand(scene, helper), *helper.hand]) if patient.standing else ():
        card = scene.pack.playable[name]
        on_self = card.target == "none"
        if is_harmful(scene, card) or card.move or (on_self and helper is not patient):
            continue
        reaching = [each for each in card.outcomes if getattr(each, "who", None) == ("owner" if on_self else "target")]
        benefit = next(filter(None, (_benefit(scene, helper, patient, each) for each in reaching)), None)
        if not benefit or any(each.play.card is card for each in found):
            continue
        changes = tuple((each.resource, each.amount) for each in reaching if each.do == "change_resource")
        way = legal(scene, cached_play(helper.id, name, None if on_self else patient.id))
        if way and not _would_drop(scene, patient, changes):
            found.append(Treatment(way, *benefit, changes))
    return found


def _would_drop(scene: Scene, patient: Combatant, changes: tuple[tuple[str, float], ...]) -> bool:
    later = patient.copy()
    for name, amount in changes:
        if name in later.resources and name not in patient.sheet.lacks:
            later.resources[name] = max(0, exact(later.resources[name] + amount))
    return bool(scene.work_out_modifiers(later).downs)


def _benefit(scene: Scene, helper: Combatant, patient: Combatant, effect: Effect) -> tuple[Benefit, str] | None:
    """Return the good that an effect would do. A gauge needs easing once it gives a condition, felt or not."""
    if effect.do == "hold_bleeding" and scene.bleeding(patient):
        return "holds_bleeding", ""
    if effect.do == "discard" and helper is patient:  # a friend's hand is secret
        return next((("sheds", card) for card in discarded_by(scene, patient, effect) if is_dud(scene, card)), None)
    if effect.do == "remove_condition" and any(each.condition == effect.condition for each in patient.applied):
        return "ends", effect.condition
    if effect.do == "change_resource" and effect.resource in patient.resources:
        table = scene.pack.resources[effect.resource]
        used = table.used(patient.resources[effect.resource])
        tells = any(name == effect.resource and used >= rungs[-1][0] for _, name, rungs in scene.pack.ladders)
        if tells and (effect.amount > 0) == table.starts_full:
            return "eases", ""
    return None

"""Text for wounds and what follows from them: bleeding, conditions, going down and being helped."""

from typing import assert_never

from bot.framework.messages.text import plain
from bot.render.describe import (
    amount_text,
    condition_effects,
    counted,
    level_text,
    signed,
    wound_effect_text,
    wound_spot,
)
from bot.render.events.attacks import roll_text
from bot.render.events.states import no_longer_phrase, now_phrase
from bot.render.events.view import EventText, EventView
from bot.render.wording import WORDING, line
from rules.model import events as ev
from rules.model.injuries import in_force

Event = (
    ev.WoundTaken | ev.WoundEffectApplied | ev.Bled | ev.ResourceChanged | ev.ConditionGained | ev.ConditionLost
    | ev.WentDown | ev.Died | ev.Doomed | ev.Stabilised | ev.StoodUp | ev.StaysOut | ev.Stanched | ev.Roused
    | ev.FateSpent | ev.BleedingHeld | ev.DeathResisted
)  # fmt: skip


def text(view: EventView, index: int, event: Event) -> EventText:
    who, pack, numbers = event.who, view.pack, view.shows_numbers(event.who)
    match event:
        case ev.WoundTaken():
            return EventText(numbers=_wound_line(view, index, event))
        case ev.WoundEffectApplied():
            return _wound_effect(view, index, event)
        case ev.Bled(_, lost, left):
            blood, key = pack.resources["blood"], "bleeds_to" if numbers else "bleeds"
            return EventText(who, line(key, lost=amount_text(blood, lost), left=level_text(blood, left)))
        case ev.ResourceChanged(_, name, amount, cause):
            if is_side_effect(event):
                return EventText()
            resource, verb = pack.resources[name], "gains" if amount > 0 else "loses"
            size = f"{amount_text(resource, abs(amount))} " if numbers else ""
            cause = WORDING.origins[event.origin].format(cause=plain(cause))
            return EventText(who, f"{verb} {size}{plain(resource.name.lower())}", cause)
        case ev.ConditionGained(_, name):
            effects = condition_effects(pack, pack.conditions[name]) if numbers else ""
            return EventText(who, now_phrase(pack.conditions[name].name), effects)
        case ev.ConditionLost(_, name):
            if is_replaced(view, index, event):
                return EventText()
            return EventText(who, no_longer_phrase(pack.conditions[name].name))
        case ev.WentDown(_, how):
            return EventText(who, WORDING.downfalls[how])
        case ev.Died():
            return EventText(who, line("destroyed" if view.combatants[who].role == "object" else "dies"))
        case ev.Doomed() | ev.Stabilised() | ev.StoodUp() | ev.BleedingHeld():
            return EventText(who, line(event.kind))
        case ev.DeathResisted(_, bonus):
            return EventText(who, line(event.kind), line("against_death", amount=signed(bonus)) if numbers else "")
        case ev.StaysOut(_, state):
            return EventText(who, WORDING.still[state])
        case ev.Stanched(_, helper):
            return EventText(helper, line("binds_own" if helper == who else "binds", other=view.name(who)))
        case ev.Roused(_, helper):
            return EventText(helper, line("rises" if helper == who else "rouses", other=view.name(who)))
        case ev.FateSpent(left=left):
            points = counted(left, "point") if left else "no points"
            return EventText(who, line("fate") + (line("fate_left", left=points) if numbers else ""))
        case _:
            assert_never(event)


def is_bound(view: EventView, index: int, event: ev.WoundEffectApplied) -> bool:
    """Return whether a new wound's effect does not bleed. Of an old event, only the roll before it can tell."""
    if event.bound is not None:
        return event.bound
    roll = next((each for each in view.before(index) if isinstance(each, ev.DamageRolled)), None)
    return bool(roll and roll.other == event.who and roll.finding and roll.finding.subdued)


def _wound_effect(view: EventView, index: int, event: ev.WoundEffectApplied) -> EventText:
    """Say what a new wound's effect does to this victim, which may be less than the pack's table says."""
    row, bound = view.pack.wound_effects[event.effect], is_bound(view, index, event)
    effects = wound_effect_text(in_force(row, bound=bound, lame=event.lame), "")
    would_bleed = row.bleeding and "blood" not in view.combatants[event.who].sheet.lacks
    name = plain(row.name) + (", bound" if bound and would_bleed else "")
    phrase = line("limb_useless") if event.overtaken else line("suffers", effect=name)
    return EventText(event.who, phrase, effects if view.shows_numbers(event.who) else "")


def _wound_line(view: EventView, index: int, wound: ev.WoundTaken) -> str:
    """Return a wound's severity and place, after the damage roll that caused it if the reader may see that."""
    place, severity = wound_spot(view.scene, view.combatants[wound.who], wound), WORDING.severities[wound.severity]
    if wound.severity != "minor":
        severity = f"**{severity}**"
    notes = " (flesh wounds add up)" if wound.from_flesh_wounds else ""
    if wound.artery:
        notes += f", **{line('artery')}**"
    elif wound.cut:
        notes += f", {line('cut')}"
    for earlier in view.before(index):
        if isinstance(earlier, ev.WoundTaken):
            break
        if isinstance(earlier, ev.DamageRolled) and view.shows_numbers(earlier.who, earlier.other):
            return f"Damage {roll_text(earlier.roll, earlier.dp)}: {severity}, {place}{notes}"
    return f"{place.capitalize()}: {severity}{notes}"


def is_side_effect(change: ev.ResourceChanged) -> bool:
    """Return whether this is morale moving with an injury, lost blood or a fall, which is too common to show."""
    return change.origin not in ("rule", "strain")


def is_replaced(view: EventView, index: int, lost: ev.ConditionLost) -> bool:
    """Return whether a milder or worse condition on the same ladder takes the lost one's place at once."""
    old = view.pack.conditions[lost.condition]
    for later in view.events[index:]:
        if not isinstance(later, ev.ConditionLost | ev.ConditionGained | ev.CardDealt) or later.who != lost.who:
            break
        if isinstance(later, ev.ConditionGained):
            new = view.pack.conditions[later.condition]
            if new.ladder == old.ladder and new.at.keys() & old.at.keys():
                return True
    return False

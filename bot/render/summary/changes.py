"""The consequences that a summary lists after a sentence: wounds, gauges, conditions and cards."""

from bot.framework.messages.text import plain
from bot.render.describe import BLEEDING
from bot.render.events import event_text
from bot.render.events.wounds import is_replaced, is_side_effect
from bot.render.summary.paragraph import Changes, Draft
from bot.render.wording import line
from rules.content.definitions import Condition
from rules.model import events as ev
from rules.model.commands import SetCondition


def add_change(draft: Draft, index: int, event: ev.Event) -> bool:
    """Add a state change to the current paragraph. Return whether the event was one."""
    view, pack, changes = draft.view, draft.view.pack, draft.paragraph.changes
    match event:
        case ev.WoundTaken(who):
            changes[who].wounds.append(event.severity)
            changes[who].artery |= bool(event.artery)
            changes[who].gauges += ["pain", "trauma"]
            if event.artery or event.cut or event.severity == "missing":
                changes[who].gauges.append(BLEEDING)
        case ev.WoundEffectApplied(who, name):
            if pack.wound_effects[name].bleeding:
                changes[who].gauges.append(BLEEDING)
            if not event.overtaken:
                _note_once(changes[who], plain(pack.wound_effects[name].name.lower()))
        case ev.ResourceChanged(who, resource, amount, cause):
            if not is_side_effect(event):
                changes[who].gauges.append(resource)
            if amount > 0 and not draft.paragraph.clauses and any(c.name == cause for c in pack.conditions.values()):
                _note_once(changes[who], line("tells", condition=plain(cause)))
        case ev.ConditionGained(who, name):
            before = view.events[index - 1]
            by_gm = isinstance(before, ev.Edited) and isinstance(before.edit, SetCondition) and not before.unbidden
            if pack.conditions[name].name != draft.card_name and not by_gm:  # or the sentence has named it already
                _note_once(changes[who], _gain_note(pack.conditions[name]))
        case ev.ConditionLost():
            _add_loss(draft, index, event)
        case ev.CardDealt(who, card):
            changes[who].notes.append(line("dealt", card=plain(pack.playable[card].name)))
        case ev.CardExhausted(who, card):
            if event_text(view, index).phrase:
                changes[who].notes.append(line("rid", card=plain(pack.playable[card].name)))
        case ev.BleedingHeld(who):
            changes[who].notes.append(line("no_blood_lost"))
        case ev.GuardRaised(who) if draft.card_named:
            changes[who].notes.append(line("on_guard"))
        case _:
            return False
    return True


def _note_once(changes: Changes, note: str) -> None:
    if note not in changes.notes:
        changes.notes.append(note)


def _is_a_state(condition: Condition) -> bool:
    return bool(condition.at or condition.below or condition.injury)


def _gain_note(condition: Condition) -> str:
    """Return "dazed" for a condition that follows from a gauge, a sense or an injury, and else "gains Haste"."""
    if _is_a_state(condition):
        return plain(condition.name.lower())
    return line("is_under", condition=plain(condition.name))


def _add_loss(draft: Draft, index: int, lost: ev.ConditionLost) -> None:
    """Note that a condition has ended, unless it has only just begun, a roll used it up, or another replaces it."""
    condition, notes = draft.view.pack.conditions[lost.condition], draft.paragraph.changes[lost.who].notes
    gain, before = _gain_note(condition), draft.view.events[index - 1]
    used_up = isinstance(before, ev.CheckRolled | ev.AttackRolled) and before.who == lost.who
    if gain in notes:
        notes.remove(gain)
    elif used_up or condition.successor or is_replaced(draft.view, index, lost):
        return
    elif _is_a_state(condition):
        notes.append(line("no_longer", condition=gain))
    else:
        if not draft.card_named:
            draft.new_paragraph()  # time ended it, and not the last sentence
        draft.paragraph.changes[lost.who].notes.append(line("ends", condition=plain(condition.name)))

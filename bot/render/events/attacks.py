"""Text for blows, checks, and defending."""

from typing import assert_never

from bot.framework.messages.emoji import plain_with_emoji
from bot.render.blows import blow_words, place_of
from bot.render.describe import reasons_text, signed, wounded_part
from bot.render.events.view import EventText, EventView
from bot.render.formulas import say
from bot.render.wording import WORDING, line
from rules.model import events as ev
from rules.util.terms import MAX_TEXT, Reasons

Blow = ev.AttackRolled | ev.Struck
Event = Blow | ev.DamageRolled | ev.CheckRolled | ev.Manoeuvred | ev.GuardRaised | ev.Protecting | ev.Interposed


def text(view: EventView, index: int, event: Event) -> EventText:
    who = event.who
    match event:
        case ev.AttackRolled(other=other):
            phrase = blow_phrase(view, index, event) + (f" ({line('free_attack')})" if event.free else "")
            defence = [("their guard", -event.guard), ("their armour", event.armour)]
            reasons = [*event.reasons, *(reason for reason in defence if reason[1])]
            numbers = f"To hit {_roll_with_reasons(event.roll, event.needed, reasons)}"
            return EventText(who, phrase, numbers=numbers if view.shows_numbers(who, other) else "", bold=True)
        case ev.Struck():
            return EventText(who, blow_phrase(view, index, event), bold=True)
        case ev.DamageRolled():
            return EventText()  # the wound that follows shows the roll
        case ev.CheckRolled(roll=roll, target=target, opponent=other):
            numbers = f"Rolled {_roll_with_reasons(roll, target, event.reasons)}"
            return EventText(who, check_phrase(event), numbers=numbers if view.shows_numbers(who, other) else "")
        case ev.Manoeuvred(_, other, score, held):
            scores = f"manoeuvre {score:.4g} against {held:.4g}" if view.shows_numbers(who, other) else ""
            return EventText(who, line("is_held" if score < held else "slips_away", other=view.name(other)), scores)
        case ev.GuardRaised(_, guard):
            return EventText(who, line("braces"), f"{signed(guard)} guard" if view.shows_numbers(who) else "")
        case ev.Protecting(_, other, guard):
            effect = f"{signed(guard)} guard" if view.shows_numbers(who) else ""
            return EventText(who, line("protects", other=view.name(other)), effect)
        case ev.Interposed(_, other):
            return EventText(who, line("steps_in", other=view.name(other)))
        case _:
            assert_never(event)


def roll_text(roll: int, target: int) -> str:
    return say("below" if roll < target else "not_below", roll=roll, target=target)


def _roll_with_reasons(roll: int, target: int, reasons: Reasons) -> str:
    total = sum(amount for _, amount in reasons)
    clamped = "" if total == target else f"; {total} counts as {target}"
    return f"{roll_text(roll, target)} ({reasons_text(reasons)}{clamped})"


def check_purpose(check: ev.CheckRolled) -> str:
    """Return what a check is for, such as "to keep the limb". Empty if whoever asked for it gave no reason."""
    purpose = plain_with_emoji(check.purpose, MAX_TEXT)
    return WORDING.occasions[check.occasion].format(purpose=purpose).removeprefix("()")


def check_phrase(check: ev.CheckRolled) -> str:
    name = f"{check.stat.upper()} check {check_purpose(check)}".strip()
    return line("passes_check" if check.passed else "fails_check", check=name)


def blow_phrase(view: EventView, index: int, blow: Blow, after: str = "") -> str:
    """Return what the attacker does, without their name."""
    return blow_words(view.scene, blow, _worst_part(view, index, blow) if blow.worst else None, after)


def blow_place(view: EventView, index: int, blow: Blow) -> str:
    return place_of(view.scene, blow, _worst_part(view, index, blow))


def _worst_part(view: EventView, index: int, blow: Blow) -> str | None:
    """Return the part that took a blow's worst wound, or None if the whole limb was severed.

    A counter-blow may come between the blow and its wounds.
    """
    for event in view.events[index + 1 :]:
        if isinstance(event, ev.TurnBegan) or (isinstance(event, ev.Blow) and event.other == blow.other):
            break
        if isinstance(event, ev.WoundTaken) and event.who == blow.other and event.severity == blow.worst:
            return wounded_part(event)
    return None

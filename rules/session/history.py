"""Undo: which steps can be taken back, and restoring the state from before one."""

from collections.abc import Sequence

from rules.combat.words import retract_drafts, shelve_narration, shelve_unsaid, take_back
from rules.flow.cues import rearm
from rules.model import commands
from rules.model.commands import Command
from rules.model.events import Event, Undone, UndoneStep
from rules.model.state import Combatant, Encounter
from rules.resolver import Resolution


def is_silent(command: Command, events: list[Event]) -> bool:
    """Return whether a step has no public message: it only left orders, a draft or a cue, or undid that."""
    kinds = commands.SetOrders | commands.Write | commands.SetCue | commands.DropCue | commands.Undo
    return isinstance(command, kinds) and not events


def can_be_undone(before: Encounter, command: Command, events: list[Event]) -> bool:
    """Return whether undo stops at a step. It passes over players' own orders and drafts, and keeps them."""
    match command:
        case commands.SetOrders() if not events:
            return before.combatants[command.actor].owner != command.by
        case commands.Write(actor=int(actor)) if not events:
            return before.combatants[actor].owner is None
        case _:
            return not isinstance(command, commands.Start | commands.Undo | commands.Remind)


def retract(current: Encounter, earlier: Encounter, taken: Command) -> Resolution:
    """Undo a silent step. Only what it set changes, so the table's prompt, clock and orders go on as they were."""
    encounter = current.copy()
    if isinstance(taken, commands.SetOrders):
        _retract_orders(encounter, earlier.combatants[taken.actor], taken)
    elif isinstance(taken, commands.Write):
        retract_drafts(encounter, earlier, taken.actor)
    else:
        encounter.cues, encounter.opening = earlier.cues, earlier.opening
        if isinstance(taken, commands.SetCue) and isinstance(taken.command, commands.Narrate):
            shelve_narration(encounter, taken.command.text)
    return encounter, []


def _retract_orders(encounter: Encounter, was: Combatant, taken: commands.SetOrders) -> None:
    """Take back a GM's orders, except where the combatant's player has replaced them since."""
    who = encounter.combatants[was.id]
    if taken.queued == list(who.queued):
        shelve_unsaid(encounter, who, [each for each in who.queued if each not in was.queued])
        who.queued, who.queued_from, who.shut_since = was.queued, was.queued_from, was.shut_since
    if taken.standing == list(who.standing_orders):
        who.standing_orders = was.standing_orders
    if taken.tactics == who.sheet.tactics:
        who.sheet = who.sheet.model_copy(update={"tactics": was.sheet.tactics})
    who.suspended = (who.suspended or was.suspended) and bool(who.queued or who.standing_orders)


def deed_of(user: int | None, command: Command) -> UndoneStep:
    if isinstance(command, commands.Play):
        return UndoneStep(user, command.kind, command.actor, command.card, command.target)
    if isinstance(command, commands.Add):
        name = command.sheet.name
        return UndoneStep(user, command.kind, added=f"{name} ×{command.count}" if command.count > 1 else name)
    if isinstance(command, commands.SetStatus):
        return UndoneStep(user, command.kind, added=command.subject.name)
    return UndoneStep(user, command.kind, getattr(command, "actor", getattr(command, "who", None)))


def rewind(
    current: Encounter,
    earlier: Encounter,
    command: commands.Undo,
    step: int,
    deed: UndoneStep | None = None,
    undone: Sequence[Event] = (),
) -> Resolution:
    """Return the earlier state with fresh dice and new turn ids, and the event that reports the undo.

    Orders are kept, even those left since, but suspended so that they do not fire again at once.
    """
    encounter = earlier.copy()
    encounter.seed, encounter.next_turn = command.seed, current.next_turn
    for turn in encounter.turns:
        if encounter.attempt and encounter.attempt.actor == turn.who:
            encounter.attempt = encounter.attempt.model_copy(update={"turn": encounter.next_turn})
        turn.id = encounter.next_turn
        encounter.next_turn += 1
    for who, now in zip(encounter.combatants, current.combatants, strict=False):
        if now.queued:  # they may be newer than a door that was shut on the earlier ones
            who.shut_since = tuple(door for door in who.shut_since if door in now.shut_since)
        who.queued, who.standing_orders = now.queued or who.queued, now.standing_orders
        if who.sheet.tactics != now.sheet.tactics:
            who.sheet = who.sheet.model_copy(update={"tactics": now.sheet.tactics})
        who.sparring = True if now.sparring or who.id in command.sparring else who.sparring
        who.suspended = bool(who.queued or who.standing_orders)
    rearm(encounter, current, dropped=deed is not None and deed.command == "drop_cue")
    encounter.improvised = current.improvised | encounter.improvised  # a cue, or an old Why?, may name the newer ones
    words_kept = take_back(encounter, current, undone)
    private_again = encounter.private and not current.private
    return encounter, [
        Undone(step, deed=deed, private_again=private_again, words_kept=words_kept, sparring=command.sparring)
    ]

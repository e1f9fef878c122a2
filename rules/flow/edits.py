"""A GM's edits. They go through the same rules as play does, so a given wound hurts, bleeds and deals duds."""

from typing import assert_never

from rules.combat import aid, conditions, wounds
from rules.combat.equipment import belongings
from rules.combat.fight import Fight
from rules.combat.goals import members
from rules.combat.map.obstacles import check_square
from rules.combat.triggers import report_placing
from rules.combat.words import post, unshelve
from rules.content.moments import Subject
from rules.flow import lineup, turns
from rules.flow.lineup import status_id
from rules.model import commands
from rules.model.commands import Edit
from rules.model.events import Edited, StaysOut, StoodUp
from rules.model.marks import Applied, Wound
from rules.model.state import Combatant
from rules.util.refusal import Refusal
from rules.util.terms import MAX_PROSE, MAX_TICKS, words


def edit(fight: Fight, command: Edit, *, unbidden: bool = False) -> None:
    who = fight.combatants[command.who]
    if who.status == "removed":
        raise Refusal("unknown", f"{who.name} has been removed. Add them again, or use /encounter undo.")
    cleared = _wounds_to_clear(who, command) if isinstance(command, commands.ClearWound) else ()
    fight.emit(Edited(command, cleared, unbidden=unbidden))
    helps = isinstance(command, commands.ClearWound | commands.SetResource) and not who.standing
    if isinstance(command, commands.ClearWound | commands.SetResource | commands.SetState):
        who.doomed = False
    if who.role == "object" and not _suits_an_object(command):
        raise Refusal("invalid", f"{who.name} is an object. It can be placed, wounded, healed or ruled dead.")
    match command:
        case commands.GiveWound():
            _give_wound(fight, who, command)
        case commands.ClearWound():
            _clear_wounds(fight, who, command.index, cleared)
        case commands.SetCondition():
            _set_condition(fight, who, command)
        case commands.SetResource():
            table = fight.pack.resources[command.resource]
            if command.resource not in who.resources or command.resource in who.sheet.lacks:
                raise Refusal("invalid", f"{who.name} has no {table.name.lower()} to set.")
            if not 0 <= command.value <= table.maximum:
                raise Refusal("limit", f"{table.name} goes from 0 to {table.maximum:g}, or from 0% to 100%.")
            conditions.adjust(fight, who, command.resource, command.value - who.resources[command.resource])
        case commands.SetState():
            _set_state(fight, who, command)
        case commands.Place():
            if command.at is not None:
                check_square(fight, command.at, who)
                start, who.at = who.at, command.at
                report_placing(fight, who, start)
            if command.side is not None and who.role:
                raise Refusal(
                    "invalid", f"{who.name} is on no side. To have them fight, add them again without a role."
                )
            if command.side is not None:
                who.side = lineup.join_side(fight, command.side)
            if command.initiative is not None:
                turns.set_initiative(fight, who, command.initiative)
        case commands.HandOver():
            who.owner = command.owner
        case commands.GiveItem():
            belongings.give(fight, who, command)
        case commands.Hide():
            who.hidden = command.hidden
        case _:
            assert_never(command)
    _settle(fight, who, helped=helps)


def _settle(fight: Fight, who: Combatant, *, helped: bool = False) -> None:
    if who.downfall == "incapacitated" and not fight.modifiers(who).downs:
        fight.emit(StoodUp(who.id))
        aid.stand_up(fight, who)
    status = who.status
    conditions.review(fight, who)
    if helped and who.status == status != "standing":
        fight.emit(StaysOut(who.id, who.downfall or who.status))


def _suits_an_object(command: Edit) -> bool:
    if isinstance(command, commands.SetState):
        return command.state in ("standing", "dead")
    return not isinstance(command, commands.SetCondition | commands.SetResource | commands.HandOver)


def set_status(fight: Fight, command: commands.SetStatus, *, unbidden: bool = False) -> None:
    subject, key = command.subject, status_id(fight, command.status)
    bearers = [who for who in members(fight, subject) if who.status != "removed"]
    sources = members(fight, Subject(name=command.source)) if command.source else []
    if absent := subject.name if not bearers else command.source if not sources else None:
        raise Refusal("unknown", f"{absent} is not in the fight.")
    each = commands.SetCondition(
        who=bearers[0].id, condition=key, on=command.on, ticks=command.ticks, source=sources[0].id if sources else None
    )
    if not subject.is_side:
        edit(fight, each, unbidden=unbidden)
        return
    if command.on:
        bearers = [who for who in bearers if who.standing and key not in who.sheet.lacks]
    else:
        bearers = [who for who in bearers if any(each.condition == key for each in who.applied)]
    if not bearers:
        lack = "is standing" if command.on else f"has {fight.pack.conditions[key].name}"
        raise Refusal("invalid", f"Nobody of {subject.name} {lack}. See /status.")
    fight.emit(Edited(command, unbidden=unbidden))
    for who in bearers:
        _set_condition(fight, who, each)
        _settle(fight, who)


def _give_wound(fight: Fight, who: Combatant, command: commands.GiveWound) -> None:
    if not who.present:
        raise Refusal("invalid", f"{who.name} is out of the fight ({who.status}), and cannot be wounded.")
    location, body = command.location, fight.body(who)
    if location in body.severed:
        raise Refusal("invalid", f"{who.name} has no {words(location)} any more. Choose another location.")
    if (location, command.part) in body.lost:
        raise Refusal("invalid", f"{who.name} has no {words(command.part)} there any more. Choose another part.")
    if command.severity == "missing" and wounds.kind_of(fight, who, location).role == "vital":
        raise Refusal("invalid", "Only a limb can be severed. Give a critical wound instead.")
    merged = command.severity == "minor" and wounds.completes_an_injury(fight, who, location)
    wound = Wound(location, command.part, "inhibited" if merged else command.severity)
    wounds.inflict(fight, who, wounds.graded_wound(fight, who, wound, command.grade), command.grade, merged=merged)


def _wounds_to_clear(who: Combatant, command: commands.ClearWound) -> tuple[Wound, ...]:
    found = who.wounds if command.index is None else who.wounds[command.index :][:1]
    if not found:
        raise Refusal("invalid", f"{who.name} has no such wound. See /status.")
    return found


def _clear_wounds(fight: Fight, who: Combatant, index: int | None, gone: tuple[Wound, ...]) -> None:
    """Remove wounds with their pain and trauma. Blood that was lost stays lost."""
    who.wounds = () if index is None else who.wounds[:index] + who.wounds[index + 1 :]
    who.recent_wounds = 0
    fight.forget(who, body=True)
    for wound in gone:
        pain, trauma = wounds.toll(fight, who, wound)
        conditions.adjust(fight, who, "pain", -pain)
        conditions.adjust(fight, who, "trauma", -trauma)
    mortal = any(wounds.is_mortal(fight, who, wound) for wound in who.wounds)
    if who.status == "down" and not mortal and (who.downfall != "knocked_out" or not who.wounds):
        who.downfall = "incapacitated"  # from which they rise at once, unless pain or trauma keeps them there


def _set_condition(fight: Fight, who: Combatant, command: commands.SetCondition) -> None:
    name = fight.pack.conditions[command.condition].name
    if not command.on and all(applied.condition != command.condition for applied in who.applied):
        derived = command.condition in fight.modifiers(who).conditions
        raise Refusal(
            "invalid",
            f"{name} comes from {who.name}'s wounds or resources. Change those with /gm heal or /gm set."
            if derived
            else f"{who.name} does not have {name}.",
        )
    if command.on and not who.standing:
        raise Refusal("invalid", f"{who.name} is {who.status}. Only someone standing can take a status.")
    if command.on and command.condition in who.sheet.lacks:
        raise Refusal("invalid", f"{who.name} is a creature that never has {name}. Choose another status.")
    check_ticks(command.ticks)
    conditions.remove_condition(fight, who, command.condition)
    if command.on:
        who.had = tuple(each for each in who.had if each != command.condition)
        conditions.add_condition(fight, who, Applied(command.condition, command.ticks, command.source))


def check_ticks(ticks: int | None) -> None:
    if ticks is not None and not 1 <= ticks <= MAX_TICKS:
        raise Refusal(
            "limit", f"Set ticks from 1 to {MAX_TICKS}, or leave it out for a status that lasts until removed."
        )


def narrate(fight: Fight, command: commands.Narrate, *, unbidden: bool = False) -> None:
    if not 1 <= len(command.text) <= MAX_PROSE:
        raise Refusal("limit", f"Narration is from 1 to {MAX_PROSE:,} characters long. Split a longer one up.")
    if unbidden:
        fight.emit(Edited(command, unbidden=True))
    else:
        post(fight, None, command.text)
    unshelve(fight.encounter, command.text)


def _set_state(fight: Fight, who: Combatant, command: commands.SetState) -> None:
    state = command.state
    if state in (who.status, who.downfall):
        raise Refusal("invalid", f"{who.name} is {words(state)} already.")
    if state == "dead":
        conditions.die(fight, who, by_gm=True)
    elif state == "surrendered" or state == "fled":
        conditions.leave_fight(fight, who, state)
    elif conditions.is_drained(fight, who):
        raise Refusal("invalid", f"{who.name} would die again at once. Give them some blood with /gm set first.")
    elif state == "standing":
        who.applied = tuple(each for each in who.applied if not fight.pack.conditions[each.condition].downs)
        fight.forget(who)
        if fight.modifiers(who).downs:
            raise Refusal("invalid", f"{who.name} would collapse again. Lower their pain or trauma with /gm set first.")
        aid.stand_up(fight, who)
    else:
        who.status, who.downfall = "standing" if who.standing else "down", None
        conditions.go_down(fight, who, state)

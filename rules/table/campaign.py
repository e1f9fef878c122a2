"""What lasts from one fight to the next: who may fight again, and when a fight takes a character or lets them go."""

from collections.abc import Container
from dataclasses import dataclass, field

from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.commands import Begin
from rules.model.state import Carried, Combatant, Encounter
from rules.play.between_fights import fitted, survivors_and_fallen
from rules.table.sitting import Caller, Step
from rules.table.trust import has_charge, is_at_stake


@dataclass(frozen=True)
class Patient:
    """A character with a record. `channel` and `encounter` are where they last fought."""

    owner: int
    name: str
    channel: int
    key: str | None = field(default=None, compare=False)  # by which the store knows them
    encounter: int | None = field(default=None, compare=False)


def brought_along(pack: Pack, sheet: Sheet, carried: Carried | None) -> Carried | None:
    """What a character starts with. The dead cannot start at all."""
    if carried and carried.dead:
        raise Refusal(
            "not_now",
            f"{sheet.name} died in an earlier fight. Choose another character, or a GM can bring them back with the "
            "restore option of /gm rest.",
        )
    return carried and fitted(pack, sheet, carried)


def held_by(encounter: Encounter) -> set[int]:
    """The characters whose record this fight has the say over. They can neither rest, nor be held by another."""
    if encounter.phase == "ended" or not encounter.settings.carry:
        return set()
    return {who.id for who in encounter.roster if is_at_stake(encounter, who)}


def newly_held(step: Step) -> list[Combatant]:
    """By joining, by coming back, or by an undo."""
    held_before = held_by(step.before.encounter) if step.before else set()
    return [step.after.encounter.combatants[each] for each in sorted(held_by(step.after.encounter) - held_before)]


def marked_by(step: Step) -> list[Combatant]:
    """Those who leave a fight that was fought, as it ends or before. They take their wounds away with them."""
    if step.before is None or not (step.before.encounter.phase == "running" or isinstance(step.command, Begin)):
        return []
    before, after = step.before.encounter, step.after.encounter
    let_go = held_by(before) - held_by(after)
    return [who for who in survivors_and_fallen(after) if who.id in let_go] if let_go else []


def was_marked(step: Step, who: Combatant) -> bool:
    """Whether this fight wrote their record when it let them go, before this step."""
    if step.before is None or who.sparring is not False or not step.before.encounter.has_begun:
        return False
    return any(each.id == who.id for each in survivors_and_fallen(step.before.encounter))


def left_unrecorded(step: Step) -> list[Combatant]:
    """Release 1 kept the wounds of those who left early until the fight's ending."""
    after = step.after.encounter
    if step.before is None or not (step.before.encounter.phase == "running" and after.phase == "ended"):
        return []
    return [who for who in after.combatants if who.removed_as and who.sparring is None and is_at_stake(after, who)]


def in_another_fight(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name} is in another fight whose wounds last, and can be in one at a time. /encounter list shows where; "
        "/leave there frees them.",
    )


def moved_on(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name} has rested, been tended, changed hands or fought elsewhere since leaving this fight, and going "
        "back would lose that. Start a new encounter instead.",
    )


def may_tend(caller: Caller, patient: Patient, fought_in: Container[int | None]) -> bool:
    """Short of having charge of them, it takes a companion of their last fight. A stranger would spend the one try."""
    return has_charge(caller, patient.owner) or patient.encounter in fought_in

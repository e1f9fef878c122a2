"""Lasting wounds: who may fight again, and when a fight holds a character's record or writes to it."""

from dataclasses import dataclass, field

from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import characters_to_save, fitted
from rules.model.commands import Begin
from rules.model.marks import Carried
from rules.model.state import Combatant, Encounter
from rules.session.consent import is_at_stake
from rules.session.session import Step
from rules.util.refusal import Refusal


@dataclass(frozen=True)
class Patient:
    """A character with a record of wounds. `channel` and `encounter` are where they last fought."""

    owner: int
    name: str
    channel: int
    key: str | None = field(default=None, compare=False)  # the character's key in the database
    encounter: int | None = field(default=None, compare=False)


def brought_along(pack: Pack, sheet: Sheet, carried: Carried | None) -> Carried | None:
    """Return the wounds that a character starts a fight with. Refuse a dead character."""
    if carried and carried.dead:
        raise Refusal(
            "not_now",
            f"{sheet.name} died in an earlier fight. Choose another character, or a GM can bring them back with the "
            "restore option of /gm rest.",
        )
    return carried and fitted(pack, sheet, carried)


def held_by(encounter: Encounter) -> set[int]:
    """Return the characters whose record only this fight may change. They can neither rest nor join another such.

    A fight that is being prepared in private holds nobody, since its players could not see it to leave.
    """
    return set() if encounter.private else _at_stake_in(encounter)


def _at_stake_in(encounter: Encounter) -> set[int]:
    if encounter.phase == "ended" or not encounter.settings.carry:
        return set()
    return {who.id for who in encounter.roster if is_at_stake(encounter, who)}


def newly_held(step: Step) -> list[Combatant]:
    """Return the characters that this step starts to hold: by joining, by coming back, or by an undo."""
    held_before = held_by(step.before.encounter) if step.before else set()
    return [step.after.encounter.combatants[each] for each in sorted(held_by(step.after.encounter) - held_before)]


def returning(now: Encounter, earlier: Encounter) -> list[Combatant]:
    """Return the characters that an undo to the earlier state would hold again."""
    return [
        earlier.combatants[each]
        for each in sorted(held_by(earlier) - held_by(now))
        if not now.combatants[each].sparring
    ]


def marked_by(step: Step) -> list[Combatant]:
    """Return the characters whose wounds this step saves, because they leave a fight that has begun, or it ends."""
    if step.before is None or not (step.before.encounter.phase == "running" or isinstance(step.command, Begin)):
        return []
    before, after = step.before.encounter, step.after.encounter
    let_go = _at_stake_in(before) - _at_stake_in(after)
    return [who for who in characters_to_save(after) if who.id in let_go] if let_go else []


def was_marked(encounter: Encounter, who: Combatant) -> bool:
    """Return whether this fight saved the character's wounds when they left it."""
    took_part = any(each.id == who.id for each in characters_to_save(encounter))
    return took_part and encounter.has_begun and who.sparring is False


def left_unrecorded(step: Step) -> list[Combatant]:
    """At a fight's end, return those who left it early under release 1, which saved their wounds only then."""
    after = step.after.encounter
    if step.before is None or not (step.before.encounter.phase == "running" and after.phase == "ended"):
        return []
    return [who for who in after.combatants if who.removed_as and who.sparring is None and is_at_stake(after, who)]


def in_another_fight(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name} is in another fight whose wounds last, and can be in one at a time. /encounter list shows where, and "
        "their player can /leave it. To go on without them here, the GM can use /encounter remove.",
    )


def moved_on(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name} has rested, been tended, changed hands or fought elsewhere since this encounter took them in. If it "
        "has yet to begin, the GM can remove them and enrol them again.",
    )


def are_companions(fight: Encounter, helper: int, patient: Patient) -> bool:
    """Return whether the helper ended the fight on the patient's side. A stranger could waste the one first aid."""
    sides = {who.side for who in fight.combatants if who.keeper == patient.owner}
    return any(who.keeper == helper and who.side in sides for who in fight.roster)

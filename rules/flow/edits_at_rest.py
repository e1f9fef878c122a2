"""Applies a GM's wound, heal or set between fights. It makes a fight with one combatant, so the usual rules apply."""

from dataclasses import replace

from rules.combat.fight import Fight
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.content.sheet import Sheet
from rules.flow.between_fights import at_rest, carried_out_of, require_same_body
from rules.flow.edits import edit
from rules.model.commands import Edit, GiveWound, SetResource
from rules.model.marks import Carried
from rules.model.scene import Scene
from rules.util.dice import Dice
from rules.util.numbers import exact
from rules.util.refusal import Refusal


def editable(pack: Pack, sheet: Sheet, carried: Carried) -> Scene:
    """Return a scene with only this character, or refuse if an edit could not be kept."""
    if carried.dead:
        raise Refusal("not_now", f"{sheet.name} is dead, which only the restore option of /gm rest undoes.")
    if sheet_faults(pack, sheet):
        raise Refusal("invalid", f"{sheet.name} does not fit this server's rules. /character show says what to mend.")
    require_same_body(pack, sheet, carried)
    return at_rest(pack, sheet, carried)


def edited(scene: Scene, carried: Carried, command: Edit, dice: Dice) -> Carried:
    """Return what the scene's character carries after an edit. A wound is as if from a fight that has just ended."""
    pack, (before,) = scene.pack, scene.combatants
    if isinstance(command, GiveWound) and command.severity == "minor":
        raise Refusal("invalid", "A flesh wound does not last from one fight to the next. Give an injury or worse.")
    if isinstance(command, SetResource) and (table := pack.resources[command.resource]).carried == "none":
        raise Refusal("invalid", f"{table.name} starts afresh in each fight. Set it once {before.name} has joined one.")
    fight = Fight(pack, scene.encounter, dice)
    edit(fight, command)
    (after,) = fight.combatants
    resources = {}
    for name, old in before.resources.items():
        table, new = pack.resources[name], after.resources[name]
        if isinstance(command, GiveWound) and table.carried == "share":
            new = exact(old + (new - old) * pack.numbers.carried_share)
        if table.carried != "none" and new != table.start:
            resources[name] = new
    return replace(carried, wounds=carried_out_of(pack, after).wounds, resources=resources, dead=after.status == "dead")

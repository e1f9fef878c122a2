"""Between fights: what a character takes away, how rest heals it, and a check away from any fight."""

from bisect import bisect_left
from dataclasses import replace

from rules.combat import wound_rule
from rules.combat.checks import check
from rules.combat.choosing.legality import check_difficulty
from rules.combat.equipment.gear import less
from rules.combat.fight import Fight
from rules.content.belongings import of_kind
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.content.sheet import Sheet
from rules.content.tables import Part, Resource
from rules.model.body import is_mended_stump, parts_at
from rules.model.events import CheckRolled
from rules.model.marks import Carried, Wound
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.util.dice import Dice
from rules.util.numbers import exact
from rules.util.refusal import Refusal
from rules.util.terms import Stat

FRESH = Carried((), {})
MAX_REST_DAYS = 365
FOR_GOOD = 10**6  # the days of rest of a stump that has healed, so that no later house rule opens it again
AID_STAT: Stat = "mnd"


def _with_used(resource: Resource, used: float) -> float:
    return exact(resource.maximum - used if resource.starts_full else used)


def carried_out_of(pack: Pack, who: Combatant) -> Carried:
    """Return what a character carries out of a fight. Resources at their starting value are left out."""
    plan = pack.bodies[who.sheet.body]
    wounds = tuple(
        replace(
            wound, effect=None if wound.location == plan.core else wound.effect, artery=0, cut=0, by=None, bound=True
        )
        for wound in who.wounds
        if wound.severity != "minor"
    )
    shares = {"whole": 1, "share": pack.numbers.carried_share, "none": 0}
    resources = {}
    for name, value in who.resources.items():
        resource = pack.resources[name]
        if used := resource.used(value) * shares[resource.carried]:
            resources[name] = _with_used(resource, used)
    used_kit = less(tuple(who.sheet.kit), less(who.kit, of_kind(who.held, "item")))
    return Carried(wounds, resources, dead="dead" in (who.status, who.removed_as), used_kit=used_kit)


def characters_to_save(encounter: Encounter) -> list[Combatant]:
    """Return the characters whose wounds are saved after a fight, including those who left it early."""
    return [
        who
        for who in sorted(encounter.combatants, key=lambda who: who.status != "removed")
        if not who.npc and (who.status != "removed" or who.removed_as)
    ]


def fitted(pack: Pack, sheet: Sheet, carried: Carried) -> Carried:
    """Return the carried state without whatever no longer fits the sheet or the house rules."""
    locations = pack.bodies[sheet.body].locations if sheet.body in pack.bodies else {}
    wounds = tuple(
        _fitted_wound(pack, wound, part)
        for wound in carried.wounds
        if (location := locations.get(wound.location)) and (part := parts_at(pack, location).get(wound.part))
    )
    resources = {
        name: min(value, pack.resources[name].maximum)
        for name, value in carried.resources.items()
        if name in pack.resources
    }
    used_kit = tuple(item for item in carried.used_kit if item in sheet.kit)
    return replace(carried, wounds=wounds, resources=resources, used_kit=used_kit)


def _fitted_wound(pack: Pack, wound: Wound, part: Part) -> Wound:
    """Drop an effect that the rules no longer have. A lost part that now hangs from no other is the whole limb."""
    effect = wound.effect if wound.effect in pack.wound_effects else None
    return replace(wound, effect=effect, partial=wound.partial and part.parent is not None)


def require_same_body(pack: Pack, sheet: Sheet, carried: Carried) -> None:
    """Refuse a sheet whose change of body would shed carried wounds."""
    kept = {body: len(fitted(pack, sheet.model_copy(update={"body": body}), carried).wounds) for body in pack.bodies}
    if sheet.body in kept and kept[sheet.body] < max(kept.values()):
        raise Refusal(
            "not_now",
            f"{sheet.name} carries wounds that were taken in another body. Import the sheet with that body again, "
            "or ask a GM for /gm rest.",
        )


def rested(pack: Pack, carried: Carried, days: int) -> Carried:
    if not 1 <= days <= MAX_REST_DAYS:
        raise Refusal("limit", f"A rest lasts from 1 to {MAX_REST_DAYS} days.")
    if carried.dead:
        return carried
    resources = {}
    for name, value in carried.resources.items():
        if (resource := pack.resources.get(name)) and (used := exact(resource.used(value) - days * resource.rest)) > 0:
            resources[name] = _with_used(resource, used)
    wounds: list[Wound] = []
    for location in dict.fromkeys(wound.location for wound in carried.wounds):
        wounds += _rest_location(pack, [wound for wound in carried.wounds if wound.location == location], days)
    return Carried(tuple(wounds), resources, aided=carried.aided)


def _rest_location(pack: Pack, wounds: list[Wound], days: int) -> list[Wound]:
    """Return a location's wounds after rest. A critical one heals all at once, leaving only a stump."""
    stumps = [_mended(wound) for wound in wounds if is_mended_stump(pack, wound)]
    wounds = [wound for wound in wounds if not is_mended_stump(pack, wound)]
    if not any(is_critical(wound) for wound in wounds):
        return stumps + wounds[days:]
    if days < max(days_to_mend(pack, wound) for wound in wounds if is_critical(wound)):
        return stumps + [replace(wound, rested=wound.rested + days) for wound in wounds]
    return stumps + [_mended(wound) for wound in wounds if wound.severity == "missing"]


def _mended(stump: Wound) -> Wound:
    return replace(stump, effect=None, rested=FOR_GOOD)


def is_critical(wound: Wound) -> bool:
    return wound_rule.is_critical(wound.severity)


def days_to_mend(pack: Pack, critical: Wound) -> int:
    return max(0, pack.numbers.critical_rest_days - critical.rested)


def is_marked(carried: Carried) -> bool:
    return bool(carried.dead or carried.wounds or carried.resources)


def _is_mending(pack: Pack, carried: Carried) -> bool:
    return bool(carried.resources) or any(
        wound.severity != "missing" or wound.effect or (wound.partial and not is_mended_stump(pack, wound))
        for wound in carried.wounds
    )


def losses(carried: Carried) -> list[Wound]:
    """Return the wounds that severed a limb or a part of one."""
    return [wound for wound in carried.wounds if wound.severity == "missing"]


def days_until_fit(pack: Pack, carried: Carried) -> int | None:
    """Return the days of rest until only stumps are left, or None if no rest is enough."""

    def is_enough(days: int) -> bool:
        return not _is_mending(pack, rested(pack, carried, days) if days else carried)

    if carried.dead or not is_enough(MAX_REST_DAYS):
        return None
    return bisect_left(range(MAX_REST_DAYS), True, key=is_enough)


def at_rest(pack: Pack, sheet: Sheet, carried: Carried) -> Scene:
    """Return a scene with only this character, as they would start their next fight."""
    carried = fitted(pack, sheet, carried)
    resources = {name: row.start for name, row in pack.resources.items() if name != "morale"} | carried.resources
    who = Combatant(0, sheet.name, "", sheet, (0, 0), resources, wounds=carried.wounds)
    who.kit, who.status = less(tuple(sheet.kit), carried.used_kit), "dead" if carried.dead else "standing"
    return Scene(pack, Encounter("", (), 0, combatants=[who], phase="ended"))


def lone_check(
    pack: Pack, sheet: Sheet, carried: Carried, stat: Stat, difficulty: int, reason: str, dice: Dice
) -> Fight:
    """Roll a check outside any encounter. Return a fight of one, whose only event is the roll."""
    if faults := sheet_faults(pack, sheet):
        raise Refusal("invalid", f"{sheet.name} does not fit this server's rules. Its {faults[0][0]}: {faults[0][1]}.")
    who = Combatant(0, sheet.name, "", sheet, (0, 0), dict(carried.resources), wounds=carried.wounds)
    fight = Fight(pack, Encounter("", (), 0, combatants=[who]), dice)
    check_difficulty(fight, difficulty)
    check(fight, fight.combatants[0], stat, reason, difficulty)
    return fight


def can_be_aided(pack: Pack, carried: Carried) -> bool:
    return not (carried.dead or carried.aided) and _is_mending(pack, carried)


def aid_check(pack: Pack, helper: Sheet, carried: Carried, dice: Dice) -> tuple[Fight, bool]:
    """Roll first aid between fights. Return the helper's fight of one, and whether the check passed."""
    fight = lone_check(pack, helper, carried, AID_STAT, 0, "first aid", dice)
    return fight, any(isinstance(event, CheckRolled) and event.passed for event in fight.events)


def aided(pack: Pack, name: str, carried: Carried, *, passed: bool) -> Carried:
    """Return the carried state after the one try at first aid. A pass heals as rest does, but refills no kit."""
    if carried.dead:
        raise Refusal("not_now", f"{name} is dead, which only the restore option of /gm rest undoes.")
    if carried.aided:
        raise Refusal("not_now", f"{name} has had first aid since their last fight. What is left needs /gm rest.")
    if not can_be_aided(pack, carried):
        raise Refusal("not_now", f"{name} has nothing that first aid could treat.")
    days = pack.numbers.aid_rest_days
    healed = rested(pack, carried, days) if passed and days else carried
    return replace(healed, used_kit=carried.used_kit, aided=True)

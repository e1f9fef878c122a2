"""What a combatant has to hand: spare weapons, bare hands, and kit."""

from rules.combat import shots
from rules.combat.cards import without
from rules.combat.conditions import review
from rules.combat.fight import Fight
from rules.content.sheet import MAX_KIT, Weapon
from rules.model.commands import FISTS, OWN_WEAPON
from rules.model.events import WeaponChanged
from rules.model.scene import Scene, is_disarmed
from rules.model.state import Combatant
from rules.util.refusal import Refusal


def weapon_choices(scene: Scene, who: Combatant) -> dict[str, Weapon]:
    """Return the weapons that a combatant can change to. A natural weapon (no hands) is never put away."""
    pack, own = scene.pack, scene.pack.weapon(who.sheet.weapon)
    choices = {name: pack.weapons[name] for name in who.sheet.spare_weapons}
    if who.bare_handed:
        return {OWN_WEAPON: own, **choices}
    can_put_away = own.hands and own is not pack.unarmed and not is_disarmed(pack, who)
    return choices | ({FISTS: pack.unarmed} if can_put_away else {})


def weapon_called(scene: Scene, who: Combatant, choice: str) -> Weapon:
    if choice == FISTS:
        return scene.pack.unarmed
    return scene.pack.weapon(who.sheet.weapon if choice == OWN_WEAPON else choice)


def change_weapon(fight: Fight, who: Combatant, choice: str) -> None:
    who.bare_handed = choice == FISTS
    if choice not in (FISTS, OWN_WEAPON):
        shots.put_away(fight, who)
        spares = list(who.sheet.spare_weapons)
        spares.remove(choice)
        if isinstance(who.sheet.weapon, str):
            spares.append(who.sheet.weapon)
        elif who.sheet.weapon:
            who.first_weapon = who.sheet.weapon
        who.sheet = who.sheet.model_copy(update={"weapon": choice, "spare_weapons": spares})
    who.applied = tuple(each for each in who.applied if each.condition not in fight.pack.disarming)
    fight.forget(who, body=True)
    fight.emit(WeaponChanged(who.id, choice))
    review(fight, who)


def less(kit: tuple[str, ...], used: tuple[str, ...]) -> tuple[str, ...]:
    for item in used:
        kit = without(kit, item) if item in kit else kit
    return kit


def give_item(who: Combatant, item: str, count: int) -> None:
    if not count:
        raise Refusal("invalid", "Give a count of 1 or more, or below 0 to take items away.")
    if count < 0 and who.kit.count(item) < -count:
        raise Refusal("invalid", f"{who.name} has {who.kit.count(item)} of those. See /status.")
    if len(who.kit) + count > MAX_KIT:
        raise Refusal("limit", f"Kit holds {MAX_KIT} items, and {who.name} has {len(who.kit)}. Give fewer.")
    who.kit = less(who.kit + (item,) * count, (item,) * -count)

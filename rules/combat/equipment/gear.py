"""What a combatant has to hand: spare weapons, bare hands, and kit."""

from rules.combat.cards import without
from rules.combat.conditions import review
from rules.combat.equipment import shots
from rules.combat.fight import Fight
from rules.content.belongings import minus, of_kind
from rules.content.sheet import MAX_SPARE_WEAPONS, Weapon
from rules.model.commands import FISTS, OWN_WEAPON
from rules.model.events import WeaponChanged
from rules.model.scene import Scene, is_disarmed
from rules.model.state import Combatant


def weapon_choices(scene: Scene, who: Combatant) -> dict[str, Weapon]:
    """Return the weapons that a combatant can change to. A natural weapon (no hands) is never put away."""
    pack, own = scene.pack, scene.pack.weapon(who.sheet.weapon)
    choices = {name: pack.weapons[name] for name in shots.spares(scene, who)}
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
        put_away = None if "weapon" in who.using else who.sheet.weapon  # a belonging is no spare of the sheet's
        who.using = tuple(kind for kind in who.using if kind != "weapon")
        if choice in spares:
            spares.remove(choice)
        else:
            who.using += ("weapon",)
        if isinstance(put_away, str):
            spares = [*spares, put_away][-MAX_SPARE_WEAPONS:]
        elif put_away:
            who.first_weapon = put_away
        who.sheet = who.sheet.model_copy(update={"weapon": choice, "spare_weapons": spares})
    who.applied = tuple(each for each in who.applied if each.condition not in fight.pack.disarming)
    fight.forget(who, body=True)
    fight.emit(WeaponChanged(who.id, choice))
    review(fight, who)


def less(kit: tuple[str, ...], used: tuple[str, ...]) -> tuple[str, ...]:
    for item in used:
        kit = without(kit, item) if item in kit else kit
    return kit


def expendable(who: Combatant) -> tuple[str, ...]:
    """Return the kit that can be used without loss to a player: all but the belongings that their character keeps."""
    return less(who.kit, of_kind(who.belongings, "item")) if who.belongings and not who.npc else who.kit


def use_up(who: Combatant, item: str) -> None:
    """Use an item: first the sheet's own, which rest refills, then one that is borrowed, and last one that is kept."""
    who.kit, thing = without(who.kit, item), f"item:{item}"
    if who.held.get(thing, 0) <= who.kit.count(item):
        return
    if thing in who.borrowed:
        who.borrowed = minus(who.borrowed, {thing: 1})
    else:
        who.belongings = minus(who.belongings, {thing: 1})

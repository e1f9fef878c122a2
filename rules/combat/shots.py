"""Weapons that hold shots: how many are left in each, using one, and reloading."""

from collections import Counter

from rules.content.sheet import Weapon
from rules.model.scene import Scene
from rules.model.state import Combatant


def _fired(who: Combatant, weapon: Weapon, copy: int) -> int:
    counts = who.fired.get(weapon.name, ())
    return counts[copy] if copy < len(counts) else 0


def _set_fired(who: Combatant, weapon: Weapon, count: int) -> None:
    who.fired = who.fired | {weapon.name: (count, *who.fired.get(weapon.name, ())[1:])}


def left_in(scene: Scene, who: Combatant, weapon: Weapon | None, copy: int = 0) -> int | None:
    """Return the shots in a weapon, or None if they are not counted. They never are under rules with no reloading."""
    if weapon is None or weapon.shots is None or scene.pack.reloading is None:
        return None
    return max(0, weapon.shots - _fired(who, weapon, copy))


def left(scene: Scene, who: Combatant) -> int | None:
    return left_in(scene, who, scene.body(who).weapon)


def in_spares(scene: Scene, who: Combatant) -> list[tuple[str, int | None]]:
    """Return each spare weapon's id and shots. Of several alike, the first is the one that would be taken up."""
    seen, found = Counter([scene.pack.weapon(who.sheet.weapon).name]), []
    for name in who.sheet.spare_weapons:
        weapon = scene.pack.weapons[name]
        found.append((name, left_in(scene, who, weapon, seen[weapon.name])))
        seen[weapon.name] += 1
    return found


def is_empty(scene: Scene, who: Combatant) -> bool:
    return bool(who.fired) and left(scene, who) == 0


def can_reload(scene: Scene, who: Combatant) -> bool:
    weapon = scene.body(who).weapon if who.fired else None
    return weapon is not None and _fired(who, weapon, 0) > 0


def needed_reload(scene: Scene, who: Combatant) -> str | None:
    """Return the action that reloads, if the weapon in hand is empty."""
    return scene.pack.reloading if is_empty(scene, who) else None


def use(scene: Scene, who: Combatant, weapon: Weapon) -> bool:
    """Use a shot, if the weapon counts them. Return False if it has none."""
    if shots := left_in(scene, who, weapon):
        _set_fired(who, weapon, _fired(who, weapon, 0) + 1)
    return shots != 0


def reload(scene: Scene, who: Combatant) -> None:
    if (weapon := scene.body(who).weapon) and can_reload(scene, who):
        _set_fired(who, weapon, 0)


def put_away(scene: Scene, who: Combatant) -> None:
    """Move the count of the sheet's weapon behind those of any spares like it, before it becomes a spare too."""
    weapon = scene.pack.weapon(who.sheet.weapon)
    if weapon.name in who.fired:
        alike = sum(scene.pack.weapons[name].name == weapon.name for name in who.sheet.spare_weapons)
        who.fired = who.fired | {weapon.name: tuple(_fired(who, weapon, copy) for copy in (*range(1, alike + 1), 0))}


def hand_on(scene: Scene, giver: Combatant, taker: Combatant, weapon: Weapon) -> None:
    """Move a weapon's count with it, before either sheet changes. Of several alike, it is the giver's last."""

    def counts(who: Combatant) -> list[int]:
        carried = sum(
            scene.pack.weapon(each).name == weapon.name for each in (who.sheet.weapon, *who.sheet.spare_weapons)
        )
        return [_fired(who, weapon, copy) for copy in range(carried)]

    if weapon.shots:
        *kept, given = counts(giver) or [0]
        giver.fired = giver.fired | {weapon.name: tuple(kept)}
        taker.fired = taker.fired | {weapon.name: (*counts(taker), given)}

"""Weapons that hold shots: how many are left in each, using one, and reloading."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rules.content.belongings import minus, of_kind, split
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


def spares(scene: Scene, who: Combatant) -> list[str]:
    """Return the id of each weapon that someone carries besides the one in hand: the sheet's, then belongings."""
    held = minus(who.held, {f"weapon:{who.sheet.weapon}": 1}) if "weapon" in who.using else who.held
    return [*who.sheet.spare_weapons, *(name for name in of_kind(held, "weapon") if name in scene.pack.weapons)]


def in_spares(scene: Scene, who: Combatant) -> list[tuple[str, int | None]]:
    """Return each spare weapon's id and shots. Of several alike, the first is the one that would be taken up."""
    seen, found = Counter([scene.pack.weapon(who.sheet.weapon).name]), []
    for name in spares(scene, who):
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


def _counts(scene: Scene, who: Combatant, weapon: Weapon) -> list[int]:
    """Return the shots gone from each such weapon that someone carries."""
    carried = sum(scene.pack.weapon(each).name == weapon.name for each in (who.sheet.weapon, *spares(scene, who)))
    return [_fired(who, weapon, copy) for copy in range(carried)]


def put_away(scene: Scene, who: Combatant) -> None:
    """Move the count of the sheet's weapon behind those of any spares like it, before it becomes a spare too."""
    weapon = scene.pack.weapon(who.sheet.weapon)
    if weapon.name in who.fired:
        first, *others = _counts(scene, who, weapon)
        who.fired = who.fired | {weapon.name: (*others, first)}


@contextmanager
def changing_hands(scene: Scene, thing: str, *parties: Combatant) -> Iterator[None]:
    """Keep each count with its weapon while a thing is given or taken. Name the giver first. A new weapon is full."""
    kind, key = split(thing)
    weapon = scene.pack.weapons.get(key) if kind == "weapon" else None
    if weapon is None or not weapon.shots:
        yield
        return
    before = [(who, _counts(scene, who, weapon), who.sheet.weapon == key) for who in parties]
    yield
    loose: list[int] = []
    for who, counts, was_in_hand in before:
        carried, in_hand = len(_counts(scene, who, weapon)), who.sheet.weapon == key
        if was_in_hand and not in_hand:
            loose.append(counts.pop(0))
        if in_hand and not was_in_hand:
            counts.insert(0, loose.pop(0) if loose else 0)
        counts += loose if len(counts) < carried else []
        loose += counts[carried:]
        who.fired = who.fired | {weapon.name: tuple(counts[:carried])}

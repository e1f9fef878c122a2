"""Belongings in a fight: a GM's gifts, passing things on, and taking them from the beaten.

A combatant's `belongings` outlast the fight, and what is `borrowed` does not. Items of both are in their `kit` too.
"""

from collections import Counter
from collections.abc import Mapping

from rules.combat.conditions import review
from rules.combat.equipment import shots
from rules.combat.equipment.gear import less
from rules.combat.fight import Fight
from rules.content.belongings import Things, minus, of_kind, plus, require_room, spelt_as_in, split
from rules.content.definitions import Card
from rules.content.pack import Pack
from rules.content.sheet import MAX_KIT, Sheet, Weapon
from rules.model.commands import GiveItem, Loot, Transfer
from rules.model.events import ChangedHands
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.names import listing
from rules.util.refusal import Refusal
from rules.util.terms import words

NO_COUNT = "Give a count of 1 or more, or below 0 to take things away."
WRITTEN_OUT = (
    "Not to be taken: {}. Such a weapon is written out in one creature's sheet, and belongings hold only weapons that "
    "the rules list. A GM can give the nearest one, or a keepsake of that name, with /gm give."
)


def gear_names(pack: Pack) -> dict[str, str]:
    """Return the name of each thing in the rules that can be owned. A natural weapon cannot."""
    tables: dict[str, Mapping[str, object]] = {
        "item": pack.items,
        "weapon": {key: each for key, each in pack.weapons.items() if each.hands and each is not pack.unarmed},
        "shield": pack.shields,
        "armour": pack.armour,
    }
    return {
        f"{kind}:{key}": getattr(entry, "name", words(key))
        for kind, table in tables.items()
        for key, entry in table.items()
    }


def name_of(pack: Pack, thing: str) -> str:
    kind, name = split(thing)
    return name if kind == "keepsake" else gear_names(pack).get(thing, words(name))


def usable_items(pack: Pack, things: Things) -> tuple[str, ...]:
    return tuple(item for item in of_kind(things, "item") if item in pack.items)


def bring(pack: Pack, who: Combatant, things: Things, *, keeps: bool) -> None:
    """Set what someone joins with. One who will keep nothing fights with copies, and so can lose nothing."""
    own_kit = less(who.kit, of_kind(who.held, "item"))
    who.belongings, who.borrowed = (things, who.borrowed) if keeps else ({}, who.borrowed or things)
    who.keeps, who.kit = keeps, own_kit + usable_items(pack, who.held)
    _put_down_what_is_gone(who)


def _arms(sheet: Sheet, but_for: tuple[str, ...] = ()) -> list[str]:
    """Return a sheet's weapons, shield and armour as things. Those that are written out in full are none."""
    worn = {"weapon": sheet.weapon, "shield": sheet.shield, "armour": sheet.armour}
    found = [f"{kind}:{key}" for kind, key in worn.items() if isinstance(key, str) and kind not in but_for]
    return found + [f"weapon:{key}" for key in sheet.spare_weapons]


def with_gear_swapped(pack: Pack, old: Sheet, new: Sheet) -> Sheet:
    """Finish an edit that chooses belongings as gear: they leave the list, and what they replace joins it."""
    before, after, known = Counter(_arms(old)), Counter(_arms(new)), gear_names(pack)
    taken_up = (after - before) & Counter(new.belongings)
    kinds = {split(thing)[0] for thing in taken_up}
    put_away = {thing: n for thing, n in (before - after).items() if split(thing)[0] in kinds and thing in known}
    things = plus(minus(new.belongings, taken_up), put_away)
    require_room(things, new.name)
    return new.model_copy(update={"belongings": things})


def _own_gear(pack: Pack, who: Combatant) -> Things:
    """Return the gear that came with someone's sheet, and is still on them."""
    found, known = _arms(who.sheet, but_for=who.using), gear_names(pack)
    found += [f"item:{key}" for key in less(who.kit, of_kind(who.held, "item"))]
    return dict(Counter(thing for thing in found if thing in known))


def everything_on(pack: Pack, who: Combatant) -> Things:
    return plus(_own_gear(pack, who), who.held)


def _put_down_what_is_gone(who: Combatant) -> None:
    for kind in who.using:
        if f"{kind}:{getattr(who.sheet, kind)}" not in who.held:
            who.sheet = who.sheet.model_copy(update={kind: None})
            who.using = tuple(each for each in who.using if each != kind)


def _gain(pack: Pack, who: Combatant, thing: str, count: int, *, kept: bool) -> None:
    kind, key = split(thing)
    if kept:
        who.belongings = plus(who.belongings, {thing: count})
    else:
        who.borrowed = plus(who.borrowed, {thing: count})
    if kind == "item":
        who.kit += usable_items(pack, {thing: count})
    elif kind != "keepsake" and getattr(who.sheet, kind) is None and thing in gear_names(pack):
        who.sheet, who.using = who.sheet.model_copy(update={kind: key}), (*who.using, kind)


def _require_room(who: Combatant, thing: str, count: int) -> None:
    if split(thing)[0] == "item" and len(who.kit) + count > MAX_KIT:
        raise Refusal("limit", f"Kit holds {MAX_KIT} items, and {who.name} has {len(who.kit)}. Give fewer.")
    require_room(plus(who.held, {thing: count}), who.name)


def _lose(who: Combatant, thing: str, count: int) -> int:
    """Take away what is borrowed, then belongings, then the sheet's own gear. Return how many were borrowed."""
    kind, key = split(thing)
    borrowed = min(count, who.borrowed.get(spelt_as_in(who.borrowed, thing), 0))
    owned = min(count - borrowed, who.belongings.get(spelt_as_in(who.belongings, thing), 0))
    who.borrowed, who.belongings = minus(who.borrowed, {thing: borrowed}), minus(who.belongings, {thing: owned})
    if kind == "item":
        who.kit = less(who.kit, (key,) * count)
    elif rest := count - borrowed - owned:
        spares = less(tuple(who.sheet.spare_weapons), (key,) * rest if kind == "weapon" else ())
        in_hand = {kind: None} if rest > len(who.sheet.spare_weapons) - len(spares) else {}
        who.sheet = who.sheet.model_copy(update={"spare_weapons": list(spares), **in_hand})
    _put_down_what_is_gone(who)
    return borrowed


def _refresh(fight: Fight, who: Combatant) -> None:
    who.bare_handed &= who.sheet.weapon is not None
    fight.forget(who, body=True)


def give(fight: Fight, who: Combatant, command: GiveItem) -> None:
    thing, count = command.thing, command.count
    if not count:
        raise Refusal("invalid", NO_COUNT)
    if count > 0:
        _require_room(who, thing, count)
        with shots.changing_hands(fight, thing, who):
            _gain(fight.pack, who, thing, count, kept=command.kept)
    else:
        things = everything_on(fight.pack, who)
        if (has := things.get(spelt_as_in(things, thing), 0)) < -count:
            raise Refusal("invalid", f"{who.name} has {has:,} of those. See /status.")
        before = who.belongings
        with shots.changing_hands(fight, thing, who):
            _lose(who, thing, -count)
        if who.belongings != before and not (command.kept or who.npc):
            raise Refusal("forbidden", f"That is {who.name}'s to keep. Only a GM with charge of them can take it away.")
    _refresh(fight, who)


def is_beaten(who: Combatant) -> bool:
    return who.npc and not who.stand_in and who.status in ("down", "dead", "surrendered")


def offers(scene: Scene, who: Combatant, verb: str) -> list[Transfer]:
    """Return all that someone can pass to those beside them, or take from them. Armour takes too long to strip."""
    found = []
    for other in scene.combatants:
        is_apt = is_beaten(other) if verb == "take" else other.present and other is not who and other.role != "object"
        if is_apt and (verb == "take" or who.held) and scene.grid.reaches(who.at, other.at, 1):
            things = everything_on(scene.pack, other) if verb == "take" else who.held
            found += [
                Transfer(other=other.id, thing=thing, count=count)
                for thing, count in things.items()
                if verb != "take" or split(thing)[0] in ("weapon", "item")
            ]
    return found


def _parties(scene: Scene, who: Combatant, verb: str, transfer: Transfer) -> tuple[Combatant, Combatant]:
    other = scene.combatants[transfer.other]
    return (other, who) if verb == "take" else (who, other)


def _require_offered(transfer: Transfer, offered: list[Transfer]) -> None:
    if not transfer.is_among(offered):
        raise Refusal("stale", "That is no longer there to be had. Open the menu again.")


def check_transfer(scene: Scene, who: Combatant, verb: str, transfer: Transfer | None) -> None:
    if transfer is None:
        raise Refusal("invalid", "Choose what changes hands on your turn, from the Cards menu.")
    _require_offered(transfer, offers(scene, who, verb))
    giver, taker = _parties(scene, who, verb, transfer)
    _require_room(taker, transfer.thing, transfer.count)
    if not (giver.npc or taker.keeps) and transfer.count > giver.borrowed.get(transfer.thing, 0):
        raise Refusal("invalid", f"{taker.name} keeps nothing from this fight, so it would be lost. Choose another.")


def hand_over(fight: Fight, who: Combatant, verb: str, transfer: Transfer) -> None:
    giver, taker = _parties(fight, who, verb, transfer)
    thing, count = transfer.thing, transfer.count
    with shots.changing_hands(fight, thing, giver, taker):
        borrowed = _lose(giver, thing, count)
        kept = count - borrowed if taker.keeps else 0
        for part, lasts in ((kept, True), (count - kept, False)):
            if part:
                _gain(fight.pack, taker, thing, part, kept=lasts)
                fight.emit(ChangedHands(who.id, transfer.other, thing, part, taken=verb == "take", kept=lasts))
    for each in (giver, taker):
        _refresh(fight, each)
        if fight.encounter.phase != "ended":
            review(fight, each)


def looters(scene: Scene) -> list[Combatant]:
    """Return the winners' characters who are alive, on the field and not sparring, once the fight is over."""
    encounter = scene.encounter
    winner = encounter.winner if encounter.phase == "ended" else None
    return [who for who in scene.combatants if who.side == winner and who.keeps and who.present and not who.npc]


def _losers(scene: Scene) -> list[Combatant]:
    return [who for who in scene.combatants if is_beaten(who) and who.side != scene.encounter.winner]


def why_not_taken(scene: Scene, taker: Combatant) -> str:
    """Name the weapons within reach that are written out in beaten NPCs' sheets, which no belonging can hold."""
    if scene.encounter.phase == "ended":
        beaten = _losers(scene)
    else:
        beaten = [who for who in scene.combatants if is_beaten(who) and scene.grid.reaches(taker.at, who.at, 1)]
    weapons = (each for who in beaten for each in (who.sheet.weapon, who.first_weapon))
    names = listing(each.name for each in weapons if isinstance(each, Weapon) and each.hands)
    return WRITTEN_OUT.format(names) if names else ""


def why_no_use(scene: Scene, who: Combatant, card: Card) -> str:
    """Explain a card that passes or takes things, when it has nothing to offer."""
    return (why_not_taken(scene, who) if card.transfers == "take" else "") or card.text


def spoils(scene: Scene) -> list[Transfer]:
    """Return what is left on the beaten NPCs of the sides that lost."""
    return [
        Transfer(other=who.id, thing=thing, count=count)
        for who in _losers(scene)
        for thing, count in minus(everything_on(scene.pack, who), who.borrowed).items()
    ]


def shares(scene: Scene, who: Combatant) -> list[Transfer]:
    """Return what one of the winners can pass to the others."""
    others = [each for each in looters(scene) if each is not who]
    return [Transfer(other=each.id, thing=thing, count=n) for thing, n in who.belongings.items() for each in others]


def has_loot(scene: Scene) -> bool:
    """Return whether the winners have anything to take or share, or to be told that they cannot take."""
    winners = looters(scene)
    return bool(winners and (spoils(scene) or any(shares(scene, who) or why_not_taken(scene, who) for who in winners)))


def loot(fight: Fight, command: Loot) -> None:
    who = fight.combatants[command.who]
    if all(each is not who for each in looters(fight)):
        raise Refusal(
            "not_now", f"{who.name} can take nothing: loot is for the winners of a fight that is not sparring."
        )
    transfer, verb = command.transfer, "hand_over" if command.gives else "take"
    _require_offered(transfer, shares(fight, who) if command.gives else spoils(fight))
    giver, taker = _parties(fight, who, verb, transfer)
    require_room(plus(taker.belongings, {transfer.thing: transfer.count}), taker.name)
    _lose(giver, transfer.thing, giver.borrowed.get(transfer.thing, 0))  # which ended with the fight
    hand_over(fight, who, verb, transfer)

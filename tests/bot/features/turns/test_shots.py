"""Guns at the table, under the rules of examples/frontier.toml."""

import json
from dataclasses import replace

from bot.features.characters.sheets import csv_format, json_format
from bot.features.characters.sheets.reading import read_sheets
from bot.features.characters.store import roster
from rules.combat.attacks import make_attack
from rules.combat.equipment import shots
from rules.combat.equipment.belongings import hand_over
from rules.combat.equipment.gear import change_weapon, weapon_choices
from rules.combat.fight import Fight
from rules.combat.map.free_attacks import free_attackers
from rules.content.core import core_pack
from rules.flow import orders
from rules.model.commands import ATTACK, Transfer
from rules.model.events import AttackRolled, CardPlayed
from rules.model.order import Order
from rules.model.state import Turn
from rules.odds.branches import BranchFinder
from rules.tools.house_rules import overlay
from rules.tools.simulation import ready_made
from rules.util.dice import Dice
from tests.support.paths import EXAMPLES
from tests.support.table import labels, text_of

FRONTIER = (EXAMPLES / "frontier.toml").read_bytes()


async def test_a_gun_of_ones_own_runs_empty_and_is_reloaded(table):
    gun = {"name": "Derringer", "dp": 1, "damage": 0, "mode": "ranged", "range": 20, "attacks": 3, "shots": 2}
    await table.run(
        table.ada, "character import", file=("kit.json", json.dumps({"name": "Kit", "weapon": gun}).encode())
    )
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.public(table.ada, "join", character="Kit")
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "gm place", who="Kit", initiative=99)
    assert "2 of 2" in text_of(await table.public(table.gm, "encounter begin"))
    assert "2 of 2" in text_of(await table.ada.click(table.prompt, label="Attack"))
    assert "needs reloading" in await table.private(table.ada, "play-card", card="Reload")
    await table.public(table.ada, "attack", target="Bandit")
    await table.public(table.gm, "pass")
    assert "0 of 2" in text_of(table.prompt) and "Reload" in labels(table.prompt)
    assert "0 of 2" in await table.private(table.ada, "status", who="Kit")
    assert "Reload" in labels(await table.ada.click(table.prompt, label="Attack"))
    assert "%" in await table.private(table.ada, "odds", target="Bandit")
    refused = await table.run(table.ada, "attack", target="Bandit")
    await table.ada.click(refused.response, label="Play Reload")
    assert await table.waiting() == ["Bandit"] and "Kit reloads" in text_of(table.prompt)
    assert "2 of 2" in await table.private(table.ada, "status", who="Kit")
    (kit,) = await roster.characters(table.bot.database, table.guild.id, table.ada.id)
    for filename, data in ("a.csv", csv_format.write([kit])), ("a.json", json_format.write([kit])):
        assert read_sheets(core_pack(), filename, data).sheets[0].weapon.shots == 2
    for topic, found in ("ammunition", "Reload"), ("prone", "Prone"), ("disarm", "Disarmed"):
        assert found in await table.private(table.ada, "help", topic=topic)


def standoff(pack):
    encounter = ready_made(pack, "depot", [pack.characters["june"]])
    fight = Fight(pack, replace(encounter, phase="running", round=1, input_round=1), Dice(1))
    boss, june = fight.combatants[0], fight.combatants[-1]
    boss.hand, june.at = (), (boss.at[0] - 3, boss.at[1])
    return fight, boss, june


def played(fight, who, play):
    fight.encounter.turns, fight.events = [Turn(99, who.id)], []
    play(fight, fight.encounter.turns[0])
    return [each.card for each in fight.events if isinstance(each, CardPlayed)]


def test_each_gun_has_its_count_and_unattended_turns_keep_one_loaded():
    pack = overlay(core_pack(), FRONTIER)
    fight, boss, june = standoff(pack)
    full = pack.weapons["revolver"].shots
    boss.fired, boss.kit = {"Revolver": (full - 1,)}, ()
    assert len(BranchFinder(fight, boss, june).of("fan_the_hammer")[0].blows) == 1
    make_attack(fight, boss, june, pack.cards["fan_the_hammer"].attack)
    assert sum(isinstance(each, AttackRolled) for each in fight.events) == 1 and shots.is_empty(fight, boss)
    change_weapon(fight, boss, "revolver")
    assert shots.left(fight, boss) == full and shots.in_spares(fight, boss) == [("revolver", 0)]
    hand_over(fight, june, "take", Transfer(other=boss.id, thing="weapon:revolver", count=1))
    assert shots.in_spares(fight, boss) == [] and shots.in_spares(fight, june) == [("revolver", 0)]
    assert "revolver" in weapon_choices(fight, june)
    change_weapon(fight, june, "revolver")
    assert shots.is_empty(fight, june) and shots.in_spares(fight, june) == [("revolver", full)]
    hand_over(fight, june, "hand_over", Transfer(other=boss.id, thing="weapon:revolver", count=1))
    assert shots.in_spares(fight, boss) == [("revolver", 0)] and shots.in_spares(fight, june) == [("revolver", full)]

    fight, boss, june = standoff(pack)
    boss.fired = {"Revolver": (full, full)}
    assert played(fight, boss, orders.play_unattended) == ["reload"]
    june.owner = 1
    for standing in (), (Order(card=ATTACK, target="nearest"),):
        june.fired, june.standing_orders = {"Revolver": (full,)}, standing
        assert played(fight, june, orders.play_at_deadline) == ["reload"]
    boss.fired = {"Revolver": (full,)}
    assert played(fight, boss, orders.play_unattended)[0] == "change_weapon"

    fight, boss, june = standoff(overlay(pack, b'format = 3\nclear = ["cards.reload"]'))
    boss.fired = {"Revolver": (full,)}
    assert not shots.is_empty(fight, boss)


def test_an_empty_weapon_gets_no_free_attack():
    pack = overlay(core_pack(), FRONTIER + b"\n[weapons.prod]\ndp = 50\ndamage = 1\nshots = 1\n")
    fight, boss, june = standoff(pack)
    boss.sheet, june.at = (
        boss.sheet.model_copy(update={"weapon": "prod", "stats": {"agl": 99}}),
        (boss.at[0] - 1, boss.at[1]),
    )
    june.sheet = june.sheet.model_copy(update={"stats": {"agl": 1}})
    fight.forget(boss, body=True)
    assert free_attackers(fight, june, None) == [boss]
    boss.fired = {"Prod": (1,)}
    assert free_attackers(fight, june, None) == []

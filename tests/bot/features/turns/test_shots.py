"""Guns at the table, under the rules of examples/frontier.toml."""

import json
from dataclasses import replace

from rules.combat import shots
from rules.combat.attacks import make_attack
from rules.combat.fight import Fight
from rules.combat.gear import change_weapon
from rules.content.core import core_pack
from rules.flow import orders
from rules.model.commands import ATTACK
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
    shots.hand_on(fight, boss, june, pack.weapons["revolver"])
    assert (boss.fired, june.fired) == ({"Revolver": (0,)}, {"Revolver": (0, full)})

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

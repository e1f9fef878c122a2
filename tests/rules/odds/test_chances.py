import pytest

from rules.model.commands import Play
from rules.odds.attacks import Matchup
from rules.odds.branches import chance_of
from rules.resolver import resolve
from rules.util.dice import Dice
from tests.support.scenes import duel, fighter, reserve, weapon


@pytest.mark.parametrize(
    ("card", "chance"), [("push", 0.69), ("parley", 0.49), ("flash_powder", 0.71), ("attack", None)]
)
def test_the_chance_of_a_check(card, chance):
    table = duel({"stats": {"str": 70}})
    assert chance_of(table.scene, table["Ada"], card, table["Bo"]) == pytest.approx(chance)


def test_the_odds_are_against_a_protector():
    table = duel(None, None, fighter("Di", "Party", (5, 6))).play("Ada", "defend_ally", "Di")
    matchup = Matchup(table.scene, table["Bo"], table["Di"])
    assert (matchup.struck_by("attack").name, matchup.odds("attack").hit) == ("Ada", pytest.approx(0.19))


@pytest.mark.parametrize(("fate", "subdue"), [(1, False), (0, True)])
def test_the_odds_agree_with_the_resolver(fate, subdue):
    ada = {"weapon": weapon(speed=2, damage=3), "stats": {"mws": 90}}
    table = duel(ada, {"npc": True, "fate": fate}, reserve(), npcs="manual").given("Bo", pain=6)
    odds = Matchup(table.scene, table["Ada"], table["Bo"]).odds("attack", subdue=subdue)
    play = Play(actor=0, card="attack", target=1, subdue=subdue)
    ends = [resolve(table.pack, table.encounter, play, Dice(seed))[0].combatants[1] for seed in range(800)]
    injured = sum(any(wound.severity != "minor" for wound in bo.wounds) for bo in ends)
    assert (injured / 800, sum(bo.status == "down" for bo in ends) / 800) == pytest.approx(odds[1:], abs=0.045)

"""Tactics mind the ground."""

import pytest

from rules.ai.tactics import choose
from rules.combat.choosing.legality import legal
from rules.model.commands import Play, Redraw
from rules.tools.simulation import simulate
from rules.util.grid import distance
from tests.support.scenes import duel, fighter

SWORD = {"weapon": "arming_sword", "stats": {"mws": 85}}
BOW = {"weapon": "shortbow", "stats": {"rws": 85}}
FIRE_MAGE = {"caster": "arcane", "spells": ["kindle"], "weapon": None, "stats": {"mnd": 85}}


def on(table, **terrain):
    return table.do(Redraw(terrain=terrain))


def choice(table):
    return choose(table.scene, table["Ada"]).play


@pytest.mark.parametrize("kind", ["fire", "water", "dark"])
def test_they_step_out_of_bad_ground_and_stay_in_reach(kind):
    play = choice(on(duel(SWORD), **{kind: "F5:F7 G5"}))
    assert (play.card, play.to) == ("move", (6, 6))


def test_they_come_at_a_foe_from_the_light():
    table = on(duel(SWORD, {"at": (8, 5)}), dark="H5:H6")
    assert choose(table.scene, table["Ada"]).ends_on == (7, 6)


def test_a_shooter_takes_cover_only_from_another():
    assert choice(on(duel(BOW, {**BOW, "at": (12, 5)}), cover="E4")).to == (4, 3)
    assert choice(on(duel(BOW, {"at": (12, 5)}), cover="E4")).card == "attack"


def test_a_foe_is_pushed_at_a_pit_but_not_alongside_it():
    strong, clumsy = {"weapon": "arming_sword", "stats": {"mws": 70, "str": 75}}, {"stats": {"agl": 30}}
    assert choice(on(duel(strong, clumsy), pit="H6")).card == "push"
    assert choice(on(duel(strong, clumsy), pit="G7")).card == "attack"


def test_fire_is_laid_under_a_crowd_of_foes_but_not_of_friends():
    def crowd(side):
        others = [fighter(f"Cy {y}", side, (12, y)) for y in (4, 5, 6)]
        return duel(FIRE_MAGE, {"at": (11, 5)}, *others)

    assert choice(crowd("Foes")).card == "kindle"
    assert choice(crowd("Party")).card != "kindle"


@pytest.mark.parametrize("tactics", ["brute", "habit"])
@pytest.mark.parametrize(("kind", "speed"), [("fire", 5), ("fire", 1), ("water", 1)])
def test_nobody_stalls_behind_what_can_be_crossed(kind, speed, tactics):
    sheet = {**SWORD, "speed": speed, "tactics": tactics, "armour": "plate"}
    table = on(duel(sheet, {**sheet, "at": (11, 5)}), **{kind: "H1:J20"})
    assert simulate(table.pack, table.encounter, 1, seed=1).attacks


def test_smoke_is_thrown_over_a_knot_of_archers_but_not_of_swordsmen():
    def knot(arms):
        others = [fighter(f"Cy {y}", "Foes", (10, y), **arms) for y in (4, 5, 6)]
        return duel({**SWORD, "kit": ["smoke_pot"]}, None, *others)

    assert choice(knot(BOW)).card == "smoke_pot"
    assert choice(knot(SWORD)).card == "attack"


def test_oil_is_thrown_at_a_foe_on_bare_ground_by_someone_with_no_better_blow():
    table = duel({"kit": ["lamp_oil"], "weapon": None, "stats": {"mws": 10, "agl": 80, "str": 10, "cha": 10}})
    assert choice(table).card == "lamp_oil"
    assert choice(on(table, rough="G6")).card != "lamp_oil"


def test_nobody_chooses_a_square_that_a_fire_is_about_to_take():
    def is_clear_of_it(table, play):
        return min(distance(legal(table.scene, play).ends_on, at) for at in table.scene.laid["wildfire"]) > 1

    for tactics, foe_at, fire in ("brute", (6, 5), "E6"), ("brute", (18, 5), "L4:L8"), ("habit", (18, 5), "L4:L8"):
        table = on(duel({**SWORD, "tactics": tactics}, {"at": foe_at}), wildfire=fire)
        assert is_clear_of_it(table, choice(table))
    table = on(duel(SWORD, {"at": (18, 5)}), wildfire="J1:J20")
    assert is_clear_of_it(table, Play(actor=0, card="move", target=1))
    assert is_clear_of_it(on(duel(SWORD, {"at": (9, 5)}), wildfire="H5"), Play(actor=0, card="attack", target=1))
    assert simulate(table.pack, table.encounter, 1, seed=1).attacks

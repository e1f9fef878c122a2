"""The odds on terrain and against objects, by the rules' numbers and against the resolver."""

import pytest

from rules.model.commands import Add, Play, Redraw
from rules.odds.attacks import Matchup
from rules.odds.branches import chance_of
from rules.resolver import resolve
from rules.util.dice import Dice
from tests.support.scenes import duel, reserve, weapon

TRIALS = 500


def on(terrain, ada=None, bo=None, *others):
    """Ada is at F6 and Bo at G6, unless they are placed. His turn does not come next."""
    return duel(
        ada, bo, reserve("Party"), reserve(name="Di").model_copy(update={"at": (0, 19)}), *others, order="sides"
    ).do(Redraw(terrain=terrain))


def odds(table, card="attack", target="Bo"):
    return Matchup(table.scene, table["Ada"], table[target]).odds(card)


def sampled(table, card, target="Bo"):
    """How often the play injures them, and how often it puts them out."""
    dice, who, play = Dice(3), table[target], Play(actor=0, card=card, target=table[target].id)
    ends = [resolve(table.pack, table.encounter, play, dice)[0].combatants[who.id] for _ in range(TRIALS)]
    injured = sum(any(wound.severity != "minor" for wound in end.wounds[len(who.wounds) :]) for end in ends)
    return pytest.approx((injured / TRIALS, sum(not end.standing for end in ends) / TRIALS), abs=0.055)


@pytest.mark.parametrize("card", ["attack", "charge"])
@pytest.mark.parametrize(
    ("terrain", "change"),
    [({"water": "H5:J5 H6 J6 H7:J7"}, -10), ({"dark": "H5:J7"}, -20), ({"dark": "F6"}, 0), ({"water": "I6"}, 10)],
)
def test_the_ground_that_counts_is_where_the_way_in_ends(card, terrain, change):
    table = on(terrain, None, {"at": (8, 5)}).given("Ada", hand=["charge"])
    hit = odds(table, card).hit
    assert hit == pytest.approx(0.49 + change / 100)
    play = Play(actor=0, card=card, target=1)
    rolled = next(e for e in resolve(table.pack, table.encounter, play, Dice(1))[1] if e.kind == "attack_rolled")
    assert hit == pytest.approx((rolled.needed - 1) / 100)


def test_cover_guards_against_shots_alone():
    archer = {"weapon": weapon(mode="ranged", range=8)}
    assert [odds(on({"cover": "G6"}, ada)).hit for ada in (archer, None)] == pytest.approx([0.34, 0.49])


def test_a_caster_who_wades_into_range_casts_worse():
    mage = {"caster": "arcane", "spells": ["kindle"]}
    dry, wet = (on({"water": squares}, mage, {"at": (14, 5), "stats": {"agl": 20}}) for squares in ("A1", "G1:T20"))
    before, after = (chance_of(each.scene, each["Ada"], "kindle", each["Bo"]) for each in (dry, wet))
    assert after == pytest.approx(before - 0.1)


def test_a_push_at_a_pit_drops_whoever_loses_the_contest_and_then_their_footing():
    table = on({"pit": "H6"}, {"stats": {"str": 70}})
    assert odds(table, "push") == pytest.approx((0, 0, 0.69 * 0.51))
    assert odds(table, "push")[1:] == sampled(table, "push")
    assert odds(on({"pit": "H7"}), "push") is None


def test_a_shove_through_fire_burns_on_each_square():
    table = on({"fire": "H6:I6"}, {"stats": {"str": 80}}).given("Ada", hand=["shove"]).given("Bo", pain=6)
    assert odds(table, "shove").injure == pytest.approx(0.89 * (1 - 0.51**2))
    assert odds(table, "shove")[1:] == sampled(table, "shove")


def test_an_object_is_destroyed_by_its_last_injury():
    table = on({}, {"weapon": weapon(speed=2), "stats": {"mws": 90}})
    table.do(Add(sheet=table.pack.creatures["idol"], side="Foes", npc=True, at=(4, 5)))
    assert odds(table, target="Idol").drop == 0  # two damage rolls cannot make three injuries
    table.given("Idol", ("frame", "side", "inhibited"))
    assert odds(table, target="Idol").drop == pytest.approx(0.89 * 0.59**2)
    assert odds(table, target="Idol")[1:] == sampled(table, "attack", "Idol")

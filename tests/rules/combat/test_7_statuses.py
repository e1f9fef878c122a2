"""The eleven statuses."""

import pytest

from rules.model.marks import Applied
from tests.support.scenes import FLESH, HIT, MISS, TORSO, duel, fighter, weapon

PASS, FAIL = HIT, MISS


def under(status, ada=None, bo=None, *others, ticks=None):
    """Bo has put a status on Ada."""
    table = duel(ada, bo, *others)
    table["Ada"].applied += (Applied(status, ticks, table["Bo"].id),)
    return table


@pytest.mark.parametrize(
    ("status", "needed", "dp"),
    [("blinded", 30, 60), ("fatigue", 40, 60), ("fright", 40, 54), ("inspiration", 60, 60), ("stun", 30, 42)],
)
def test_attacking_under_a_status(status, needed, dp):
    table = under(status).attack(HIT, TORSO, 99, 1)
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (needed, dp)


@pytest.mark.parametrize(
    ("status", "guard", "dodge"), [("blinded", 12, 20), ("deafened", 18, 0), ("paralysis", 0, 40), ("stun", 6, 30)]
)
def test_being_attacked_under_a_status(status, guard, dodge):
    blow = duel(None, {"weapon": weapon(guard=20)}).given("Bo", condition=status).attack(MISS, TORSO)
    assert blow.one("attack_rolled").needed == 50 - guard + dodge


def test_incapacitation_that_is_put_on_takes_its_bearer_down():
    table = duel().given("Bo", condition="incapacitated").attack(HIT, TORSO, FLESH, 1)
    assert (table["Bo"].downfall, table.encounter.winner) == ("incapacitated", "Party")


def test_the_charmed_cannot_attack_or_cast_at_the_charmer_but_can_at_others():
    table = under("charmed", {"caster": "arcane", "spells": ["firebolt"]}, None, fighter("Cy", "Foes", (5, 6)))
    assert table.refused("Ada", "attack", "Bo").kind == table.refused("Ada", "firebolt", "Bo").kind == "blocked"
    assert table.play("Ada", "attack", "Cy", [MISS, TORSO]).one("attack_rolled").other == table["Cy"].id


def test_only_a_wound_from_the_charmer_breaks_a_charm():
    table = under("charmed", None, None, fighter("Cy", "Foes", (5, 6))).passes()
    table.play("Bo", "attack", "Ada", [MISS, TORSO]).play("Cy", "attack", "Ada", [HIT, TORSO, FLESH, 1])
    assert table.facts("Ada", "conditions") == ["charmed"]
    assert table.passes().play("Bo", "attack", "Ada", [HIT, TORSO, FLESH, 1]).facts("Ada", "conditions") == []


def test_the_charmed_make_no_free_attack_on_the_charmer():
    table = under("charmed", {"stats": {"agl": 100}}).passes().play("Bo", "move", to=(9, 5))
    assert not table.all("attack_rolled")


def test_fatigue_hinders_every_check_and_forbids_sprinting():
    table = under("fatigue")
    assert table.refused("Ada", "sprint", to=(5, 6)).kind == table.refused("Ada", "flee").kind == "blocked"
    assert table.play("Ada", "act", stat="per", dice=[PASS]).one("check_rolled").target == 40


def test_the_frightened_can_go_anywhere_but_closer():
    table = under("fright", None, {"at": (9, 5)})
    assert table.refused("Ada", "move", to=(6, 5)).kind == table.refused("Ada", "attack", "Bo").kind == "blocked"
    assert table.play("Ada", "move", to=(5, 7)).play("Ada", "move", to=(2, 7))["Ada"].at == (2, 7)


def test_inspiration_helps_one_check():
    table = under("inspiration")
    assert table.play("Ada", "act", stat="str", dice=[FAIL]).one("check_rolled").target == 60
    assert table.passes().play("Ada", "act", stat="str", dice=[FAIL]).one("check_rolled").target == 50


def test_inspiration_helps_only_the_first_of_two_to_hit_rolls():
    table = under("inspiration", {"weapon": weapon(attacks=2)}).attack(MISS, TORSO, MISS, TORSO)
    assert [blow.needed for blow in table.all("attack_rolled")] == [60, 50]


def test_four_ticks_of_paralysis_cost_two_turns():
    table = duel()
    table["Bo"].applied += (Applied("paralysis", 4),)
    assert [table.passes().up for _ in range(3)] == [["Ada"], ["Ada"], ["Bo"]]


@pytest.mark.parametrize(("roll", "harm"), [(49, 0), (50, 0.5)])
def test_poison_calls_for_a_tgh_check_as_each_turn_ends(roll, harm):
    table = under("poison").attack(MISS, TORSO, roll)
    assert (table.one("attack_rolled").needed, *table.facts("Ada", "pain", "trauma")) == (45, harm, harm)


@pytest.mark.parametrize(("statuses", "actions"), [(["rush"], 3), (["stun"], 1), (["rush", "stun"], 1)])
def test_rush_gives_an_action_and_stun_overrides_it(statuses, actions):
    table = duel(None, {"at": (19, 19)})
    for status in statuses:
        table.given("Ada", condition=status)
    for step in range(actions):
        assert table.up == ["Ada"]
        table.play("Ada", "move", to=(4 - step, 5))
    assert table.up == ["Bo"]

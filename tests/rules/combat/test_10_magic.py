"""Casting, strain and the dodge."""

import pytest

from tests.support.scenes import FLESH, HIT, INJURY, MISS, TORSO, duel, fighter, house_pack, rule

PASS, FAIL = HIT, MISS
HARM = {"do": "damage", "dp": 60, "damage": 0}
FOE = {"target": "enemy", "range": 6, "difficulty": -10, "strain": 1}
PACK = house_pack(
    spells={
        "bolt": {**FOE, "rules": [rule("on_play", {**HARM, "speed": 2})]},
        "blast": {**FOE, "rules": [rule("on_play", {**HARM, "who": "around_target"})]},
    }
)


def casting(bo=None, *others, caster="arcane", **options):
    ada = {"caster": caster, "spells": ["bolt", "blast", "quicken"], "stats": {"mnd": 70, "cha": 60, "per": 80}}
    return duel(ada, {"at": (9, 5), **(bo or {})}, *others, pack=PACK, **options)


@pytest.mark.parametrize(
    ("caster", "stat", "target"), [("arcane", "mnd", 60), ("divine", "cha", 50), ("primal", "per", 70)]
)
def test_the_caster_type_names_the_stat_and_a_failure_still_strains(caster, stat, target):
    table = casting(caster=caster).play("Ada", "bolt", "Bo", [target])
    check = table.one("check_rolled")
    assert (check.stat, check.target, table.facts("Ada", "trauma"), table.up) == (stat, target, 1, ["Bo"])


@pytest.mark.parametrize(("caster", "target"), [("arcane", 45), ("divine", 35), ("primal", 55)])
def test_hit_modifiers_and_a_head_injury_hinder_every_caster_once(caster, target):
    table = casting(caster=caster).given("Ada", ("head", "neck", "inhibited"), trauma=3)
    assert table.play("Ada", "bolt", "Bo", [FAIL]).one("check_rolled").target == target


def test_a_target_dodges_with_agl_less_twenty():
    table = casting().play("Ada", "bolt", "Bo", [PASS, 29])
    assert (table["Bo"].wounds, table.facts("Ada", "trauma")) == ((), 1)


def test_a_spell_that_is_not_dodged_makes_its_damage_rolls_on_a_rolled_location():
    table = casting().play("Ada", "bolt", "Bo", [PASS, 30, TORSO, INJURY, 1, FLESH, 1])
    assert table.facts("Bo", "injuries", "flesh_wounds") == ({"torso": 1}, {"torso": 1})


def test_dodge_modifiers_count():
    table = casting().given("Bo", trauma=5).play("Ada", "bolt", "Bo", [PASS, PASS])
    assert table.all("check_rolled")[1].target == 15


@pytest.mark.parametrize(("agl", "dodge"), [(20, []), (21, [FAIL])])
def test_only_agl_above_twenty_dodges(agl, dodge):
    table = casting({"stats": {"agl": agl}}).play("Ada", "bolt", "Bo", [PASS, *dodge, TORSO, FLESH, 1, FLESH, 1])
    assert len(table.all("check_rolled")) == 1 + len(dodge)


def test_the_willing_do_not_dodge():
    table = casting(None, fighter("Cy", "Party", (5, 7))).play("Ada", "quicken", "Cy", [PASS])
    assert table.facts("Cy", "conditions") == ["rush"]


def test_each_one_in_a_blast_dodges_alone():
    table = casting(None, fighter("Cy", "Foes", (9, 6))).play("Ada", "blast", "Bo", [PASS, PASS, FAIL, TORSO, FLESH, 1])
    assert (len(table["Bo"].wounds), len(table["Cy"].wounds)) == (0, 1)


def test_a_spell_must_be_known_in_range_and_not_blocked_by_a_dud():
    assert casting().refused("Ada", "firebolt", "Bo").kind == "unknown"
    assert casting({"at": (17, 5)}).refused("Ada", "bolt", "Bo").kind == "out_of_reach"
    assert casting().given("Ada", hand=["retch"]).refused("Ada", "bolt", "Bo").kind == "blocked"


def test_strain_can_drop_the_caster():
    assert casting().given("Ada", trauma=8.5).play("Ada", "bolt", "Bo", [FAIL])["Ada"].downfall == "incapacitated"

import pytest

from rules.model.commands import Configure, SetState
from tests.support.scenes import CRITICAL, HEAD, HIT, MISS, RIGHT_ARM, TORSO, duel, fighter, reserve

PASS = 1


def with_friend(**sheet):
    return duel(None, None, fighter("Di", "Party", (5, 6), **sheet))


def not_lethal(table):
    return table.do(Configure(settings=table.encounter.settings.model_copy(update={"lethal": False})))


def knock_out(table, name):
    return table.do(SetState(who=table[name].id, state="knocked_out"))


@pytest.mark.parametrize(("patient", "needed"), [("Di", 70), ("Ada", 50)])
def test_first_aid_stops_bleeding_and_is_harder_on_oneself(patient, needed):
    table = with_friend().given(patient, ("right_arm", "hand", "inhibited", None, 2))
    table.play("Ada", "first_aid", patient, [needed - 1])
    assert (table.one("check_rolled").target, table.facts(patient, "bleeding"), table.up) == (needed, 0, ["Bo"])


def test_a_patient_is_roused_once_with_pain_at_seventy_percent():
    table = knock_out(with_friend(), "Di").given("Di", pain=9, trauma=2)
    table.play("Ada", "first_aid", "Di", [PASS])
    assert table.facts("Di", "status", "pain", "trauma") == ("standing", 7, 2)
    assert not table.all("card_dealt")
    knock_out(table, "Di").passes(2).refused("Ada", "first_aid", "Di")


def test_a_patient_whose_square_is_taken_stands_next_to_it():
    table = knock_out(with_friend(), "Di")
    table["Bo"].at = (5, 6)
    table.play("Ada", "first_aid", "Di", [PASS])
    assert table["Di"].at in [(4, 6), (6, 6), (5, 7)]


def test_nobody_is_roused_with_no_blood_left():
    knock_out(not_lethal(with_friend()), "Di").given("Di", blood=0).refused("Ada", "first_aid", "Di")


def test_a_defender_takes_attacks_only_while_adjacent():
    for at, struck in (((5, 5), "Ada"), ((5, 3), "Di")):
        table = with_friend().play("Ada", "defend_ally", "Di")
        table["Ada"].at = at
        blow = table.play("Bo", "attack", "Di", [MISS, TORSO]).one("attack_rolled")
        assert (blow.other, blow.guard) == (table[struck].id, 30 if struck == "Ada" else 0)


def test_a_defender_who_is_down_protects_nobody():
    table = knock_out(with_friend().play("Ada", "defend_ally", "Di"), "Ada")
    assert table.play("Bo", "attack", "Di", [MISS, TORSO]).one("attack_rolled").other == table["Di"].id


def test_an_item_is_used_up():
    table = duel({"kit": ["poppy_milk"]}).given("Ada", pain=6).play("Ada", "poppy_milk")
    assert table.facts("Ada", "pain") == 1
    table.refused("Ada", "poppy_milk")


def test_a_push_is_a_contest_of_strength():
    table = duel({"stats": {"str": 70}}, {"stats": {"str": 40}}).play("Ada", "push", "Bo", [79])
    assert (table.one("check_rolled").target, table["Bo"].at, table.up) == (80, (7, 5), ["Bo"])


@pytest.mark.parametrize(
    "release",
    [
        lambda table: table.play("Bo", "grapple", "Ada", [PASS]),
        lambda table: table.passes().play("Ada", "move", to=(6, 4)),
        lambda table: table.passes().attack(MISS, TORSO),
        lambda table: table.play("Bo", "attack", "Ada", [HIT, RIGHT_ARM, 59, 1]),
        lambda table: knock_out(table, "Ada"),
    ],
    ids=["breaks free", "holder moves", "holder attacks", "holder injured", "holder down"],
)
def test_a_hold_ends(release):
    table = duel(None, None, reserve("Party")).play("Ada", "grapple", "Bo", [PASS])
    table.encounter.queue = (table["Ada"].id,)
    assert "Held" in table.refused("Bo", "move", to=(7, 5)).reason
    assert "held" not in release(table).facts("Bo", "conditions")


def test_parley_costs_three_morale():
    table = duel(None, {"npc": True}, npcs="manual")
    before = table.facts("Bo", "morale")
    assert table.play("Ada", "parley", "Bo", [PASS]).facts("Bo", "morale") == before - 3


def test_a_subduing_blow_knocks_out_where_it_would_kill():
    table = duel(None, None, reserve()).attack(HIT, HEAD, CRITICAL, 1, subdue=True)
    assert (table.one("attack_rolled").needed, table["Bo"].downfall) == (40, "knocked_out")
    assert table.facts("Bo", "critical", "bleeding") == ([], 0)


def test_a_fight_that_is_not_lethal_subdues_at_no_penalty():
    table = not_lethal(duel()).attack(HIT, RIGHT_ARM, CRITICAL, 1)
    assert (table.one("attack_rolled").needed, *table.facts("Bo", "critical", "bleeding")) == (50, [], 0)

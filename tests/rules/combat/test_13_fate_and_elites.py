import pytest

from rules.model.commands import GiveWound, SetCondition, SetState, Skip
from tests.support.scenes import CRITICAL, FLESH, HIT, INJURY, RIGHT_ARM, TORSO, Table, duel, fighter, reserve, weapon


def fated(ada=None):
    return duel(ada, {"npc": True, "fate": 1}, reserve(), npcs="manual")


def with_elite(**options):
    elite = fighter("Bo", "Foes", (6, 5), npc=True).model_copy(update={"elite": 4})
    return Table(fighter("Ada", "Party", (5, 5)), elite, npcs="manual", **options)


def test_fate_takes_a_critical_wound_and_the_rest_of_its_hit():
    table = fated({"weapon": weapon(speed=3)}).attack(HIT, TORSO, CRITICAL, 1)
    assert (table["Bo"].fate, table["Bo"].wounds) == (0, ())


@pytest.mark.parametrize(("pain", "left"), [(0, 1), (9.9, 0)])
def test_fate_takes_a_plain_injury_only_if_it_would_collapse_them(pain, left):
    table = fated().given("Bo", pain=pain).attack(HIT, RIGHT_ARM, INJURY, 1)
    assert (table["Bo"].fate, len(table["Bo"].wounds), table["Bo"].status) == (left, left, "standing")


def test_fate_is_no_help_against_a_fourth_flesh_wound():
    table = fated().given("Bo", *[("right_arm", "hand", "minor")] * 3, pain=9.9).attack(HIT, RIGHT_ARM, FLESH, 1)
    assert (table["Bo"].fate, table["Bo"].status) == (1, "down")


def test_fate_is_no_help_against_the_gm():
    table = fated().do(GiveWound(who=1, location="left_leg", part="thigh", severity="broken"))
    assert table.facts("Bo", "fate", "critical") == (1, ["left_leg"])


@pytest.mark.parametrize("order", ["strict", "blocks", "sides"])
def test_an_elite_of_rank_four_has_three_turns_running_and_three_fate(order):
    table = with_elite(order=order)
    assert [table.passes().up for _ in range(4)] == [["Bo"], ["Bo"], ["Bo"], ["Ada"]]
    assert table["Bo"].fate == 3


def test_an_elite_has_one_turn_in_an_ambush():
    assert with_elite(ambush="Foes").passes().up == ["Ada"]


def test_skipping_an_elite_costs_it_one_turn():
    assert with_elite().passes().do(Skip()).passes().up == ["Bo"]


def test_an_elite_takes_its_share_of_pain():
    blow = HIT, RIGHT_ARM, INJURY, 1
    whole = duel().attack(*blow).one("wound_taken").pain
    assert with_elite().attack(*blow).one("wound_taken").pain == pytest.approx(whole / 3, abs=1e-3)


def test_an_elite_bleeds_at_the_end_of_each_turn():
    table = with_elite().given("Bo", ("right_arm", "hand", "inhibited", None, 2))
    blood = table.facts("Bo", "blood")
    assert table.passes(4).facts("Bo", "blood") == blood - 3 * 2


def test_an_elites_adrenaline_runs_down_once_a_round():
    def ticks_left(table, turns):
        table.do(SetCondition(who=1, condition="adrenaline_surge", ticks=8))
        return table.passes(turns)["Bo"].applied[0].ticks

    assert ticks_left(with_elite(), 4) == ticks_left(duel(), 2) < 8


def test_an_elite_who_is_down_has_one_turn():
    table = with_elite().do(reserve())
    table.do(SetState(who=1, state="knocked_out")).passes()
    assert [event.who for event in table.all("turn_began")].count(1) == 1


def test_an_elite_who_enters_late_has_all_its_turns():
    table = duel().do(reserve().model_copy(update={"elite": 3}))
    while table.up != ["Cy"]:
        table.passes()
    assert [table.passes().up == ["Cy"] for _ in range(2)] == [True, False]

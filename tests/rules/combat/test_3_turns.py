"""Rounds, turns, actions and the end of the fight."""

import pytest

from rules.model.commands import Begin, End, Pause, Resume
from rules.util.refusal import Refusal
from tests.support.scenes import CRITICAL, FLESH, HIT, MISS, TORSO, Table, duel, fighter, house_pack, reserve, rule

CUT = ("torso", "chest", "inhibited", "deep_wound")
MORTAL = [HIT, TORSO, CRITICAL, 1]


def line(sides, **options):
    """A, B, C and so on: P is a player of the party, F a person among the foes, and n an NPC of the party."""
    return Table(
        *(
            fighter("ABCDE"[i], "Foes" if side == "F" else "Party", (i * 4, 0), npc=side == "n")
            for i, side in enumerate(sides)
        ),
        **options,
    )


@pytest.mark.parametrize(("agility", "count"), [(9, 0), (10, 1), (59, 5), (100, 10)])
def test_initiative_is_a_d10_for_each_ten_of_agility_rolled_once(agility, count):
    table = duel({"stats": {"agl": agility}}, initiative=True)
    rolls = table.all("initiative_rolled")[0].rolls
    assert len(rolls) == count and set(rolls) <= set(range(1, 11))
    assert table.passes(4)["Ada"].initiative == sum(rolls)


@pytest.mark.parametrize(
    ("ada_roll", "ada_pain", "bo_agility", "first"),
    [
        (21, 0, 90, "Ada"),
        (19, 0, 10, "Bo"),
        (20, 0, 51, "Bo"),
        (20, 0, 50, "Ada"),
        (24, 3, 50, "Bo"),
        (25, 6, 50, "Ada"),
    ],
)
def test_the_order_is_sorted_anew_each_round(ada_roll, ada_pain, bo_agility, first):
    table = duel(None, {"stats": {"agl": bo_agility}}, initiative=True).given("Ada", pain=ada_pain)
    table["Ada"].initiative, table["Bo"].initiative = ada_roll, 20
    assert table.passes(2).up == [first]


def test_ambushers_each_take_a_turn_in_any_order_before_round_1():
    table = line("FPFP", ambush="party")
    assert (table.encounter.round, table.up) == (0, ["B", "D"])
    table.play("D", "pass").play("B", "pass")
    assert (table.encounter.round, table.up) == (1, ["A"])


@pytest.mark.parametrize(
    ("order", "sides", "up"),
    [("strict", "PPF", "A"), ("blocks", "PPFP", "AB"), ("blocks", "PnPF", "A"), ("sides", "PFP", "AC")],
)
def test_whose_turns_open_together(order, sides, up):
    assert line(sides, order=order).up == list(up)


def test_actions_in_a_block_interleave_and_each_turn_ends_by_itself():
    table = line("PPF", order="blocks").given("A", CUT).given("B", CUT)
    table.play("B", "move", to=(4, 1)).play("A", "move", to=(0, 1)).play("B", "pass")
    assert (table.up, table.facts("A", "blood"), table.facts("B", "blood")) == (["A"], 50, 47)
    assert table.refused("B", "pass").kind == "out_of_turn"
    assert table.passes().up == ["C"]


@pytest.mark.parametrize("agility", [1, 100])
def test_everybody_acts_once_in_the_round_that_someone_joins(agility):
    table = line("PFP", initiative=True)
    acted = table.up
    table.passes().do(fighter("Late", "Foes", (9, 9), stats={"agl": agility}))
    while table.encounter.round == 1:
        acted += table.up
        table.passes()
    assert sorted(acted) == ["A", "B", "C", "Late"]


def test_when_the_last_in_the_order_dies_in_their_turn_the_next_round_begins():
    table = line("PFP").given("C", CUT, blood=3).passes(3)
    assert (table["C"].status, table.encounter.round, table.up) == ("dead", 2, ["A"])


@pytest.mark.parametrize(
    ("plays", "up"),
    [
        (["move"], "Ada"),
        (["brace"], "Ada"),
        (["move", "brace"], "Bo"),
        (["sprint"], "Bo"),
        (["defend"], "Bo"),
        (["pass"], "Bo"),
    ],
)
def test_two_actions_and_only_moves_and_quick_cards_leave_the_turn_open(plays, up):
    table = duel().given("Ada", hand=["brace"])
    for card in plays:
        table.play("Ada", card, to=(5, 6))
    assert table.up == [up]


def test_defend_counts_against_one_roll():
    table = duel(None, {"weapon": {"dp": 60, "damage": 0, "attacks": 2}}).play("Ada", "defend")
    table.play("Bo", "attack", "Ada", [MISS, TORSO] * 2)
    assert [roll.guard for roll in table.all("attack_rolled")] == [10, 0]


def test_defend_lapses_at_the_defenders_next_turn():
    table = duel().play("Ada", "defend").passes(2)
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").guard == 0


@pytest.mark.parametrize(("roll", "up", "blood"), [(44, "Bo", 50), (45, "Ada", 47)])
def test_the_agonized_check_toughness_or_lose_the_turn_and_still_bleed(roll, up, blood):
    table = duel().given("Bo", CUT, pain=8.5).passes(dice=[roll])
    assert (table.up, table.facts("Bo", "blood")) == ([up], blood)


@pytest.mark.parametrize(("nerve", "status"), [("surrenders", "surrendered"), ("flees", "fled")])
def test_broken_morale_gives_up_at_the_start_of_the_turn(nerve, status):
    table = duel(None, {"npc": True, "nerve": nerve}).given("Bo", morale=0).passes()
    assert (table["Bo"].status, table.encounter.winner) == (status, "Party")


def test_the_order_of_the_end_of_a_turn():
    def says(name):
        return {"rules": [rule("end_of_turn", {"do": "emit", "name": name})]}

    table = duel(pack=house_pack(cards={"omen": says("card")}, conditions={"venom": says("poison")}))
    table.given("Ada", CUT, hand=["omen"], condition="venom").passes()
    told = [getattr(event, "name", event.kind) for event in table.events[1:6]]
    assert told == ["card", "cards_discarded", "cards_drawn", "bled", "poison"]


@pytest.mark.parametrize(("who", "name", "passes"), [("owner", "Ada", 4), ("target", "Bo", 3)])
def test_four_ticks_last_two_of_the_bearers_turns_not_counting_the_one_they_cast_it_in(who, name, passes):
    effect = {"do": "add_condition", "condition": "deafened", "ticks": 4, "who": who}
    pack = house_pack(cards={"bell": {"target": "enemy", "rules": [rule("on_play", effect)]}})
    table = duel(pack=pack).given("Ada", hand=["bell"]).play("Ada", "bell", "Bo")
    assert table.passes(passes - 1).facts(name, "conditions") == ["deafened"]
    assert table.passes().facts(name, "conditions") == []


def test_a_turn_with_nothing_to_do_resolves_by_itself():
    table = duel(pack=house_pack(conditions={"frozen": {"max_actions": 0}})).given("Bo", condition="frozen").passes()
    assert (table.one("turn_lost").cause, table.up) == ("frozen", ["Ada"])


def test_the_fight_is_decided_at_once_and_bleeding_stops():
    table = duel().given("Ada", CUT).attack(*MORTAL)
    assert (table.encounter.winner, table.up, table.facts("Ada", "blood", "bleeding")) == ("Party", [], (50, 0))
    assert "over" in table.refused("Ada", "pass").reason


def test_with_nobody_standing_it_is_a_draw():
    blast = {"do": "change_resource", "resource": "trauma", "amount": 10}
    pack = house_pack(cards={"bomb": {"target": "enemy", "rules": [rule("on_play", blast | {"who": "target"}, blast)]}})
    ended = duel(pack=pack).given("Ada", hand=["bomb"]).play("Ada", "bomb", "Bo").one("ended")
    assert (ended.winner, ended.by_gm) == (None, False)


@pytest.mark.parametrize(
    ("rolls", "status", "downfall"),
    [([49], "down", "stabilised"), ([50, 44, 49], "down", "stabilised"), ([50, 45], "dead", None)],
)
def test_the_winners_tend_their_dying_one_try_a_turn(rolls, status, downfall):
    # Bo's second turn of grace passes. Then come Cy's try, Bo's TGH check, and Cy's next try.
    table = Table(fighter("Cy", "Foes", (5, 6)), fighter("Ada", "Party", (5, 5)), fighter("Bo", "Foes", (6, 5)))
    table.passes().attack(*MORTAL).play("Cy", "attack", "Ada", [*MORTAL, *rolls])
    assert (table.encounter.winner, table["Bo"].status, table["Bo"].downfall) == ("Foes", status, downfall)


@pytest.mark.parametrize(("roll", "downfall"), [(49, "stabilised"), (50, "dying")])
def test_stabilise_is_a_mind_check_on_the_dying(roll, downfall):
    table = duel(None, None, fighter("Cy", "Foes", (7, 5), stats={"tgh": 1})).attack(*MORTAL)
    assert table.refused("Cy", "stabilise", "Ada").kind == "invalid"
    table.play("Cy", "stabilise", "Bo", [roll])
    assert (table["Bo"].status, table["Bo"].downfall, table.up) == ("down", downfall, ["Ada"])


def test_stabilise_needs_to_be_adjacent():
    assert duel(None, None, reserve()).attack(*MORTAL).refused("Cy", "stabilise", "Bo").kind == "out_of_reach"


def test_play_stops_for_the_gm_after_three_rounds_without_a_decision():
    table = duel({"npc": True}, {"npc": True}, dice=[MISS, TORSO] * 6)
    assert (table.encounter.paused, table.encounter.round) == ("idle", 3)
    assert table.do(Resume(), [MISS, TORSO] * 6).encounter.round == 6


def test_a_draw_is_offered_after_five_rounds_without_a_wound_and_play_goes_on():
    table = duel().attack(HIT, TORSO, FLESH, 1).passes()
    assert [bool(table.passes(2).all("draw_offered")) for _ in range(6)] == [False] * 4 + [True, False]
    assert table.up == ["Ada"]


def test_the_gm_pauses_resumes_and_ends():
    table = duel().do(Pause())
    assert "paused" in table.refused("Ada", "pass").reason
    assert table.do(Resume()).up == ["Ada"]
    assert table.do(End()).one("ended").by_gm


@pytest.mark.parametrize(
    "command", [Begin(), Resume(), reserve().model_copy(update={"count": 9_999_999}), fighter("Cy", "Foes", (5, 5))]
)
def test_commands_that_make_no_sense_are_refused(command):
    with pytest.raises(Refusal):
        duel().do(command)


def test_a_fight_needs_two_sides():
    with pytest.raises(Refusal, match="two sides"):
        line("PP")


def test_an_old_button_is_refused():
    table = duel()
    turn = table.encounter.turns[0].id
    assert table.play("Ada", "move", to=(5, 6)).refused("Ada", "pass", turn=turn, spent=0).kind == "stale"
    assert table.passes(2).refused("Ada", "pass", turn=turn).kind == "stale"

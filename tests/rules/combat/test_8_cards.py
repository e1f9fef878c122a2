"""The hand, the duds, and the core pack's techniques."""

import pytest

from tests.support.scenes import CRITICAL, FLESH, HIT, LEFT_ARM, MISS, TORSO, duel, fighter, weapon

FOUR = ["heavy_blow", "flurry", "feint", "brace"]
DUDS = ["wince", "retch", "stagger", "tremor", "blackout"]


def owned(who):
    return sorted(who.hand + who.draw + who.discards)


def scratched(**before):
    return duel().given("Bo", **before).attack(HIT, TORSO, FLESH, 1)


def test_a_hand_of_four_is_drawn_anew_and_the_discards_are_reshuffled():
    deck = [*FOUR, "shove", "sweep", "charge", "hamstring"]
    table = duel({"deck": deck})
    first = table["Ada"].hand
    assert sorted(first + table.passes(2)["Ada"].hand) == sorted(deck)
    assert (len(first), len(table.passes(2)["Ada"].hand), owned(table["Ada"])) == (4, 4, sorted(deck))


@pytest.mark.parametrize("card", ["brace", "no_such_card"])
def test_a_card_must_be_in_the_hand(card):
    assert duel().refused("Ada", card).kind == "unknown"


@pytest.mark.parametrize(
    ("resource", "level", "dud"),
    [
        ("pain", 3, "wince"),
        ("pain", 6, "retch"),
        ("trauma", 5, "stagger"),
        ("trauma", 7, "tremor"),
        ("trauma", 9, "blackout"),
    ],
)
def test_a_dud_comes_with_its_condition_even_without_a_deck(resource, level, dud):
    assert scratched(**{resource: level - 0.1})["Bo"].hand == (dud,)
    assert scratched(**{resource: level})["Bo"].hand == ()


def test_one_blow_to_trembling_gives_a_tremor_and_no_stagger():
    table = duel().given("Bo", trauma=4).attack(HIT, LEFT_ARM, CRITICAL, 60, 1)
    assert table.facts("Bo", "trauma", "hand") == (7, ["tremor"])


@pytest.mark.parametrize(
    ("hand", "kept"),
    [(FOUR, FOUR[:3]), ([*FOUR[:3], "stagger"], [*FOUR[:2], "stagger"]), (["stagger"] * 4, ["stagger"] * 4)],
)
def test_a_full_hand_gives_up_its_newest_voluntary_card_or_grows(hand, kept):
    assert scratched(pain=2.9, hand=hand)["Bo"].hand == (*kept, "wince")


@pytest.mark.parametrize("dud", DUDS)
def test_a_dud_played_costs_an_action_and_leaves_the_game(dud):
    table = duel().given("Ada", hand=[dud]).play("Ada", dud)
    assert owned(table["Ada"]) == []
    assert (table.up, table.encounter.turns[0].spent) == ((["Bo"], 0) if dud == "blackout" else (["Ada"], 1))


@pytest.mark.parametrize("dud", ["wince", "stagger", "tremor"])
def test_an_unforced_dud_allows_an_attack_and_cycles(dud):
    assert duel().given("Ada", hand=[dud]).attack(MISS, TORSO)["Ada"].hand == (dud,)


@pytest.mark.parametrize("dud", ["retch", "blackout"])
@pytest.mark.parametrize("card", ["attack", "defend", "move", "sprint", "brace"])
def test_a_forced_dud_blocks_every_voluntary_card(dud, card):
    refusal = duel().given("Ada", hand=[dud, "brace"]).refused("Ada", card, "Bo")
    assert (refusal.kind, refusal.card) == ("blocked", dud)


def test_a_forced_dud_allows_other_duds():
    assert duel().given("Ada", hand=["retch", "wince"]).play("Ada", "wince")["Ada"].hand == ("retch",)


@pytest.mark.parametrize(("card", "aim"), [("attack", "head"), ("measured_strike", None), ("feint", None)])
def test_tremor_blocks_precision_and_finesse(card, aim):
    table = duel().given("Ada", hand=["tremor", "measured_strike", "feint"])
    assert table.refused("Ada", card, "Bo", aim=aim).card == "tremor"


def test_pass_plays_every_forced_dud_however_few_actions_remain():
    table = duel().play("Ada", "move", to=(5, 6)).given("Ada", hand=["blackout", "retch", "wince", "retch"]).passes()
    assert (owned(table["Ada"]), table.up) == (["wince"], ["Bo"])


def test_a_dud_discarded_by_a_card_leaves_the_game():
    table = duel().given("Ada", hand=["wince", "stagger", "tremor", "grit_teeth"]).play("Ada", "grit_teeth")
    assert owned(table["Ada"]) == ["grit_teeth", "wince"]


@pytest.mark.parametrize(
    ("card", "needed", "damage", "rolls"),
    [
        ("heavy_blow", 30, 7, 1),
        ("flurry", 40, 2, 2),
        ("measured_strike", 55, 3, 1),
        ("feint", 50, 4, 1),
        ("charge", 40, 5, 1),
        ("sweep", 25, 4, 1),
    ],
)
def test_techniques_do_what_they_say(card, needed, damage, rolls):
    table = duel({"weapon": weapon(damage=4)}, {"weapon": weapon(guard=10)}).given("Ada", hand=[card])
    table.play("Ada", card, "Bo", [HIT, TORSO, *[FLESH, 1] * rolls])
    assert (table.one("attack_rolled").needed, table.all("damage_rolled")[0].damage) == (needed, damage)


def test_hamstring_goes_for_a_leg():
    roll = duel().given("Ada", hand=["hamstring"]).play("Ada", "hamstring", "Bo", [MISS]).one("attack_rolled")
    assert (roll.location, roll.needed) == ("right_leg", 40)


def test_charge_covers_twice_the_speed():
    table = duel(None, {"at": (16, 5)}).given("Ada", hand=["charge"]).play("Ada", "charge", "Bo", [MISS, TORSO])
    assert table["Ada"].at == (15, 5)


def test_snap_shot_needs_a_bow_and_keeps_the_turn():
    assert "ranged" in duel().given("Ada", hand=["snap_shot"]).refused("Ada", "snap_shot", "Bo").reason
    table = duel({"weapon": "shortbow"}).given("Ada", hand=["snap_shot"]).play("Ada", "snap_shot", "Bo", [MISS, TORSO])
    assert (table.one("attack_rolled").needed, table.up) == (20, ["Ada"])


def test_slip_away_goes_three_squares_and_draws_no_attack():
    table = duel(None, {"stats": {"agl": 100}}).given("Ada", hand=["slip_away"])
    assert table.refused("Ada", "slip_away", to=(1, 5)).kind == "out_of_reach"
    assert table.play("Ada", "slip_away", to=(2, 5))["Ada"].at == (2, 5)


@pytest.mark.parametrize(("roll", "behind", "x"), [(59, 9, 8), (59, 8, 7), (60, 9, 6)])
def test_shove_stops_short_of_whoever_is_behind(roll, behind, x):
    table = duel(None, None, fighter("Cy", "Foes", (behind, 5))).given("Ada", hand=["shove"])
    assert table.play("Ada", "shove", "Bo", [roll])["Bo"].at == (x, 5)

"""The grid, speed and manoeuvres."""

import pytest

from tests.support.scenes import CRITICAL, FLESH, HIT, MISS, TORSO, Table, duel, fighter, house_pack, reserve, weapon

FAR = {"at": (19, 19)}
NIMBLE = {"stats": {"agl": 90}}
GRAZED, WOUNDED, DISABLED = (
    ("left_leg", "shin", "inhibited", f"{how}_leg") for how in ("grazed", "wounded", "disabled")
)
BROKEN = ("left_leg", "shin", "broken")


@pytest.mark.parametrize(("card", "squares"), [("move", 5), ("sprint", 10)])
def test_a_diagonal_step_counts_one(card, squares):
    table = duel({"at": (0, 0)}, FAR)
    assert table.refused("Ada", card, to=(squares + 1, 0)).kind == "out_of_reach"
    assert table.play("Ada", card, to=(squares, squares))["Ada"].at == (squares, squares)


@pytest.mark.parametrize("square", [(6, 5), (5, 5), (4, 4), (20, 5), (-1, 5), None])
def test_a_move_needs_a_free_square_on_the_map(square):
    assert duel(walls=[(4, 4)]).refused("Ada", "move", to=square).kind == "invalid"


def test_a_path_crosses_allies_but_not_enemies_or_walls():
    def corridor(side, *walls):
        return duel({"at": (0, 0)}, FAR, fighter("Cy", side, (1, 0)), walls=[*((x, 1) for x in range(9)), *walls])

    assert corridor("Party").play("Ada", "move", to=(3, 0))["Ada"].at == (3, 0)
    assert corridor("Foes").refused("Ada", "move", to=(3, 0)).kind == "out_of_reach"
    assert corridor("Party", (2, 0)).refused("Ada", "move", to=(3, 0)).kind == "out_of_reach"


@pytest.mark.parametrize(
    ("wounds", "speed", "sprints"),
    [
        ([GRAZED] * 2, 3, True),
        ([WOUNDED] * 2, 2, True),
        ([WOUNDED, GRAZED, GRAZED], 1, True),
        ([GRAZED] * 6, 1, True),
        ([DISABLED], 2, False),
        ([BROKEN], 1, False),
    ],
)
def test_hurt_legs(wounds, speed, sprints):
    table = duel(None, FAR).given("Ada", *wounds)
    assert table.facts("Ada", "speed") == speed
    if sprints:
        assert table.play("Ada", "sprint", to=(5, 5 + 2 * speed))["Ada"].at == (5, 5 + 2 * speed)
    else:
        assert table.refused("Ada", "sprint", to=(5, 6)).kind == "blocked"


def test_the_sides_start_one_move_apart():
    table = duel({"at": None}, {"at": None})
    assert table.attack(MISS, TORSO).one("attack_rolled").other == table["Bo"].id


def test_an_attack_closes_in_by_itself_for_an_action():
    table = duel(None, {"at": (11, 5)}).attack(MISS, TORSO)
    assert ([event.card for event in table.all("card_played")], table["Ada"].at) == (["move", "attack"], (10, 5))


def test_closing_in_needs_the_distance_and_the_action():
    assert duel(None, {"at": (12, 5)}).refused("Ada", "attack", "Bo").kind == "out_of_reach"
    assert (
        duel(None, {"at": (8, 5)}).play("Ada", "move", to=(6, 5)).refused("Ada", "attack", "Bo").kind == "out_of_reach"
    )


def test_an_npc_moves_and_then_sprints_at_a_distant_foe():
    assert duel({"npc": True, "at": (0, 5)}, {"at": (19, 5)})["Ada"].at[0] == 5 + 10


@pytest.mark.parametrize(
    ("wounds", "trauma", "flankers", "score"),
    [
        ([], 0, [], 0.15 + 0.2 + 0.3),
        ([], 5, [], 0.65 * 0.7),
        ([BROKEN], 0, [], 0.15 + 0.2 + 0.15),
        ([], 0, [(6, 4)], 0.15 + 0.4 * 0.35 + 0.3),
        ([], 0, [(6, 4), (6, 6), (5, 4), (5, 6)], 0.15 + 0 + 0.3),
    ],
)
def test_the_manoeuvre_score(wounds, trauma, flankers, score):
    archers = [fighter(f"Archer {n}", "Foes", at, weapon="shortbow") for n, at in enumerate(flankers)]
    table = duel(None, None, *archers).given("Ada", *wounds, trauma=trauma)
    contest = table.play("Ada", "move", to=(4, 5), dice=[MISS, TORSO] * (score < 0.55)).one("manoeuvred")
    assert (contest.score, contest.holder_score) == pytest.approx((score, 0.55))


def test_a_tie_goes_to_the_mover():
    table = duel({"stats": {"agl": 50}}, {"stats": {"agl": 80}}, pack=house_pack(conditions={"mired": {"footwork": 0}}))
    table.given("Ada", condition="mired").given("Bo", condition="mired").play("Ada", "move", to=(4, 5))
    assert (table.one("manoeuvred").score, table.one("manoeuvred").holder_score) == (0, 0)
    assert not table.all("attack_rolled")


@pytest.mark.parametrize(("held", "to"), [(weapon(), (5, 6)), (weapon(range=2), (4, 5)), ("shortbow", (0, 5))])
def test_no_contest_unless_a_melee_reach_is_left(held, to):
    assert not duel(None, NIMBLE | {"weapon": held}).play("Ada", "move", to=to).all("manoeuvred")


def test_a_free_attack_is_one_roll_once_a_round_and_armour_counts():
    holder = fighter("Bo", "Foes", (6, 5), weapon=weapon(attacks=3), **NIMBLE)
    slow = {"stats": {"agl": 10}}
    table = Table(
        fighter("Ada", "Party", (5, 5), armour="mail", **slow), fighter("Cy", "Party", (7, 5), **slow), holder
    )
    table.play("Ada", "sprint", to=(0, 5), dice=[40, TORSO])
    assert (table.one("attack_rolled").outcome, table["Ada"].at) == ("glanced", (0, 5))
    assert not table.play("Cy", "move", to=(9, 5)).all("attack_rolled")
    table.play("Cy", "move", to=(7, 5)).passes(2)
    assert table.play("Cy", "move", to=(9, 5), dice=[HIT, TORSO, FLESH, 1]).one("attack_rolled").free


def test_a_mover_who_goes_down_stays_put():
    table = duel(None, NIMBLE, reserve("Party")).play("Ada", "move", to=(0, 5), dice=[HIT, TORSO, CRITICAL, 1])
    assert (table["Ada"].status, table["Ada"].at, table.up) == ("down", (5, 5), ["Bo"])


def test_a_dud_dealt_on_the_way_in_stops_the_attack():
    table = duel(None, {"at": (0, 5)}, fighter("Cy", "Foes", (6, 5), stats={"agl": 90})).given("Ada", pain=5.9)
    table.attack(HIT, TORSO, FLESH, 1)
    assert (table.one("attack_rolled").free, table["Ada"].hand, table.up) == (True, ("retch",), ["Ada"])

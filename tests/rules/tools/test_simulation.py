"""Many fights at once, with everyone run by their tactics."""

import pickle
from collections import Counter
from dataclasses import replace

import pytest

from rules.content.core import core_pack
from rules.model.commands import End
from rules.model.settings import TableSettings
from rules.tools.simulation import MAX_ROUNDS, Tally, ready_made, simulate
from rules.util.refusal import Refusal
from tests.support.scenes import duel, fighter, weapon

PACK = core_pack()
DEADLY = {"weapon": weapon(dp=200, speed=10, attacks=10), "stats": {"mws": 100}}


def toll_road():
    return ready_made(PACK, "toll_road", list(PACK.characters.values())[:4])


def test_every_fight_is_counted_once_and_the_encounter_is_untouched():
    encounter = toll_road()
    tally = simulate(PACK, encounter, 5, seed=1)
    assert tally.fights == tally.wins.total() + tally.draws == tally.rounds.total() == 5
    assert 0 < tally.hits < tally.attacks
    assert encounter == toll_road()


def test_the_seed_given_decides_and_the_encounters_own_secrets_do_not():
    encounter = duel({"deck": PACK.characters["ada"].deck}).encounter
    other = replace(encounter.copy(), seed=99)
    other.combatants[0].draw = other.combatants[0].draw[::-1]
    assert simulate(PACK, encounter, 5, 1) == simulate(PACK, other, 5, 1) != simulate(PACK, encounter, 5, 2)


def test_holds_pauses_and_absences_change_nothing():
    encounter = duel().encounter
    settings = TableSettings(order="strict", npcs="manual", hold_round_end=True, hold_death=True, hold_fight_end=True)
    held = replace(encounter.copy(), settings=settings, paused="all_away", away=(7,))
    held.combatants[0].owner = 7
    assert simulate(PACK, held, 5, 1) == simulate(PACK, encounter, 5, 1)


def test_someone_cut_down_before_they_can_act():
    tally = simulate(PACK, duel(DEADLY).encounter, 10, 1)
    assert (tally.wins, tally.rounds) == ({"Party": 10}, {1: 10})
    assert tally.down == tally.maimed == tally.down_before_turn == {1: 10}


def test_an_old_maiming_is_not_counted():
    table = duel(DEADLY).given("Ada", ("left_leg", "knee", "broken"))
    assert simulate(PACK, table.encounter, 3, 1).maimed[0] == 0


def test_a_stalemate_is_a_draw():
    table = duel({"at": (0, 0)}, None, fighter("Cy", "Foes", (9, 9)), walls=[(1, 0), (1, 1), (0, 1)])
    tally = simulate(PACK, table.encounter, 1, 1)
    assert (tally.draws, tally.attacks) == (1, 0)
    assert MAX_ROUNDS <= tally.rounds_at(1) <= MAX_ROUNDS + PACK.numbers.idle_rounds + 1


def test_a_fight_that_is_over_or_has_one_side_is_refused():
    for encounter in (duel().do(End()).encounter, ready_made(PACK, "toll_road", [])):
        with pytest.raises(Refusal):
            simulate(PACK, encounter, 1, 1)


def test_tallies_cross_between_processes_and_add_up():
    first, second = Tally(3, rounds=Counter({2: 1, 5: 2})), Tally(1, rounds=Counter({9: 1}))
    both = pickle.loads(pickle.dumps(first)) + second
    assert (both.fights, both.rounds_at(0.25), both.rounds_at(0.5), both.rounds_at(0.95)) == (4, 2, 5, 9)

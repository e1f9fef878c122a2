"""The ready-made encounters that have goals, as simulation plays and reports them."""

import pytest

from benchmarks.set_pieces import figures
from benchmarks.trials import PARTY, SET_PIECES
from bot.features.simulation.views import findings
from rules.content.core import core_pack
from rules.tools.simulation import Tally, ready_made, simulate

PACK = core_pack()


def mustered(name):
    return ready_made(PACK, name, [PACK.characters[each] for each in PARTY])


@pytest.mark.parametrize("name", SET_PIECES)
def test_each_is_played_to_a_result_and_only_its_two_sides_have_a_win_rate(name):
    encounter = mustered(name)
    tally = simulate(PACK, encounter, 2, seed=1)
    assert tally.wins.total() == 2
    assert set(findings(encounter, tally).wins) == {"Party", "Foes"} >= set(tally.with_death)
    assert all(goal.text for _, goal in encounter.goals)


def tally_of(wins, fights):
    tally = Tally(fights=fights)
    tally.wins["Party"], tally.rounds[5] = wins, fights
    return tally


def test_the_benchmark_fails_a_share_whose_whole_interval_is_out_of_bounds():
    habit = tally_of(0, 300)
    met = [figures(tally_of(wins, 300), habit)["Wins by tactics"][1] for wins in (165, 225, 276)]  # 55, 75 and 92%
    assert met == [False, True, False]
    by_habit = [figures(tally_of(225, 300), tally_of(wins, 300))["Wins by habit"][1] for wins in (0, 114)]  # 0 and 38%
    assert by_habit == [True, False]

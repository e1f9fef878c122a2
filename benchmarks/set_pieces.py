"""Holds the ready-made encounters that have goals to their targets. Exits 1 if one is missed. See docs/balance.md."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.shares import Row, print_table
from benchmarks.trials import SET_PIECES, Trial, play, read_options
from bot.features.simulation.views import share
from rules.content.core import core_pack
from rules.model.commands import PLAYERS
from rules.tools.simulation import Tally

FEWEST_WINS, MOST_WINS = 0.6, 0.9
LONGEST_MEDIAN = 7
MOST_WINS_BY_HABIT, BEYOND_HABIT = 0.4, 4  # in at least so many of the encounters


def is_beyond_habit(by_habit: Tally) -> bool:
    return share(by_habit.wins[PLAYERS], by_habit.fights).high < MOST_WINS_BY_HABIT


def figures(by_tactics: Tally, by_habit: Tally) -> Row:
    """A share meets its target only if its whole interval does."""
    wins, median = share(by_tactics.wins[PLAYERS], by_tactics.fights), by_tactics.rounds_at(0.5)
    return {
        "Wins by tactics": (wins.percent, wins.low >= FEWEST_WINS and wins.high <= MOST_WINS),
        "Median rounds": (str(median), median <= LONGEST_MEDIAN),
        "95th percentile": (str(by_tactics.rounds_at(0.95)), True),
        "Wins by habit": (share(by_habit.wins[PLAYERS], by_habit.fights).percent, True),
    }


def main() -> int:
    options = read_options(__doc__, fights=300, fights_help="for each encounter and way to play", seed=2)
    trials, run = [Trial(preset) for preset in SET_PIECES], partial(play, fights=options.fights, seed=options.seed)
    with ProcessPoolExecutor(options.workers) as pool:
        by_tactics, by_habit = list(pool.map(run, trials)), list(pool.map(run, map(Trial.by_habit, trials)))
    rows = {
        core_pack().encounters[preset].name: figures(*tallies)
        for preset, *tallies in zip(SET_PIECES, by_tactics, by_habit, strict=True)
    }
    print_table(rows, "Encounter")
    beyond = sum(map(is_beyond_habit, by_habit))
    print(f"Habit wins under {MOST_WINS_BY_HABIT:.0%} in {beyond} of {len(rows)}; the target is {BEYOND_HABIT}.")
    return int(beyond < BEYOND_HABIT or not all(met for row in rows.values() for _, met in row.values()))


if __name__ == "__main__":
    sys.exit(main())

"""Measures the ready-made encounters that have goals. Exits 1 if a figure is out of bounds. See docs/balance.md."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.shares import Row, all_within, print_table
from benchmarks.trials import SET_PIECES, Trial, play, read_options
from bot.features.simulation.views import share
from rules.content.core import core_pack
from rules.model.commands import PLAYERS
from rules.tools.simulation import Tally

FEWEST_WINS, MOST_WINS = 0.65, 0.85
LONGEST_MEDIAN = 7
MOST_WINS_BY_HABIT = 0.3


def figures(by_tactics: Tally, by_habit: Tally) -> Row:
    """A share is out of bounds only if its whole interval is."""
    wins, median = share(by_tactics.wins[PLAYERS], by_tactics.fights), by_tactics.rounds_at(0.5)
    habit = share(by_habit.wins[PLAYERS], by_habit.fights)
    return {
        "Wins by tactics": (wins.percent, wins.high >= FEWEST_WINS and wins.low <= MOST_WINS),
        "Median rounds": (str(median), median <= LONGEST_MEDIAN),
        "95th percentile": (str(by_tactics.rounds_at(0.95)), True),
        "Wins by habit": (habit.percent, habit.low <= MOST_WINS_BY_HABIT),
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
    return int(not all_within(rows))


if __name__ == "__main__":
    sys.exit(main())

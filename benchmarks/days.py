"""How many days a fight by post takes, under a model of the people. docs/pace.md gives the method."""

import argparse
import asyncio
import logging
import math
import statistics
import sys
from collections import Counter
from collections.abc import Sequence

from benchmarks.by_post import Result, Style, gather
from bot.features.simulation.views import Estimate, Z, mean
from rules.model.events import Driver

MOST_RATIO = 0.25  # of the defaults' days to the baseline's. A run fails if its whole interval is above this
FIGHTS, QUICK_FIGHTS = 50, 20
BASELINE = Style("strict, NPCs by hand, no deadline", {"order": "strict", "npcs": "manual", "deadline": "off"}, False)
DEFAULTS = Style("defaults, half queued", {}, True)
OTHERS = (Style("sides, half queued", {"order": "sides"}, True), Style("defaults, no queuing", {}, False))


async def play(style: Style, fights: int, seed: int) -> list[Result]:
    async with gather(style, seed) as group:
        return [await group.fight() for _ in range(fights)]


def ratio(days: list[float], baseline: list[float]) -> Estimate:
    """Of two means, taken as independent, with the delta method's interval."""
    value = statistics.fmean(days) / statistics.fmean(baseline)
    spread = sum(statistics.variance(each) / len(each) / statistics.fmean(each) ** 2 for each in (days, baseline))
    reach = math.exp(Z * math.sqrt(spread))
    return Estimate(value, value / reach, value * reach)


def row(style: Style, results: list[Result], baseline: list[Result]) -> str:
    days = [result.days for result in results]
    average, part = mean(days), ratio(days, [result.days for result in baseline])
    turns: Counter[Driver] = sum((result.turns for result in results), Counter())
    cells = [
        style.label,
        f"{average.value:.1f} ({average.low:.1f}–{average.high:.1f})",
        "1" if style is BASELINE else f"{part.value:.3f} ({part.low:.2f}–{part.high:.2f})",
        f"{statistics.fmean(result.rounds for result in results):.1f}",
        f"{turns['orders'] / turns.total():.0%}",
        f"{(turns['deadline'] + turns['tactics']) / turns.total():.0%}",
    ]
    return f"| {' | '.join(cells)} |"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.days", description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"{QUICK_FIGHTS} fights, of the first two styles only")
    parser.add_argument("--fights", type=int, help=f"for each style of play (default: {FIGHTS})")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    fights = (QUICK_FIGHTS if args.quick else FIGHTS) if args.fights is None else args.fights
    if fights < 2:
        parser.error("an error bar needs at least 2 fights")
    logging.getLogger("discord").setLevel(logging.ERROR)

    print(f"{fights} fights each, seed {args.seed}. Brackets are 95% intervals.\n")
    print("| Style | Mean days | Ratio | Rounds | Turns queued | Turns missed |\n|---|---|---|---|---|---|")
    results: dict[str, list[Result]] = {}
    for style in (BASELINE, DEFAULTS, *(() if args.quick else OTHERS)):
        results[style.label] = asyncio.run(play(style, fights, args.seed))
        print(row(style, results[style.label], results[BASELINE.label]), flush=True)
    found = ratio(*([result.days for result in results[style.label]] for style in (DEFAULTS, BASELINE)))
    if failed := found.low > MOST_RATIO:
        print(f"\nOut of bounds: the defaults should take at most {MOST_RATIO} of the baseline's days.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

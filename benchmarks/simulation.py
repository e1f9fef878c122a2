"""How many fights of four against four one core simulates in ten seconds. Exits 1 below the target."""

import sys
from time import process_time

from benchmarks.trials import BATTLES, PARTY
from bot.simulator import collect_garbage_seldom
from rules.content.core import core_pack
from rules.tools.simulation import ready_made, simulate

FIGHTS = 300
TARGET = 300


def main() -> int:
    collect_garbage_seldom()  # as the bot's worker does
    pack, rates = core_pack(), []
    for name in BATTLES:
        encounter = ready_made(pack, name, [pack.characters[each] for each in PARTY])
        if len(encounter.combatants) == 2 * len(PARTY):
            began = process_time()
            simulate(pack, encounter, FIGHTS, seed=1)
            rates.append(10 * FIGHTS / (process_time() - began))
            print(f"{encounter.title}: {rates[-1]:.0f} fights in 10 s of CPU")
    return int(min(rates) < TARGET)


if __name__ == "__main__":
    sys.exit(main())

"""How many fights of four against four are simulated in ten seconds. Exits 1 if the workers fail to share them."""

import asyncio
import sys
from statistics import harmonic_mean
from unittest.mock import patch

from benchmarks.trials import BATTLES, PARTY
from bot import workers
from bot.features.simulation.runner import COMBATANTS_IN_A_BATCH, Simulation
from rules.content.core import core_pack
from rules.model.state import Encounter
from rules.tools.simulation import ready_made

FIGHTS = 320
LEAST_GAIN = 1.4  # from a second core


async def _rate(encounter: Encounter, cores: int) -> float:
    simulation = Simulation(core_pack(), encounter, FIGHTS, lambda _: None)
    with patch.object(workers, "CORES", cores):
        await simulation.play(1, COMBATANTS_IN_A_BATCH // len(encounter.combatants))
    return 10 * FIGHTS / simulation.seconds


async def main() -> int:
    pack, alone, together = core_pack(), [], []
    encounters = [ready_made(pack, name, [pack.characters[each] for each in PARTY]) for name in BATTLES]
    await _rate(encounters[0], workers.CORES)  # starts the workers
    for encounter in encounters:
        if len(encounter.combatants) == 2 * len(PARTY):
            alone.append(await _rate(encounter, 1))
            together.append(await _rate(encounter, workers.CORES))
            print(f"{encounter.title}: {together[-1]:.0f} fights in 10 s, and {alone[-1]:.0f} with one worker")
    await workers.close()
    gain = harmonic_mean(together) / harmonic_mean(alone)
    print(f"{harmonic_mean(together):.0f} fights in 10 s on {workers.CORES} cores: {gain:.2f} times one worker's")
    return int(workers.CORES > 1 and gain < LEAST_GAIN)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))

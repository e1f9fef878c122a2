"""`fleshwound simulate`: play an encounter many times, and report how it tends to go."""

from __future__ import annotations

import argparse
import json
import sys
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.files import load_pack, load_sheets, reading
from bot.config import StartupError
from rules.util.refusal import Refusal

if TYPE_CHECKING:
    from rules.content.pack import Pack
    from rules.content.sheet import Sheet
    from rules.model.state import Encounter
    from rules.tools.simulation import Tally

DEFAULT_FIGHTS = 300
MAX_FIGHTS = 100_000
BATCH = 10  # fights; fixed, so that a seed gives the same result on any machine
INTERRUPTED = 130


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "play an encounter many times, and report win rates, rounds and each combatant's risk"
    parser = subparsers.add_parser("simulate", help=summary, description=summary)
    add = parser.add_argument
    add("encounter", nargs="?", help="a ready-made encounter's name, or a scenario file (default: the pack's first)")
    add(
        "--party",
        metavar="WHO",
        nargs="+",
        action="extend",
        help="ready-made characters' names, or .xlsx, .ods, CSV or JSON sheets (default: the pack's first four)",
    )
    add("--pack", metavar="FILE", action="append", default=[], type=Path, help="house rules, in TOML; may be repeated")
    add("--fights", metavar="N", type=int, default=DEFAULT_FIGHTS, help=f"1 to {MAX_FIGHTS:,} (default: %(default)s)")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same result (default: %(default)s)")
    add("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    parser.set_defaults(handler=handle)


def handle(args: argparse.Namespace) -> int:
    from bot.features.simulation.views import findings, findings_text
    from rules.tools.scenario import ScenarioError

    if not 1 <= args.fights <= MAX_FIGHTS:
        raise StartupError(f"--fights can be from 1 to {MAX_FIGHTS:,}. Give a number in that range.")
    try:
        pack = load_pack(args.pack)
        encounter = _encounter(pack, args.encounter, args.party)
        tally = _play(pack, encounter, args.fights, args.seed)
    except Refusal as refusal:
        raise StartupError(refusal.reason) from None
    except ScenarioError as error:
        raise StartupError(f"{Path(args.encounter)}: {error}") from None
    if tally.fights:
        found = findings(encounter, tally)
        print(json.dumps({"seed": args.seed, **asdict(found)}, indent=2) if args.json else findings_text(found))
    return 0 if tally.fights == args.fights else INTERRUPTED


def _is_file(typed: str) -> bool:
    """Tell a path from a name by its look, so that a mistyped path is not reported as an unknown name."""
    return Path(typed).suffix[1:].isalpha() or len(Path(typed).parts) > 1


def _encounter(pack: Pack, typed: str | None, party: list[str] | None) -> Encounter:
    from bot.framework.parsing import entry_named
    from rules.tools.scenario import read_scenario, set_up
    from rules.tools.simulation import ready_made, ready_made_party

    if typed and _is_file(typed):
        if party:
            raise StartupError("A scenario has its own combatants. Leave out --party, or name a ready-made encounter.")
        with reading(Path(typed)) as data:
            scenario = read_scenario(data)
            if scenario.steps:
                print(f"fleshwound: {typed}: each fight starts before the steps, which are not used.", file=sys.stderr)
            return replace(set_up(pack, scenario), title=scenario.title)
    preset = entry_named(typed or next(iter(pack.encounters), ""), pack.encounters, "ready-made encounter")
    return ready_made(pack, preset, _party(pack, party) if party else ready_made_party(pack))


def _party(pack: Pack, typed: list[str]) -> list[Sheet]:
    from bot.framework.parsing import entry_named

    party: list[Sheet] = []
    for each in typed:
        if _is_file(each):
            party += load_sheets(pack, Path(each))
        else:
            names = filter(str.strip, each.split(","))
            party += [pack.characters[entry_named(name, pack.characters, "ready-made character")] for name in names]
    return party


def _play(pack: Pack, encounter: Encounter, fights: int, seed: int) -> Tally:
    """Play the fights on every core, with a progress bar. Ctrl-C keeps those played so far."""
    import asyncio

    from bot import workers
    from bot.features.simulation.runner import Simulation
    from bot.features.simulation.views import progress_bar

    gap, end = (0.1, "\r") if sys.stderr.isatty() else (2, "\n")
    shown_at = 0.0

    def show(simulation: Simulation) -> None:
        nonlocal shown_at
        if simulation.tally.fights < fights and simulation.seconds - shown_at >= gap:
            print(progress_bar(simulation.tally.fights, fights), end=end, file=sys.stderr, flush=True)
            shown_at = simulation.seconds

    async def play() -> None:
        try:
            await simulation.play(seed, BATCH, patient=True)
        finally:
            await workers.close()

    simulation = Simulation(pack, encounter, fights, show)
    with suppress(KeyboardInterrupt):
        asyncio.run(play())
    print(progress_bar(simulation.tally.fights, fights), file=sys.stderr)
    return simulation.tally

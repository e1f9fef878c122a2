"""Prints each figure of speed and size as a Markdown table. Exits 1 if one is outside its bound."""

import argparse
import asyncio
import sys
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.speed import attack, crowd, growth
from benchmarks.speed.figures import Figure, table
from benchmarks.speed.trials import TRIALS

PARTS: dict[str, Callable[[Path, bool], Coroutine[None, None, list[Figure]]]] = {
    "attack": attack.measure,
    **{name: partial(crowd.trial, name) for name in TRIALS},
    "rounds": growth.rounds,
    "combatants": growth.combatants,
    "disk": growth.disk,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all if none is given")
    parser.add_argument("--quick", action="store_true", help="a small run that fails only on counts and sizes")
    parser.add_argument("--folder", type=Path, help="where to put the files, if the temporary folder is not on a disk")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}; choose from {', '.join(PARTS)}")
    if arguments.folder and not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    figures = []
    with TemporaryDirectory(dir=arguments.folder) as folder:
        for name in dict.fromkeys(arguments.parts or PARTS):
            began = perf_counter()
            figures += asyncio.run(PARTS[name](Path(folder), arguments.quick))
            print(f"{name}: {perf_counter() - began:.0f} s", file=sys.stderr)
    print(table(figures))
    return int(any(each.met is False and not (arguments.quick and each.timed) for each in figures))


if __name__ == "__main__":
    sys.exit(main())

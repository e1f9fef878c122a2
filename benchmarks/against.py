"""Figures of speed for this tree and for an earlier commit, each by its own benchmarks. Exits 1 if one is worse.

A machine's speed drifts, so each figure is the median of several rounds. What is timed by the clock has the machine to
itself, and the trees take turns to go first. Simulations are timed in CPU, and run at the same time on one core.
"""

import argparse
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import harmonic_mean, median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Figure:
    name: str
    pattern: str  # finds it; rates that are found several times make one
    more_is_better: bool = True


@dataclass(frozen=True)
class Trial:
    arguments: tuple[str, ...]
    figures: tuple[Figure, ...]
    in_cpu: bool = False


TRIALS = (
    Trial(
        ("benchmarks.speed", "attack"),
        (
            Figure("An attack, in times the floor", r"kinds together \| ([\d.]+)", False),
            # The floor grows with the state, so the ratio alone could hide a slower attack.
            Figure("An attack, in ms", r"kinds together .*?\(([\d.]+) ms", False),
        ),
    ),
    Trial(("benchmarks.speed", "throughput"), (Figure("Actions a second", r"Actions a second.*? \| (\d+)"),)),
    Trial(("benchmarks.simulation",), (Figure("Simulated fights in 10 s", r"(\d+) fights in 10 s"),), in_cpu=True),
)


def _start(tree: Path, trial: Trial) -> subprocess.Popen[str]:
    environment = {**os.environ, "PYTHONPATH": str(tree)}
    command = [sys.executable, "-m", *trial.arguments]
    run = subprocess.Popen(command, cwd=tree, env=environment, stdout=subprocess.PIPE, text=True)
    if trial.in_cpu:
        os.sched_setaffinity(run.pid, {min(os.sched_getaffinity(0))})
    return run


def _read(figure: Figure, printed: str) -> float:
    if not (found := [float(each) for each in re.findall(figure.pattern, printed)]):
        sys.exit(f"No benchmark gave the figure “{figure.name}”. Run each alone to see why.")
    return harmonic_mean(found)


def _round(trial: Trial, trees: list[Path]) -> dict[Path, str]:
    started = ((tree, _start(tree, trial)) for tree in trees)
    return {tree: run.communicate()[0] for tree, run in (list(started) if trial.in_cpu else started)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.against", description=__doc__)
    parser.add_argument("commit", help="such as 62dc5be, which is release 1")
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=5, help="each takes about 3 minutes")
    arguments, failed = parser.parse_args(), False
    commit = arguments.commit
    archive = subprocess.run(["git", "archive", "--", commit], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if archive.returncode:
        parser.error(f"git cannot find {commit} in this repository; a shallow clone needs `git fetch --unshallow`")
    print(f"| Figure | {commit} | This tree | Verdict |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        trees = [Path(folder), ROOT]
        for trial in TRIALS:
            rounds = [_round(trial, trees[:: (-1) ** number]) for number in range(arguments.rounds)]
            for figure in trial.figures:
                then, now = ([_read(figure, each[tree]) for each in rounds] for tree in trees)
                worse = median(now) < median(then) if figure.more_is_better else median(now) > median(then)
                cells = [f"{median(each):.3g} ({min(each):.3g} to {max(each):.3g})" for each in (then, now)]
                print(f"| {figure.name} | {' | '.join(cells)} | {'**worse**' if worse else 'no worse'} |", flush=True)
                failed |= worse
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

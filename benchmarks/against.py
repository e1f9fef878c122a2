"""Three figures of speed for this tree and for an earlier commit, each by its own benchmarks.

The two run at the same time, a core each, so that a machine whose speed drifts treats them alike.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
# A benchmark, and words in the lines wanted from it.
TRIALS = {
    ("benchmarks.speed", "attack"): "both kinds together",
    ("benchmarks.speed", "throughput"): "Actions a second",
    ("benchmarks.simulation",): "fights in 10 s",
}


def _start(tree: Path, trial: tuple[str, ...]) -> subprocess.Popen[str]:
    environment = {**os.environ, "PYTHONPATH": str(tree)}
    return subprocess.Popen(
        [sys.executable, "-m", *trial], cwd=tree, env=environment, stdout=subprocess.PIPE, text=True
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.against", description=__doc__)
    parser.add_argument("commit", help="such as 62dc5be, which is release 1")
    commit, failed = parser.parse_args().commit, False
    archive = subprocess.run(["git", "archive", "--", commit], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if archive.returncode:
        parser.error(f"git cannot find {commit} in this repository; a shallow clone needs `git fetch --unshallow`")
    with TemporaryDirectory() as earlier:
        subprocess.run(["tar", "-x", "-C", earlier], input=archive.stdout, check=True)
        for trial, wanted in TRIALS.items():
            for name, run in {commit: _start(Path(earlier), trial), "this tree": _start(ROOT, trial)}.items():
                lines = [line for line in run.communicate()[0].splitlines() if wanted in line]
                failed |= not lines
                print(*(f"{name:>10}  {line}" for line in lines or ["gave no figure"]), sep="\n", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

"""The memory of a process and its workers, on Linux."""

import re
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 450e6


def family_pss(pid: int) -> int:
    """Sum the proportional set size of a process and all beneath it. A page that several share counts once."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just ended
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    family, kibibytes = [pid], 0
    for each in family:
        family += [child for child, parent in parents.items() if parent == each]
        with suppress(OSError):
            kibibytes += sum(map(int, re.findall(r"\nPss:\s*(\d+)", Path(f"/proc/{each}/smaps_rollup").read_text())))
    return 1024 * kibibytes

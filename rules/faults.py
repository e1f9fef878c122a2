"""Turns pydantic's findings into lines that name the faulty entry."""

from pydantic import ValidationError

SHOWN = 8


def describe(faults: list[tuple[str, str]]) -> str:
    lines = [f"{path}: {problem}" if path else problem for path, problem in faults[:SHOWN]]
    if len(faults) > SHOWN:
        lines.append(f"...and {len(faults) - SHOWN} more.")
    return "\n".join(lines)


def faults_of(error: ValidationError) -> list[tuple[str, str]]:
    faults = []
    for found in error.errors(include_url=False):
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in found["loc"]).lstrip(".")
        problem = "this key is not known; check its spelling" if found["type"] == "extra_forbidden" else found["msg"]
        faults.append((path[:200], problem.removeprefix("Value error, ")[:400]))
    return faults

"""Turns pydantic's validation errors into lines that name the faulty entry."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import ValidationError

from rules.content.language import Effect, Predicate

MAX_SHOWN = 8

Fault = tuple[str, str]  # a path, and what is wrong there
Keys = Sequence[str | int]


def _tags(union: Any, field: str) -> set[str]:
    return {tag for model in get_args(get_args(union)[0]) for tag in get_args(model.model_fields[field].annotation)}


_LANGUAGE_TAGS = _tags(Effect, "do") | _tags(Predicate, "test")
_WRONG_SHAPE = {"string_type", "model_type", "dict_type"}
_PROBLEMS = {
    "extra_forbidden": "this key is not known; check its spelling and letter case",
    "missing": "this is missing; add it",
    "union_tag_not_found": "this needs a {discriminator} key",
    "union_tag_invalid": '{discriminator} cannot be "{tag:.40}". Choose from: {expected_tags}',
}
_PATTERNS = {  # by how each begins
    "^[a-z]": "an id is small letters, digits and underscores, such as heavy_blow",
    "^[A-Za-z]": "write a square as a letter and a number, such as C4",
    "^#": 'write a colour as # and six hex digits, such as "#4f9fd8"',
}


def describe(faults: list[Fault]) -> str:
    lines = [f"{path}: {problem}" if path else problem for path, problem in faults[:MAX_SHOWN]]
    if len(faults) > MAX_SHOWN:
        lines.append(f"...and {len(faults) - MAX_SHOWN} more.")
    return "\n".join(lines)


def path_of(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")[:200]


def _written_keys(location: Keys) -> Iterator[str | int]:
    """Yield an error's path without the steps that pydantic adds to say which member of a union it tried."""
    previous: str | int = ""
    for key in location:
        tagged = key in _LANGUAGE_TAGS and (isinstance(previous, int) or previous in ("when", "needs", "suits"))
        member = key in ("constrained-str", "Weapon", "Sheet", "Improvised") or str(key).endswith("]")
        if not (tagged or member):
            yield key
        previous = key


def faults_of(error: ValidationError) -> list[Fault]:
    errors = [(tuple(_written_keys(found["loc"])), found) for found in error.errors(include_url=False)]
    # Where an id or a table will do, only the complaints about the one that was given are of use.
    understood = {
        keys[:length] for keys, found in errors for length in range(len(keys) + (found["type"] not in _WRONG_SHAPE))
    }
    faults = []
    for keys, found in errors:
        kind, context = found["type"], found.get("ctx", {})
        if kind in _WRONG_SHAPE and keys in understood:
            continue
        problem = _PROBLEMS[kind].format(**context) if kind in _PROBLEMS else found["msg"]
        if kind == "string_pattern_mismatch":
            problem = next((text for start, text in _PATTERNS.items() if context["pattern"].startswith(start)), problem)
        faults.append((path_of(keys), problem.removeprefix("Value error, ")[:400]))
    return list(dict.fromkeys(faults))

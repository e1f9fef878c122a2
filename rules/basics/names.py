"""Finding a thing by what someone typed."""

import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_NAME

T = TypeVar("T")
SHOWN = 12


def fold(text: str) -> str:
    """Without letter case, accents, or the choice between space, hyphen and underscore."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(" " if c in "_-" else c for c in plain if not "\u0300" <= c <= "\u036f").split())


def clean_name(text: str, what: str = "A name") -> str:
    name = " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())
    if all(unicodedata.category(c) in ("Cf", "Zs") for c in name):
        raise Refusal("invalid", f"{what} cannot be blank.")
    if len(name) > MAX_NAME:
        raise Refusal("limit", f"{what} can be {MAX_NAME} characters long, and this one has {len(name)}. Shorten it.")
    return name


def listing(labels: Iterable[str]) -> str:
    names = list(dict.fromkeys(labels))
    return ", ".join(names[:SHOWN]) + (f" and {len(names) - SHOWN} more" if len(names) > SHOWN else "")


def matches(typed: str, options: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """The best of: the same name; names that start with the text; names that contain it."""
    wanted = fold(typed).replace(" ", "")
    tiers: tuple[list[tuple[str, T]], ...] = ([], [], [], [])
    for label, value in options:
        key = fold(label).replace(" ", "")
        if label == typed.strip():
            tiers[0].append((label, value))
        elif wanted and wanted in key:
            tiers[1 if key == wanted else 2 if key.startswith(wanted) else 3].append((label, value))
    return next((tier for tier in tiers if tier), [])


def find(typed: str, options: Iterable[tuple[str, T]], what: str) -> T:
    options = list(options)
    found = matches(typed, options)
    if found and all(value == found[0][1] for _, value in found):
        return found[0][1]
    shown = typed.strip()[:MAX_NAME]
    if found:
        raise Refusal("unknown", f'"{shown}" could be {listing(label for label, _ in found)}. Type more of the name.')
    choices = f"Choose from: {listing(label for label, _ in options)}." if options else "There is none to choose from."
    raise Refusal("unknown", f'There is no {what} called "{shown}". {choices}')


def unique_name(name: str, taken: Iterable[str], *, numbered: bool = False) -> str:
    folded = {fold(other) for other in taken}
    if not numbered and fold(name) not in folded and fold(f"{name} 1") not in folded:
        return name
    number = 2 if fold(name) in folded else 1
    while fold(f"{name} {number}") in folded:
        number += 1
    return f"{name} {number}"

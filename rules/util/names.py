"""Finding a thing by what someone typed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from anyascii import anyascii

from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

T = TypeVar("T")
SHOWN = 12

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ACCENTS = re.compile(r"(?<=[\x00-\x7f])[\u0300-\u036f]+")
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_LOOKALIKES = {
    **dict.fromkeys("‘’‚‛‹›ʼʻʹ´′", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("\ufe0e\ufe0f", ""),  # these only choose how an emoji is drawn
    "−": "-",
    "…": "...",
}


@lru_cache(4096)
def _plain_mark(character: str) -> str:
    by_category = {"Pd": "-", "Zs": " ", "Cf": ""}
    return _LOOKALIKES.get(character, by_category.get(unicodedata.category(character), character))


@lru_cache(4096)
def _plain_letter(character: str) -> str:
    latin = unicodedata.name(character, "").startswith("LATIN ")
    return (anyascii(character).lower() or character) if latin else character


def plain_punctuation(text: str) -> str:
    """Replace a phone's quotes, dashes and spaces with a keyboard's, and drop invisible characters."""
    return _NOT_ASCII.sub(lambda found: _plain_mark(found[0]), text)


def fold(text: str) -> str:
    """Normalise text for comparing: ignore case, Latin accents, and the kind of quote, space, hyphen or underscore.

    In other scripts a mark makes another letter, so it stays.
    """
    if not text.isascii():
        apart = plain_punctuation(unicodedata.normalize("NFKD", plain_punctuation(text))).casefold()
        latin = _NOT_ASCII.sub(lambda found: _plain_letter(found[0]), apart)
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", latin))
    return " ".join(text.lower().replace("_", " ").replace("-", " ").replace("`", "'").split())


def squeezed(text: str) -> str:
    """Fold text, and drop all spaces but those between two numbers."""
    return _LOOSE_SPACE.sub("", fold(text))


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
    """Return the best matches: exact, or else ignoring case, folded, by their start, a word's, or any part.

    A number matches whole, so "Bandit 1" is no part of "Bandit 10".
    """
    typed, options = typed.strip(), list(options)
    if (same := [option for option in options if option[0] == typed]) or not (wanted := squeezed(typed)):
        return same
    tiers: tuple[list[tuple[str, T]], ...] = ([], [], [], [], [])
    for label, value in options:
        key = squeezed(label)
        if key == wanted:
            tiers[0 if label.casefold() == typed.casefold() else 1].append((label, value))
        elif wanted in key and (part := _with_whole_numbers(wanted).search(key)):
            begins_a_word = f" {fold(typed)}" in fold(label)
            tiers[2 if not part.start() else 3 if begins_a_word else 4].append((label, value))
    return next((tier for tier in tiers if tier), [])


def _with_whole_numbers(text: str) -> re.Pattern[str]:
    before = r"(?<!\d)" if text[0].isdecimal() else ""
    after = r"(?!\d)" if text[-1].isdecimal() else ""
    return re.compile(before + re.escape(text) + after)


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

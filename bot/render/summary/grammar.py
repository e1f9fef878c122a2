"""Joins phrases into English sentences. A phrase is what follows a name, such as "is dazed" or "drops the club"."""

from collections.abc import Sequence

IS, NO_LONGER = "is ", "no longer "
MOST_VERBS = 3  # in one sentence


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Join items as "A, B and C"."""
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def is_simple(phrase: str) -> bool:
    return " and " not in phrase and "," not in phrase


def is_a_state(phrase: str) -> bool:
    """Return whether a phrase is a plain "is …", and so could be said of several people at once."""
    return phrase.startswith(IS) and is_simple(phrase) and "their" not in phrase


def continued(first: str, second: str) -> str:
    """Join two phrases about one person, without two "and"s in a row."""
    if not is_simple(first):
        return f"{first}, and {second}"
    return f"{first}, {second}" if " and " in second else f"{first} and {second}"


def predicates(phrases: Sequence[str], *, plural: bool = False) -> list[str]:
    """Join phrases into as few as read well, each to follow the name in a sentence of its own."""
    verbs = _sharing(_sharing(phrases, IS + NO_LONGER, "or"), IS, "and")
    if plural:
        verbs = [f"are {each.removeprefix(IS)}" for each in verbs]
    return [_joined(verbs[start : start + MOST_VERBS]) for start in range(0, len(verbs), MOST_VERBS)]


def _sharing(phrases: Sequence[str], start: str, conjunction: str) -> list[str]:
    """Let phrases that differ only in a last word share their start, as in "is dazed and shaken"."""
    alike = [each for each in phrases if each.startswith(start) and " " not in each.removeprefix(start)]
    shared = start + listed([each.removeprefix(start) for each in alike], conjunction) if alike else ""
    return list(dict.fromkeys(shared if each in alike else each for each in phrases))


def _joined(verbs: list[str]) -> str:
    *first, last = verbs
    return listed(verbs) if not first or all(map(is_simple, verbs)) else f"{', '.join(first)}, and {last}"

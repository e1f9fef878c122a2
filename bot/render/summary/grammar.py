"""Joins phrases into English sentences. A phrase is what follows a name, such as "is dazed" or "drops the club"."""

import re
from collections.abc import Sequence

IS, NO_LONGER, THEN = "is ", "no longer ", ", then "
_LASTING = ("can ", "has ")
MOST_CONSEQUENCES = 2  # in one sentence
_CARD = r"\*\*[^*]+\*\*"
_ONLY_PLAYS = re.compile(rf"(plays|uses) (?:{_CARD}(?:, | and ))*{_CARD}$")
_PLAYS = re.compile(rf"(?:plays|uses) ({_CARD})(?= and |, |$)")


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
    if not is_simple(first) or (second.startswith(IS) and not is_simple(second)):
        return f"{first}, and {second}"
    return f"{first}, {second}" if " and " in second else f"{first} and {second}"


def in_sequence(first: str, second: str) -> str:
    """Join what someone does to what they do next, with one "then" in the sentence if that is clear."""
    if (cards := _ONLY_PLAYS.search(first)) and (card := _PLAYS.match(second)):
        rest = second[card.end() :]  # "plays Brace and Flurry, and misses Bo"
        all_cards = f"{cards[1]} {listed([*re.findall(_CARD, cards[0]), card[1]])}"
        return first[: cards.start()] + all_cards + ("," if rest.startswith(" and ") else "") + rest
    start, then, last = first.partition(THEN)
    if then and is_simple(start) and is_simple(last):
        first = f"{start}, {last}"
    return f"{first}{THEN}{second}"


def without_target(phrase: str, name: str) -> str | None:
    """Return "casts Beguile" for "casts Beguile on Bo", or None if the phrase does not end in that way."""
    endings = (f" {word} {name}" for word in ("on", "at", "to"))
    return next((phrase.removesuffix(each) for each in endings if phrase.endswith(each)), None)


def predicates(phrases: Sequence[str], *, plural: bool = False) -> list[str]:
    """Join phrases two by two, each pair to follow the name in a sentence of its own."""
    phrases = list(dict.fromkeys(phrases))
    starts = range(0, len(phrases), MOST_CONSEQUENCES)
    return [_joined(phrases[start : start + MOST_CONSEQUENCES], plural) for start in starts]


def _joined(phrases: list[str], plural: bool) -> str:
    """States share one "is" if they are alike or one is a single word, as in "is bleeding hard and dazed"."""
    if all(map(is_a_state, phrases)):
        states, verb = [each.removeprefix(IS) for each in phrases], "are " if plural else IS
        if all(each.startswith(NO_LONGER) for each in states):
            states = [NO_LONGER + listed([each.removeprefix(NO_LONGER) for each in states], "or")]
        states.sort(key=lambda each: each.startswith(NO_LONGER))  # or it would seem to cover both
        share = any(" " not in each for each in states) or all(each.split()[0].endswith("ing") for each in states)
        return verb + (" and " if share else f" and {verb}").join(states)
    # What happens comes before what it leaves: "falls prone and is dazed".
    phrases = sorted(phrases, key=lambda each: each.startswith((IS, *_LASTING)))
    return (" and " if all(map(is_simple, phrases)) else ", and ").join(phrases)

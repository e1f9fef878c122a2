"""Words without their endings, so that "wolves" finds Wolf and "parrying" finds parry."""

import re
from functools import lru_cache

from rules.basics import work
from rules.basics.names import fold

_SMALL_WORDS = re.compile(
    "an?|the|of|to|in|on|at|for|with|and|or|is|are|do|does|can|i|my|me|you|your|it|s|how|what|when|why|about|works?"
)
_ENDINGS = (
    (re.compile(r"(?<=..)ie[sd]$"), "y"),
    (re.compile(r"(?:(?<=.[la])|(?<=kni))ves$"), "f"),
    (re.compile(r"(?<=.[^su])s$"), ""),
    (re.compile(r"(?<=...)(?:ing|(?<!e)ed)$|(?<=..)e$"), ""),
    (re.compile(r"(.)\1$"), r"\1"),
    (re.compile(r"(?<=..[il])z$"), "s"),
)


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word


@lru_cache(maxsize=2048)
def stems(text: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in re.findall(r"\w+", fold(text)) if not _SMALL_WORDS.fullmatch(word))


def stems_among(wanted: set[str], text: str) -> set[str]:
    """Those that the text has. Only a stem's last letter can differ from its word's, so few words need stemming."""
    work.spend(1)
    starts = tuple(stem[:-1] or stem for stem in wanted)
    likely = (word for word in re.findall(r"\w+", fold(text)) if word.startswith(starts))
    return wanted.intersection(_stem(word) for word in likely if not _SMALL_WORDS.fullmatch(word))

"""A server's own emoji, which Discord writes as `<:name:id>`, or `<a:name:id>` if they move."""

import re
from collections.abc import Iterable, Mapping

from bot.framework.messages.text import clip, plain

CODE = re.compile(r"<a?:([A-Za-z0-9_]{2,32}):[0-9]{1,20}>")
STAND_IN = "\ufffc"  # Unicode's mark for an object within text

_SET_ASIDE = re.compile(f"{CODE.pattern}|{STAND_IN}")
_CODE_OR_NAME = re.compile(rf"{CODE.pattern}|:(?![0-9]+:)(?P<name>[A-Za-z0-9_]{{2,32}}):")  # but not 10:30:00


def set_aside(text: str) -> tuple[str, list[str]]:
    """Return the text with one character for each emoji, so that none is escaped or cut in two, and their codes."""
    return _SET_ASIDE.sub(STAND_IN, text), [found[0] for found in _SET_ASIDE.finditer(text)]


def put_back(text: str, codes: Iterable[str]) -> str:
    remaining = iter(codes)
    return re.sub(STAND_IN, lambda _: next(remaining), text)


def plain_with_emoji(text: str, limit: int) -> str:
    """Return the start of a text on one line, as typed except for its emoji."""
    text = " ".join(text.split())
    if len(text) > limit:
        limit = next((code.start() + 1 for code in CODE.finditer(text) if code.start() < limit <= code.end()), limit)
    bare, codes = set_aside(clip(text, limit))
    return put_back(plain(bare), codes)


def as_names(text: str) -> str:
    """Write each emoji as `:name:`, for a place that cannot show it."""
    return CODE.sub(r":\1:", text)


def names_in(text: str) -> list[str]:
    return [found["name"] for found in _CODE_OR_NAME.finditer(text) if found["name"]]


def as_codes(text: str, codes: Mapping[str, str]) -> str:
    """Turn each `:name:` that is among the codes into its emoji. Case counts only where it tells two apart."""
    known = {name.lower(): code for name, code in codes.items()} | dict(codes)

    def code_for(found: re.Match[str]) -> str:
        name = found["name"] or ""
        return known.get(name) or known.get(name.lower()) or found[0]

    return _CODE_OR_NAME.sub(code_for, text)

"""Explains a syntax error in a TOML or JSON file to someone who may have typed it on a phone."""

import unicodedata

SHOWN = 40  # characters on each side of the error
_DOUBLE_QUOTES = "\u201c\u201d\u201e\u00ab\u00bb"
_SINGLE_QUOTES = "\u2018\u2019\u201a"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"


def point_at(text: str, line: int, column: int) -> str:
    """Return advice on a parser's error, which ends with the faulty line. Lines and columns count from 1."""
    written = text.split("\n")[line - 1].rstrip("\r")
    start, end = max(column - 1 - SHOWN, 0), column + SHOWN
    shown = "".join(each if each.isprintable() else " " for each in written[start:end]).strip()
    if start:
        shown = f"...{shown}"
    if end < len(written):
        shown += "..."
    advice = _advice(written, written[column - 1 : column])
    return f"{advice}\nLine {line}: {shown}" if shown else advice


def _advice(line: str, character: str) -> str:
    if character == "`" or line.lstrip().startswith(("```", "~~~")):
        return f"The {character or '`'} marks are a code fence. Delete the fence at the start and at the end."
    for straight, curly in (('"', _DOUBLE_QUOTES), ("'", _SINGLE_QUOTES)):
        found = [each for each in line if each in curly]
        # A string that ends in a curly quote runs on, so the parser stops somewhere after it.
        if character in found or (found and line.count(straight) % 2):
            quote = character if character in found else found[-1]
            return f"{quote} is a curly quote. Type a straight one ({straight}) in its place."
    if character.isascii():
        return "Mend that, and try again."
    if character in _DASHES:
        return f"{character} is a long dash. Type a hyphen (-) in its place."
    name = unicodedata.name(character, "character").lower()
    return f"The {name} (U+{ord(character):04X}) cannot go there. Delete it, or type a plain one."

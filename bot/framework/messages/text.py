"""Keeps users' text as text, and within Discord's limits."""

import re

# discord.utils.escape_markdown leaves <@1>, <t:1> and the inside of [a](b) live, so these are escaped one by one.
# The rest keep a link, an invitation and an HTML entity from being read as one.
_INLINE = re.compile(r"[\\*_~|`\[\]<]|:(?=//)|(?<=www)\.|\.(?=gg/|com/invite/)|&(?=#?\w+;)", re.IGNORECASE)
# Besides Discord's own blocks: CommonMark makes a heading of the line above "=", and a table of the line above ":-".
_LINE_START = re.compile(
    r"^((?:[^\S\n]|\ufeff)*[0-9]*)([#>=-]|:(?=-)|\+(?!\S)|(?<=[0-9])[.)](?!\S))",
    re.MULTILINE,
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f]")
_HARMLESS = re.compile(r"[A-Za-z0-9 ,']*")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Escape text so that it shows as typed wherever Discord reads Markdown."""
    if _HARMLESS.fullmatch(text):  # most names and states, dozens of times in a message
        return text
    shown = escaped(undirected(text))
    # An isolate keeps right-to-left text from turning the numbers after it around.
    return f"\u2068{shown}\u2069" if _RIGHT_TO_LEFT.search(text) else shown


def undirected(text: str) -> str:
    """Remove the Unicode direction marks, which could reverse the text after them."""
    return _DIRECTION_MARKS.sub("", text)


def escaped(text: str) -> str:
    """Escape all Markdown and mentions, including what is live only at the start of a line."""
    text = _LINE_START.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", text))
    text = text.replace("\\-#", "\\-\u200b#")  # some readers look for subtext after they have undone the escapes
    return text.replace("@everyone", "@\u200beveryone").replace("@here", "@\u200bhere")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def pages(lines: list[str], limit: int) -> list[str]:
    """Join whole lines into the fewest texts of at most `limit` characters."""
    found = [""]
    for line in (clip(line, limit) for line in lines):
        if found[-1] and len(found[-1]) + 1 + len(line) > limit:
            found.append("")
        found[-1] += f"\n{line}" if found[-1] else line
    return found

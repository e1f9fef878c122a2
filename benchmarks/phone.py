"""The bot's own text in a message, line by line as a phone shows it."""

import re
import textwrap
from collections.abc import Mapping
from datetime import UTC, datetime

import discord

WIDTH = 42

_MARK = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|<@!?(?P<user>\d+)>|<t:(?P<time>\d+)(?::(?P<style>\w))?>|<(?P<command>/[^:<>]+):\d+>"
    r"|^(?:-#|#{1,3}|>|>>>) |[*`\u200b\u2068\u2069]|~~|\|\||(?<!\w)_+|_+(?!\w)",
    re.MULTILINE,
)
_CLOCKS = {
    "t": "%H:%M",
    "T": "%H:%M:%S",
    "d": "%d/%m/%Y",
    "D": "%d %B %Y",
    "f": "%d %B %Y %H:%M",
    "F": "%A, %d %B %Y %H:%M",
}
_RELATIVE = "in 24 hours"  # it changes as one watches, and is always about this long


def own_lines(message: discord.Message, names: Mapping[int, str]) -> list[str]:
    """An embed with an author holds somebody's words, and so is left out."""
    texts = [rendered(message.content, names)]
    for embed in message.embeds:
        if not embed.author:
            parts = [embed.title, embed.description, *(part for f in embed.fields for part in (f.name, f.value))]
            texts += [*(rendered(part or "", names) for part in parts), embed.footer.text or ""]
    return [line for text in texts for line in wrapped(text)]


def rendered(markdown: str, names: Mapping[int, str]) -> str:
    def shown(mark: re.Match[str]) -> str:
        if mark["user"]:
            return f"@{names[int(mark['user'])]}"
        if mark["style"] == "R":
            return _RELATIVE
        if mark["time"]:
            return datetime.fromtimestamp(int(mark["time"]), UTC).strftime(_CLOCKS[mark["style"] or "f"])
        return mark["escaped"] or mark["command"] or ""

    return _MARK.sub(shown, markdown)


def wrapped(text: str) -> list[str]:
    return [
        part
        for line in text.strip().splitlines()
        for part in textwrap.wrap(line, WIDTH, break_on_hyphens=False) or [""]
    ]

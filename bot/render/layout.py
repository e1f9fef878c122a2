"""Colours, and fitting lines into embeds."""

from collections.abc import Callable
from typing import TypeVarTuple

from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import (
    MAX_CONTENT,
    MAX_DESCRIPTION,
    MAX_EMBED_TOTAL,
    MAX_OPTIONS,
    Button,
    Embed,
    Menu,
    Option,
    Post,
)
from bot.framework.messages.text import clip, pages, plain

RED, GREY, BLUE, GOLD = 0xC0392B, 0x7F8C8D, 0x3B82F6, 0xD4A017
EMBEDS_A_MESSAGE = 8  # of Discord's 10, so that their pictures fit too
BUTTONS_ACROSS = 4  # as many as a phone shows side by side
GAP = "\u200b"  # a blank line that Markdown does not fold away


def length(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)


def size(embed: Embed) -> int:
    return len(embed.author) + len(embed.title) + len(embed.description) + len(embed.footer)


def cut(lines: list[str], room: int, notice: str) -> list[str]:
    """Return as many whole lines as fit in `room` characters, ending with the notice if any are left out."""
    if length(lines) <= room:
        return lines
    room -= len(notice) + 1
    kept: list[str] = []
    for line in lines:
        if len(line) >= room:
            return [*(kept or [clip(line, room - 1)]), notice]
        kept.append(line)
        room -= len(line) + 1
    return kept


def paged(title: str, lines: list[str]) -> list[Embed]:
    texts = pages(lines, MAX_DESCRIPTION)
    several = len(texts) > 1
    return [
        Embed(title=title, description=text, footer=f"Page {page} of {len(texts)}" if several else "", colour=BLUE)
        for page, text in enumerate(texts, 1)
    ]


def menus(placeholder: str, options: list[Option], id_at: Callable[[int], str]) -> list[Menu]:
    """Split options into as many menus as they need. `id_at` gives the id of the menu that starts at an index."""
    return [
        Menu(
            placeholder=placeholder + (f" ({start + 1} and on)" if start else ""),
            id=id_at(start),
            options=options[start : start + MAX_OPTIONS],
        )
        for start in range(0, len(options), MAX_OPTIONS)
    ]


def in_rows(buttons: list[Button], most: int = BUTTONS_ACROSS) -> list[list[Button] | Menu]:
    return [buttons[start : start + most] for start in range(0, len(buttons), most)]


def in_messages(embeds: list[Embed], last: Post) -> Post:
    """Pack embeds, in order, into as few messages as hold them. The final one has the text and buttons of `last`."""
    batches: list[list[Embed]] = [[]]
    for embed in embeds:
        if len(batches[-1]) == EMBEDS_A_MESSAGE or sum(map(size, [*batches[-1], embed])) > MAX_EMBED_TOTAL:
            batches.append([])
        batches[-1].append(embed)
    last.embeds = batches.pop()
    first, *then = [*(Post(embeds=batch) for batch in batches), last]
    first.then = then
    return first


def short_post(sentences: list[str], *buttons: Button) -> Post:
    return Post(content=clip(plain(" ".join(sentences)), MAX_CONTENT), rows=[[*buttons]] if buttons else [])


Ts = TypeVarTuple("Ts")


def page_of(embeds: list[Embed], page: int, verb: Callable[[*Ts, int], ids.ComponentId], *arguments: *Ts) -> Post:
    """Return one page, with buttons whose ids end in the page that they lead to."""
    page = max(0, min(page, len(embeds) - 1))
    buttons = [
        Button(label=f"{label} ({to + 1} of {len(embeds)})", id=id_of(verb(*arguments, to)))
        for label, to in (("Back", page - 1), ("More", page + 1))
        if 0 <= to < len(embeds)
    ]
    return Post(embeds=[embeds[page]], rows=[buttons] if buttons else [])

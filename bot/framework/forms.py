"""Forms (Discord's modals): building one, reading what was typed, and handing words back after a refusal."""

from dataclasses import dataclass
from typing import Any

import discord

from bot.framework.client import Interaction
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTION_TEXT, Button, Embed, Option, Post
from bot.framework.messages.text import clip
from bot.render.wording import line
from rules.util.terms import MAX_PROSE

PROSE_OPTIONS = ("text", "say")


def submitted_values(data: Any) -> dict[str, str]:
    """A command's options or a text box's fields, by name, however deep Discord nests them."""
    if isinstance(data, list):
        return {name: value for each in data for name, value in submitted_values(each).items()}
    inner = data.get("options") or data.get("components") or data.get("component")
    value = data.get("value", ",".join(data.get("values", [])))
    return submitted_values(inner) if inner else {data.get("name") or data.get("custom_id"): str(value or "")}


def words_of(interaction: Interaction) -> str:
    """A button's id has no room for words, so one on a refusal reads them back from that message."""
    fields = submitted_values(interaction.data or {})
    typed = "\n".join(filter(None, (fields.get(name, "").strip() for name in PROSE_OPTIONS)))
    message = interaction.message
    if typed or TEXT_FIELD in fields or not (message and message.flags.ephemeral):
        return typed
    return "".join(embed.footer.text or "" for embed in message.embeds if embed.description in YOUR_WORDS)


TEXT_FIELD, SAY_FIELD = "text", "say"
YOUR_WORDS = (line("your_words"), "…")
MAX_FOOTER = 2048


@dataclass(frozen=True)
class TextField:
    """A place to type in."""

    id: str
    label: str
    hint: str = "*Italics*, **bold**, ~~strike~~, ||spoilers|| and > quotes work."
    required: bool = True
    most: int = MAX_PROSE


@dataclass(frozen=True)
class Form:
    """`text` fills the first blank. Each of `choices` is a field's id, its label and its options, the first chosen."""

    id: str
    title: str
    text: str
    choices: list[tuple[str, str, list[Option]]]
    blanks: tuple[TextField, ...] = (TextField(TEXT_FIELD, "Your words"),)


def with_words_returned(post: Post, words: str, *, secret: bool = False) -> Post:
    """A footer shows no Markdown, so a button can read the words back as they were typed.

    `secret` words get no button, since it leads to posting them.
    """
    if not words:
        return post
    # Discord trims each footer, so the break goes inside a word.
    inside = (
        at for at in range(MAX_FOOTER, 0, -1) if at >= len(words) or not any(map(str.isspace, words[at - 1 : at + 1]))
    )
    at = next(inside, MAX_FOOTER)
    halves = words[:at], words[at : at + MAX_FOOTER]
    post.embeds += [
        Embed(description=label, footer=half) for label, half in zip(YOUR_WORDS, halves, strict=True) if half
    ]
    if not secret:
        post.rows.append([Button(label="Keep my words", id=id_of(ids.Write(None, None)))])
    return post


MAX_TITLE = 45


def modal_of(box: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(box.title, MAX_TITLE), custom_id=box.id)
    for blank in box.blanks:
        filled = box.text if blank is box.blanks[0] else ""
        text: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=blank.id,
            style=discord.TextStyle.paragraph if blank.most > MAX_OPTION_TEXT else discord.TextStyle.short,
            default=filled or None,
            required=blank.required and not filled,  # emptying a draft throws it away
            max_length=blank.most,
        )
        modal.add_item(discord.ui.Label(text=blank.label, description=blank.hint, component=text))
    for field, label, choices in box.choices:
        options = [
            discord.SelectOption(label=clip(each.label, MAX_OPTION_TEXT), value=each.value, default=each is choices[0])
            for each in choices
        ]
        select: discord.ui.Select[Any] = discord.ui.Select(custom_id=field, options=options, required=False)
        modal.add_item(discord.ui.Label(text=label, component=select))
    modal.stop()  # so that discord.py keeps no copy: its id is all that the answer needs
    return modal

"""Forms (Discord's modals): building one, reading what was typed, and handing words back after a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import discord

from bot.framework.client import Interaction
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTION_TEXT, Button, Embed, Option, Post
from bot.framework.messages.text import clip
from bot.render.wording import line
from rules.util.terms import MAX_PROSE

TEXT_FIELD, SAY_FIELD = "text", "say"  # the options and fields that hold a person's own words
YOUR_WORDS = (line("your_words"), "…")  # the descriptions of the embeds that hand words back
MAX_FOOTER = 2048
MAX_TITLE = 45


@dataclass(frozen=True)
class TextField:
    id: str
    label: str
    hint: str = "*Italics*, **bold**, ~~strike~~, ||spoilers|| and > quotes work."
    required: bool = True
    max_length: int = MAX_PROSE
    default: str = ""


@dataclass(frozen=True)
class ChoiceField:
    """A field that is chosen and not typed. Its answer is the chosen values or ids, with commas between."""

    id: str
    label: str
    kind: Literal["menu", "checkboxes", "member", "file"]
    hint: str = ""
    required: bool = False
    options: Sequence[Option] = ()
    chosen: Sequence[str] = ()


@dataclass(frozen=True)
class Form:
    id: str
    title: str
    fields: Sequence[TextField | ChoiceField] = (TextField(TEXT_FIELD, "Your words"),)
    text: str = ""  # what the first field opens with
    menus: Sequence[tuple[str, str, list[Option]]] = ()  # each one's id, label and options; the first is preselected


def _chooser(field: ChoiceField) -> discord.ui.Item[Any]:
    shared: dict[str, Any] = {"custom_id": field.id, "required": field.required, "min_values": int(field.required)}
    options: list[dict[str, Any]] = [
        {
            "label": clip(each.label, MAX_OPTION_TEXT),
            "value": each.value,
            "description": clip(each.description, MAX_OPTION_TEXT) or None,
            "default": each.value in field.chosen,
        }
        for each in field.options
    ]
    match field.kind:
        case "menu":
            return discord.ui.Select(options=[discord.SelectOption(**each) for each in options], **shared)
        case "checkboxes":
            boxes = [discord.CheckboxGroupOption(**each) for each in options]
            return discord.ui.CheckboxGroup(options=boxes, max_values=len(boxes), **shared)
        case "member":
            return discord.ui.UserSelect(default_values=[discord.Object(each) for each in field.chosen], **shared)
        case "file":
            return discord.ui.FileUpload(**shared)


def modal_of(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(form.title, MAX_TITLE), custom_id=form.id)
    for field in form.fields:
        if isinstance(field, ChoiceField):
            modal.add_item(
                discord.ui.Label(text=field.label, description=field.hint or None, component=_chooser(field))
            )
            continue
        filled = form.text if field is form.fields[0] else ""
        text: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=field.id,
            style=discord.TextStyle.paragraph if field.max_length > MAX_OPTION_TEXT else discord.TextStyle.short,
            default=filled or field.default or None,
            required=field.required and not filled,  # emptying a draft throws it away
            max_length=field.max_length,
        )
        modal.add_item(discord.ui.Label(text=field.label, description=field.hint or None, component=text))
    for menu, label, choices in form.menus:
        options = [
            discord.SelectOption(
                label=clip(each.label, MAX_OPTION_TEXT),
                value=each.value,
                description=each.description or None,
                default=each is choices[0],
            )
            for each in choices
        ]
        select: discord.ui.Select[Any] = discord.ui.Select(custom_id=menu, options=options, required=False)
        modal.add_item(discord.ui.Label(text=label, component=select))
    modal.stop()  # so that discord.py keeps no copy: its id is all that the answer needs
    return modal


def submitted_values(data: Any) -> dict[str, str]:
    """Return a command's options or a form's fields by name, however deep Discord nests them."""
    if isinstance(data, list):
        return {name: value for each in data for name, value in submitted_values(each).items()}
    inner = data.get("options") or data.get("components") or data.get("component")
    value = data.get("value", ",".join(data.get("values", [])))
    return submitted_values(inner) if inner else {data.get("name") or data.get("custom_id"): str(value or "")}


def words_of(interaction: Interaction) -> str:
    """Return the prose that a user typed. For a button on a refusal, read it back from that message's footers."""
    fields = submitted_values(interaction.data or {})
    typed = "\n".join(filter(None, (fields.get(name, "").strip() for name in (TEXT_FIELD, SAY_FIELD))))
    message = interaction.message
    if typed or TEXT_FIELD in fields or not (message and message.flags.ephemeral):
        return typed
    return "".join(embed.footer.text or "" for embed in message.embeds if embed.description in YOUR_WORDS)


def in_footers(words: str) -> tuple[str, str]:
    """Split words over two footers. Discord trims each footer, so the break goes inside a word."""
    inside = (
        at for at in range(MAX_FOOTER, 0, -1) if at >= len(words) or not any(map(str.isspace, words[at - 1 : at + 1]))
    )
    at = next(inside, MAX_FOOTER)
    return words[:at], words[at : at + MAX_FOOTER]


def with_words_returned(post: Post, words: str, *, secret: bool = False) -> Post:
    """Add a user's words to a refusal, in footers, where Markdown is not read and a button can recover them.

    `secret` words get no button, since it leads to posting them.
    """
    if not words:
        return post
    halves = in_footers(words)
    post.embeds += [
        Embed(description=label, footer=half) for label, half in zip(YOUR_WORDS, halves, strict=True) if half
    ]
    if not secret:
        post.rows.append([Button(label="Keep my words", id=id_of(ids.Write(None, None)))])
    return post

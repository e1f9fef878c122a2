"""The words that came with an interaction, so that a refusal can hand them back."""

from typing import Any

from bot.present.drafting import TEXT_FIELD, YOUR_WORDS
from bot.visit.client import Interaction

PROSE_OPTIONS = ("text", "say")


def given(data: Any) -> dict[str, str]:
    """A command's options or a text box's fields, by name, however deep Discord nests them."""
    if isinstance(data, list):
        return {name: value for each in data for name, value in given(each).items()}
    inner = data.get("options") or data.get("components") or data.get("component")
    value = data.get("value", ",".join(data.get("values", [])))
    return given(inner) if inner else {data.get("name") or data.get("custom_id"): str(value or "")}


def words_of(interaction: Interaction) -> str:
    """A button's id has no room for words, so one on a refusal reads them back from that message."""
    fields = given(interaction.data or {})
    typed = "\n".join(filter(None, (fields.get(name, "").strip() for name in PROSE_OPTIONS)))
    message = interaction.message
    if typed or TEXT_FIELD in fields or not (message and message.flags.ephemeral):
        return typed
    return "".join(embed.footer.text or "" for embed in message.embeds if embed.description in YOUR_WORDS)

"""An action's form: building it, reading it as a command's options, and keeping its entries after a mistake."""

from collections.abc import Mapping

from discord import AppCommandOptionType, app_commands

from bot.features.desk.actions import Action, Field
from bot.framework import relay
from bot.framework.commands import Command
from bot.framework.context import Context
from bot.framework.forms import TEXT_FIELD, ChoiceField, TextField, in_footers
from bot.framework.messages.post import MAX_OPTION_TEXT, MAX_OPTIONS, Embed, Option
from rules.model.state import Encounter
from rules.util.refusal import Refusal
from rules.util.terms import MAX_PROSE

Entries = Mapping[str, str]  # what a form holds, by the ids of its fields
BOXES, TYPED = "boxes", "_typed"
LONGEST = {TEXT_FIELD: MAX_PROSE, "squares": 1000}  # so that one message can hand a whole form back


def _fields(action: Action, command: Command) -> list[tuple[Field, app_commands.Parameter]]:
    options = relay.options_of(command)
    return [(field, options[field.option]) for field in action.fields]


def _labels(action: Action) -> dict[str, str]:
    labels: dict[str, str] = {}
    for field in action.fields:
        labels |= {field.option: field.label, field.option + TYPED: "Or type it"}
    return labels | {BOXES: "Options"}


def current_entries(action: Action, encounter: Encounter) -> Entries:
    values = action.current(encounter)
    entries = {BOXES: ",".join(box.label for box in action.boxes if values.get(box.option) == box.on)}
    for field in action.fields:
        text = str(values.get(field.option, ""))
        entries[field.option] = next((label for label, value in field.choices.items() if value == text), text)
    return entries


async def form_fields(
    ctx: Context, action: Action, given: Mapping[str, str], entries: Entries
) -> list[TextField | ChoiceField]:
    """Return the form's fields, filled with `entries`. `given` are the options that the form does not ask for."""
    command, labels = relay.command_named(ctx.interaction, action.command), _labels(action)
    fields: list[TextField | ChoiceField] = []
    for field, option in _fields(action, command):
        name, entry, required = field.option, entries.get(field.option, ""), field.required or option.required
        offers = [Option(label=label, value=label) for label in field.choices]
        if not (offers or field.as_text):
            offers = await relay.offers(ctx.interaction, command, option, given)
        if option.type is AppCommandOptionType.attachment:
            fields.append(ChoiceField(name, field.label, "file", field.hint, required))
        elif option.type is AppCommandOptionType.user:
            fields.append(ChoiceField(name, field.label, "member", field.hint, required, chosen=entry.split()))
        elif offers and field.or_typed:
            fields.append(ChoiceField(name, field.label, "menu", field.hint, False, offers, [entry]))
            typed, hint = name + TYPED, "Only if the list above lacks it"
            fields.append(TextField(typed, labels[typed], hint, False, MAX_OPTION_TEXT, entries.get(typed, "")))
        elif 0 < len(offers) < MAX_OPTIONS:  # a full list may have left some out
            fields.append(ChoiceField(name, field.label, "menu", field.hint, required, offers, [entry]))
        else:
            longest = LONGEST.get(name, MAX_OPTION_TEXT)
            if option.type is AppCommandOptionType.string and option.max_value:
                longest = min(longest, int(option.max_value))
            fields.append(TextField(name, field.label, field.hint, required, longest, entry))
    if boxes := [Option(label=box.label, value=box.label) for box in action.boxes]:
        ticked = entries.get(BOXES, "").split(",")
        fields.append(ChoiceField(BOXES, labels[BOXES], "checkboxes", options=boxes, chosen=ticked))
    return fields


def options_from(ctx: Context, action: Action, command: Command, entries: Entries) -> dict[str, object]:
    """Read a submitted form as the options of its command. What was left empty is left out."""
    ticked = entries.get(BOXES, "").split(",")
    values: dict[str, object] = {box.option: box.off for box in action.boxes if box.off is not None}
    chosen: dict[str, str] = {}
    for box in action.boxes:
        if box.label in ticked:
            if chosen.setdefault(box.option, box.label) != box.label:
                raise Refusal("invalid", f'Tick only one of "{chosen[box.option]}" and "{box.label}".')
            values[box.option] = box.on
    for field, option in _fields(action, command):
        text = entries.get(field.option + TYPED, "").strip() or entries.get(field.option, "")
        text = ctx.words if field.option == TEXT_FIELD else " ".join(text.split())
        if text:
            values[field.option] = relay.value_of(option, field.choices.get(text, text), field.label)
        elif field.required or option.required:
            raise Refusal("invalid", f'Fill in "{field.label}".')
    return values


def entries_as_embeds(action: Action, entries: Entries) -> list[Embed]:
    """Put entries in footers, where Markdown is not read. The message is all that remembers them."""
    return [
        Embed(description=label, footer=part)
        for name, label in _labels(action).items()
        for part in in_footers(entries.get(name, "").strip())
        if part and name != "file"  # a form cannot be opened with one
    ]


def kept_entries(ctx: Context, action: Action) -> Entries:
    """Return the entries in the message that was pressed, if it is one that handed a form back."""
    embeds = ctx.interaction.message.embeds if ctx.interaction.message else []
    kept = {
        name: "".join(embed.footer.text or "" for embed in embeds if embed.description == label)
        for name, label in _labels(action).items()
    }
    return {name: text for name, text in kept.items() if text}

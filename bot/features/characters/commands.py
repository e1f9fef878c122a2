"""/character create, edit, delete and export."""

from collections.abc import Callable, Iterable
from inspect import Signature, signature

import discord
from discord import app_commands

from bot.db.house_rules import active_pack
from bot.features.campaign.charges import charge_named, charge_offers
from bot.features.characters import notices
from bot.features.characters.deck import own_sheet_post
from bot.features.characters.making import KEEPS_THE_OLD, add_new, create_character, edit_in_charge
from bot.features.characters.sheets.fields import LISTS, amend, choices_in, column_named, items_of, with_note
from bot.features.characters.show import NONE_YET, Format, file_of
from bot.features.characters.store import roster
from bot.features.characters.views import announce_waiting
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, Callback, Line, NewName, slash
from bot.framework.context import Context
from bot.framework.messages.post import MAX_OPTION_TEXT, Post
from bot.framework.messages.text import plain
from bot.render.describe import counted
from rules.content.pack import Pack
from rules.content.sheet import MAX_STAT, Sheet
from rules.util.names import find, fold
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, Hand

Score = app_commands.Range[int, 1, MAX_STAT]
Speed = app_commands.Range[int, 1, MAX_MAP_SIDE]


async def _pack(interaction: Interaction) -> Pack:
    return await active_pack(interaction.client.database, interaction.guild_id or 0)


async def _own(interaction: Interaction) -> list[Sheet]:
    return await roster.characters(interaction.client.database, interaction.guild_id or 0, interaction.user.id)


@autocomplete.completer
async def own_characters(interaction: Interaction) -> list[autocomplete.Offer]:
    return [(sheet.name, sheet.text) for sheet in await _own(interaction)]


@autocomplete.completer
async def own_or_members(interaction: Interaction) -> list[autocomplete.Offer]:
    if (member := interaction.namespace.member) and member.id != interaction.user.id:
        return await charge_offers(interaction)
    return [(sheet.name, sheet.text) for sheet in await _own(interaction)]


@autocomplete.completer
async def archetypes(interaction: Interaction) -> list[autocomplete.Offer]:
    return autocomplete.entries((await _pack(interaction)).characters)


def _column_completer(column: str) -> autocomplete.Completer:
    """Return the autocomplete for a column. In a list it completes the last item, and keeps those before it."""

    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        notes: dict[str, str] = {}

        @autocomplete.completer
        async def names(interaction: Interaction) -> list[autocomplete.Offer]:
            pack = await _pack(interaction)
            choices = choices_in(pack, column)
            if column in ("deck", "spells", "kit"):
                notes.update({name: pack.playable[key].text for key, name in choices.items()})
            return [(name, "") for name in (*choices.values(), "none")]

        # The full stop makes an item of the blank after a last comma.
        *earlier, last = items_of(f"{typed}.") if column in LISTS else [f"{typed}."]
        values = {
            ", ".join([*earlier, choice.value]): notes.get(choice.value, "")
            for choice in await names(interaction, last.removesuffix("."))
        }
        return [
            app_commands.Choice(name=with_note(value, note, MAX_OPTION_TEXT), value=value)
            for value, note in values.items()
            if len(value) <= MAX_OPTION_TEXT
        ]

    return complete


def _sheet_options(
    mws: Score | None = None,
    rws: Score | None = None,
    strength: Score | None = None,
    agl: Score | None = None,
    tgh: Score | None = None,
    mnd: Score | None = None,
    cha: Score | None = None,
    per: Score | None = None,
    speed: Speed | None = None,
    dominant: Hand | None = None,
    weapon: str | None = None,
    shield: str | None = None,
    armour: str | None = None,
    caster: str | None = None,
    deck: str | None = None,
    spells: str | None = None,
    spare_weapons: str | None = None,
    description: Line | None = None,
    kit: str | None = None,
) -> None:
    """Declare the options that create and edit share. Never called: `_changes` reads their values."""


def _with_sheet_options(handler: Callback) -> Callback:
    """Put the shared options in place of the handler's `**_`, in the signature that discord.py reads."""
    *own, _ = signature(handler).parameters.values()
    vars(handler)["__signature__"] = Signature([*own, *signature(_sheet_options).parameters.values()])
    completed = ("weapon", "shield", "armour", "caster", *(each for each in LISTS if each != "lacks"))
    decorators: list[Callable[[Callback], Callback]] = [
        app_commands.rename(strength="str"),
        app_commands.autocomplete(**{column: _column_completer(column) for column in completed}),
        app_commands.describe(
            mws="Melee weapon skill",
            rws="Ranged weapon skill",
            strength="Strength",
            agl="Agility",
            tgh="Toughness",
            mnd="Mind",
            cha="Charisma",
            per="Perception",
            speed="Squares in one move",
            dominant="The weapon hand",
            weapon="The weapon in hand, or none",
            shield="A shield, or none",
            armour="A suit of armour, or none",
            caster="A caster type, or none",
            deck="The whole deck, as in Feint, Brace x2. Or leave it out, and choose from the reply's menus",
            spells="All spells known, with commas",
            spare_weapons="All spare weapons, with commas",
            description="A line about them, or none",
            kit="All items carried, as in Bandage x2, Antidote. Or none",
        ),
    ]
    for decorate in decorators:
        handler = decorate(handler)
    return handler


def _changes(interaction: Interaction) -> dict[str, str | int | None]:
    """Return the values of the given options that are named after a sheet's columns."""
    return {column: value for option, value in interaction.namespace if (column := column_named(option))}


def _named(typed: str, sheets: Iterable[Sheet]) -> Sheet:
    options = [(sheet.name, sheet) for sheet in sheets]
    if not options:
        raise Refusal("unknown", NONE_YET)
    return find(typed, options, "character of yours")


@slash("Make a character, starting from a ready-made one", group=CHARACTER_GROUP)
@app_commands.describe(name="What they are called", archetype="The ready-made character to start from")
@app_commands.autocomplete(archetype=archetypes)
@_with_sheet_options
async def create(interaction: Interaction, name: NewName, archetype: str, **_: object) -> None:
    ctx = Context.of(interaction)
    sheet = await create_character(ctx, archetype, _changes(interaction))
    await ctx.show(await own_sheet_post(ctx, sheet, "Saved. Bring them into a fight with /join."))
    await announce_waiting(ctx, [ctx.user])


@slash("Change one of your characters, or one in your charge", group=CHARACTER_GROUP)
@app_commands.describe(
    character="Whom to change", member="Whose, if not yours: a player in your charge", name="A new name"
)
@app_commands.autocomplete(character=own_or_members)
@_with_sheet_options
async def edit(
    interaction: Interaction,
    character: str,
    member: discord.User | None = None,
    name: NewName | None = None,
    **_: object,
) -> None:
    ctx, pack, changes = Context.of(interaction), await _pack(interaction), _changes(interaction)
    if not changes:
        raise Refusal("invalid", "Say what to change, with an option such as str, weapon or name.")
    if member and member.id != ctx.user:
        await edit_in_charge(ctx, await charge_named(interaction, character, member), changes)
        await announce_waiting(ctx, [member.id])
        return

    def change(own: roster.Roster) -> Sheet:
        old = own.pop(roster.key_of(own, _named(character, own.values()).name))
        return add_new(own, amend(pack, old, changes))

    sheet = await roster.revise(ctx.bot.database, ctx.guild, ctx.user, change, vetted=ctx.caller.manager)
    await ctx.show(await own_sheet_post(ctx, sheet, f"Saved. {KEEPS_THE_OLD}"))
    await announce_waiting(ctx, [ctx.user])


@slash("Delete one of your characters", group=CHARACTER_GROUP)
@app_commands.describe(character="Whom to delete")
@app_commands.autocomplete(character=own_characters)
async def delete(interaction: Interaction, character: str) -> None:
    ctx = Context.of(interaction)

    def remove(own: roster.Roster) -> Sheet:
        sheet = _named(character, own.values())
        if fold(character) != fold(sheet.name):
            raise Refusal("unknown", f"To delete {sheet.name}, give the whole name.")
        return own.pop(roster.key_of(own, sheet.name))

    sheet = await roster.revise(ctx.bot.database, ctx.guild, ctx.user, remove)
    text = f"Deleted {plain(sheet.name)}. To bring them back, give this file to /character import."
    await ctx.show(Post(content=text), file=file_of([sheet], "JSON"))
    await notices.tidy(ctx)


@slash("Download your characters as a file", group=CHARACTER_GROUP)
@app_commands.describe(character="Only this one, not all", format="CSV opens in a spreadsheet. JSON if left out")
@app_commands.autocomplete(character=own_characters)
async def export(interaction: Interaction, character: str | None = None, format: Format = "JSON") -> None:
    sheets = await _own(interaction)
    if character or not sheets:
        sheets = [_named(character or "", sheets)]
    text = f"{counted(len(sheets), 'character')}, as {format}. /character import reads this file."
    await Context.of(interaction).show(Post(content=text), file=file_of(sheets, format))

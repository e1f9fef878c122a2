"""/gm commands that change one combatant."""

from collections.abc import Callable
from typing import get_args

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.db.house_rules import active_pack
from bot.features.campaign.charges import WHOSE, Member, anyone_or_charges, fight_here, outside_the_fight
from bot.features.campaign.wounding import KINDS, edit_carried
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, Short, slash
from bot.framework.context import Context
from bot.framework.parsing import combatant_named, entry_named, square_named
from bot.render.events.edits import WOUND_KINDS
from rules.combat.aim_names import place_named, places_on
from rules.combat.aims import remaining_parts
from rules.content.tables import Resource
from rules.flow.between_fights import FRESH
from rules.flow.edits_at_rest import editable
from rules.model import commands
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.authority import require_gm
from rules.session.session import Session
from rules.util.names import find, fold
from rules.util.numbers import PERCENT, read_number
from rules.util.refusal import Refusal
from rules.util.terms import words

WHO = "The combatant"
WHO_OR_CHARGE = "The combatant, or between fights a character in your charge"
STATES: dict[str, commands.RuledState] = {words(state): state for state in get_args(commands.RuledState)}
_POINTS = ("", "point", "points", "pt", "pts")
_SPELT_OUT: dict[str, dict[str, float]] = {"l": {"litre": 1, "litres": 1, "liter": 1, "liters": 1, "ml": 0.001}}


def level_named(typed: str, table: Resource, now: float) -> float:
    """Parse a percentage, an amount in the displayed unit, or points, into points. A signed one is added to `now`."""
    text, unit = typed.strip().casefold(), table.unit.casefold()
    scales = dict.fromkeys(_POINTS, 1.0) | dict.fromkeys(PERCENT, table.maximum / 100)
    scales |= {word: share * table.per_unit for word, share in _SPELT_OUT.get(unit, {}).items()}
    number = read_number(text, no_thousands=not text.endswith("ml") and (table.maximum < 1000 or "%" in text))
    bare = read_number(text.removesuffix(unit), no_thousands=table.maximum < 1000 * table.per_unit)
    # A pack's unit need not be a word, so it is taken off before the number is read.
    if unit and unit != "%" and text.endswith(unit) and bare and not bare.unit:
        number, scale = bare, float(table.per_unit)
    elif number and number.unit in scales:
        scale = scales[number.unit]
        if unit and not number.unit and 0 < abs(number.value) <= table.maximum / table.per_unit:
            form = "+g" if number.signed else "g"
            shown, percent = format(number.value, form), format(number.value / table.maximum * 100, form)
            raise Refusal(
                "invalid", f"Is that {shown} {table.unit}, or points? Type {shown}{table.unit} or {percent}%."
            )
    else:
        amount = f"an amount such as 1.5{table.unit}, " if unit else ""
        raise Refusal(
            "invalid",
            f"Give {table.name.lower()} as a percentage such as 40%, {amount}or points from 0 to {table.maximum:g}. "
            "A + or - in front adds or takes away.",
        )
    points = number.value * scale
    return round(min(max(now + points, 0), table.maximum) if number.signed else points, 6)


async def submit_edit(interaction: Interaction, typed: str, make: Callable[[Scene, Combatant], commands.Edit]) -> None:
    ctx = Context.of(interaction)

    def build(session: Session) -> commands.Edit:
        require_gm(session.encounter, ctx.caller)
        return make(session.scene, combatant_named(session.scene, typed))

    hidden = combatant_named((await ctx.gm_session()).scene, typed).hidden
    await ctx.submit(build, discreet=hidden)


async def _edit_body(
    interaction: Interaction, typed: str, member: Member, make: Callable[[Scene, Combatant], commands.Edit]
) -> None:
    if charge := await outside_the_fight(interaction, typed, member):
        await edit_carried(Context.of(interaction), charge, make)
    else:
        await submit_edit(interaction, typed, make)


def _wounds(who: Combatant) -> dict[str, int]:
    return {f"{n + 1}. {words(wound.location)}: {words(wound.part)}": n for n, wound in enumerate(who.wounds)}


async def _subject(interaction: Interaction) -> tuple[Scene, Combatant]:
    typed = autocomplete.filled(interaction, "who") or ""
    if charge := await outside_the_fight(interaction, typed, interaction.namespace.member):
        scene = editable(charge.pack, charge.state.sheet, charge.state.carried or FRESH)
        return scene, scene.combatants[0]
    scene = await autocomplete.gm_scene(interaction)
    return scene, combatant_named(scene, typed)


@autocomplete.completer
async def resources(interaction: Interaction) -> list[autocomplete.Offer]:
    if scene := await fight_here(interaction):
        return autocomplete.entries(scene.pack.resources)
    pack = await active_pack(interaction.client.database, interaction.guild_id or 0)
    return autocomplete.entries({key: each for key, each in pack.resources.items() if each.carried != "none"})


@autocomplete.completer
async def places(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await _subject(interaction)
    body, found = scene.body(who), places_on(scene, who)
    return [(label, "") for label, place in found.items() if place[0] not in body.severed and place not in body.lost]


@autocomplete.completer
async def wounds(interaction: Interaction) -> list[autocomplete.Offer]:
    _, who = await _subject(interaction)
    return [("all", ""), *((name, KINDS[who.wounds[n].severity]) for name, n in reversed(_wounds(who).items()))]


@autocomplete.completer
async def states(_: Interaction) -> list[autocomplete.Offer]:
    return [(name, "") for name in STATES]


@slash("Give a wound, with its pain, trauma and bleeding", group=GM_GROUP)
@app_commands.describe(who=WHO_OR_CHARGE, member=WHOSE, where="A location, or a part of it", kind="How bad it is")
@app_commands.autocomplete(who=anyone_or_charges, where=places)
@app_commands.choices(kind=[Choice(name=kind, value=kind) for kind in WOUND_KINDS])
async def wound(
    interaction: Interaction, who: str, where: str, kind: str = "injury", member: discord.User | None = None
) -> None:
    def make(scene: Scene, victim: Combatant) -> commands.Edit:
        location, part = place_named(where, places_on(scene, victim), f"place on {victim.name}")
        part = part or remaining_parts(scene, victim, location)[0]
        severity, grade = WOUND_KINDS[kind]
        return commands.GiveWound(who=victim.id, location=location, part=part, severity=severity, grade=grade)

    await _edit_body(interaction, who, member, make)


@slash("Clear a wound, with its pain and trauma", group=GM_GROUP)
@app_commands.describe(who=WHO_OR_CHARGE, member=WHOSE, which="The wound, or all")
@app_commands.rename(which="wound")
@app_commands.autocomplete(who=anyone_or_charges, which=wounds)
async def heal(interaction: Interaction, who: str, which: str, member: discord.User | None = None) -> None:
    def make(_: Scene, patient: Combatant) -> commands.Edit:
        index = None if fold(which) == "all" else place_named(which, _wounds(patient), "wound")
        return commands.ClearWound(who=patient.id, index=index)

    await _edit_body(interaction, who, member, make)


@slash("Set someone's blood, pain, trauma or morale", name="set", group=GM_GROUP)
@app_commands.describe(
    who=WHO_OR_CHARGE,
    member=WHOSE,
    resource="What to set",
    value="Such as 40%, 3.5L or points; with + or - it adds or takes away",
)
@app_commands.autocomplete(who=anyone_or_charges, resource=resources)
async def set_resource(
    interaction: Interaction, who: str, resource: str, value: Short, member: discord.User | None = None
) -> None:
    def make(scene: Scene, bearer: Combatant) -> commands.Edit:
        name = entry_named(resource, scene.pack.resources, "resource")
        level = level_named(value, scene.pack.resources[name], bearer.resources.get(name, 0))
        return commands.SetResource(who=bearer.id, resource=name, value=level)

    await _edit_body(interaction, who, member, make)


@slash("Rule that someone is standing, knocked out, dead or out of the fight", group=GM_GROUP)
@app_commands.describe(who=WHO, state="What they are now")
@app_commands.autocomplete(who=autocomplete.anyone, state=states)
async def state(interaction: Interaction, who: str, state: str) -> None:
    ruled = find(state, STATES.items(), "state")
    await submit_edit(interaction, who, lambda _, subject: commands.SetState(who=subject.id, state=ruled))


@slash("Put someone on a square, on another side, or elsewhere in the turn order", group=GM_GROUP)
@app_commands.describe(
    who=WHO, at="A square such as C4", side="Their new side", initiative="Their new initiative; the highest acts first"
)
@app_commands.autocomplete(who=autocomplete.anyone, side=autocomplete.sides)
async def place(
    interaction: Interaction, who: str, at: Short | None = None, side: str | None = None, initiative: int | None = None
) -> None:
    if not (at or side) and initiative is None:
        raise Refusal("invalid", "Give a square with the at option, or a side, or an initiative.")
    square = square_named(at) if at else None
    await submit_edit(
        interaction, who, lambda _, subject: commands.Place(who=subject.id, at=square, side=side, initiative=initiative)
    )


@slash("Let a player run a character or an NPC", name="hand-over", group=GM_GROUP)
@app_commands.describe(
    who=WHO, to="Who runs it from now on; you, if left out", tactics="Let an NPC fight by itself again"
)
@app_commands.autocomplete(who=autocomplete.anyone)
async def hand_over(
    interaction: Interaction, who: str, to: discord.Member | None = None, tactics: bool = False
) -> None:
    if to and to.bot:
        raise Refusal("invalid", "A bot cannot take turns. Choose a person.")
    if to and tactics:
        raise Refusal("invalid", "Hand them to a member or to their tactics, and leave the other option out.")

    def make(_: Scene, subject: Combatant) -> commands.Edit:
        if tactics and not subject.npc:
            raise Refusal("invalid", f"{subject.name} is a player's character. For their tactics to play, use /away.")
        owner = to.id if to else interaction.user.id if subject.npc and not tactics else None
        return commands.HandOver(who=subject.id, owner=owner)

    await submit_edit(interaction, who, make)


@slash("Show players a creature's numbers only as words, or reveal them", group=GM_GROUP)
@app_commands.describe(who=WHO, hidden="False reveals them")
@app_commands.autocomplete(who=autocomplete.anyone)
async def hide(interaction: Interaction, who: str, hidden: bool = True) -> None:
    await submit_edit(interaction, who, lambda _, subject: commands.Hide(who=subject.id, hidden=hidden))

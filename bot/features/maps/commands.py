"""/map, the Map button, and /gm map: the map's size, picture, rooms and terrain, and where the party musters."""

import re
from typing import Literal

import discord
from discord import app_commands

from bot import workers
from bot.features.maps.importing import MAX_MEGABYTES, bring_map
from bot.features.turns.recap import add_recap
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, Short, Squares, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.pictures import MapPicture
from bot.framework.messages.post import Button, Post
from bot.framework.options import acting_as
from bot.framework.parsing import combatant_named, entry_named, is_whole_name, square_named
from bot.framework.router import combatant_at, component, require_encounter
from bot.framework.when import WHEN, When, moments, submit_or_cue
from bot.render.layout import page_of
from bot.render.status import map_pages, whole_map_button
from rules.combat.choosing.legality import check_difficulty, not_in_these_rules
from rules.content.core import core_pack
from rules.content.preset import MIN_MAP_SIDE, PlannedDoor
from rules.content.tables import WALL
from rules.flow.lineup import MAP_SIZES
from rules.model.commands import Redraw
from rules.model.marks import Removal
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.authority import require_control, usual_actor
from rules.session.session import Caller, Session
from rules.util.door_names import door_name, parse_doors
from rules.util.grid import blocks, parse_blocks, parse_squares, square_name
from rules.util.names import fold
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE
from rules.util.walls import UNIT

BARE = ("bare", "bare ground", "clear", "floor", "open", "none")
MOST_ROOMS = 200


@autocomplete.completer
async def terrains(interaction: Interaction) -> list[autocomplete.Offer]:
    scene = await autocomplete.scene_of(interaction)
    return [*autocomplete.entries(scene.pack.terrain), ("Bare", "Takes terrain away")]


@autocomplete.completer
async def doors(interaction: Interaction) -> list[autocomplete.Offer]:
    offers = []
    for door in (await autocomplete.gm_scene(interaction)).encounter.doors:
        x1, y1, x2, y2 = door.line
        beside = max(0, (x1 + x2 - 1) // (2 * UNIT)), max(0, (y1 + y2 - 1) // (2 * UNIT))
        offers.append((f"Door {door.number}", f"{door.state}, by {square_name(beside)}"))
    return offers


def _rooms_named(typed: str) -> str:
    """Return each block as it was typed, since two that touch are still two rooms."""
    named = (":".join(map(square_name, dict.fromkeys(corners))) for corners in parse_blocks(typed))
    rooms = list(dict.fromkeys(named))
    if len(rooms) > MOST_ROOMS:
        raise Refusal("limit", f"Give up to {MOST_ROOMS} rooms at a time.")
    return " ".join(rooms)


def _terrain_named(scene: Scene, typed: str) -> str | None:
    """Return the id of the terrain with this name or description, or None for bare ground."""
    table = scene.pack.terrain
    for name in (typed, fold(typed).removesuffix("s")):
        if is_whole_name(name, table.values()):
            return entry_named(name, table, "terrain")
    if fold(typed) in BARE:
        return None
    words = set(fold(typed).split())
    described = [
        key for key, kind in table.items() if words & set(re.findall(r"\w{3,}", fold(f"{kind.name} {kind.text}")))
    ]
    if len(described) != 1 and is_whole_name(typed, core_pack().terrain.values()):
        raise not_in_these_rules(f"{fold(typed)} terrain. See the suggestions for what they have")
    return described[0] if len(described) == 1 else entry_named(typed, table, "terrain")


@slash("Upload a map, draw rooms and doors, lay terrain, or change the map's size", name="map", group=GM_GROUP)
@app_commands.describe(
    file=f"A picture of a map, or a Universal VTT export such as a .dd2vtt, of up to {MAX_MEGABYTES} MB",
    width=f"Columns, from {MIN_MAP_SIDE} to {MAX_MAP_SIDE}. With a picture: how many squares it is across",
    height=f"Rows, from {MIN_MAP_SIDE} to {MAX_MAP_SIDE}",
    room="A block of squares to put thin walls round, such as C3:F7",
    door="Two squares to put a door between, such as F5-G5, or a door's number",
    state="What that door is now. A new one is shut; a gap is an opening with no door",
    difficulty="Of forcing or picking that door: above 0 is easier, below 0 is harder",
    remove="Take away all rooms and doors, or the picture",
    walls="Squares to wall up, such as C4 F1:F5",
    clear="Squares to leave bare again, such as A1:Z26",
    terrain="A kind of ground, such as water, pit or fire",
    squares="Where to lay that terrain, such as G1:H4 G7:H10. With a file: the part of it to use",
    muster="The square where players' characters appear as they join",
    when=WHEN,
)
@app_commands.autocomplete(terrain=terrains, door=doors, when=moments)
async def redraw(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    width: int | None = None,
    height: int | None = None,
    room: Squares = "",
    door: Short | None = None,
    state: Literal["open", "shut", "locked", "wall", "gap"] | None = None,
    difficulty: int | None = None,
    walls: Squares = "",
    clear: Squares = "",
    terrain: str | None = None,
    squares: Squares = "",
    muster: Short | None = None,
    remove: Removal | None = None,
    when: When | None = None,
) -> None:
    ctx, at = Context.of(interaction), square_named(muster) if muster else None
    if not door and (state or difficulty is not None):
        raise Refusal("invalid", "Say which door, as in door:F5-G5 or door:2.")
    if file:
        if room or door or walls or clear or terrain or remove or when:
            raise Refusal("invalid", "A file goes with width, height, squares and muster only. Do the rest afterwards.")
        if any(side is not None and side < MIN_MAP_SIDE for side in (width, height)):
            raise Refusal("limit", MAP_SIZES)
        await bring_map(ctx, file, width, height, squares, at)
        return
    rooms, named = _rooms_named(room), parse_doors(door) if door else []
    if not state and difficulty is None and any(isinstance(each, int) for each in named):
        raise Refusal("invalid", "Give that door a state, such as locked, or a difficulty.")
    if bool(terrain) != bool(parse_squares(squares)):
        raise Refusal("invalid", "Give terrain and squares together, as in terrain:water squares:G1:H10.")
    draws = parse_squares(f"{walls} {clear}") or terrain or rooms or door or remove
    if width is None and height is None and not (draws or muster):
        raise Refusal(
            "invalid",
            "Give a width, a height, a file, a room such as C3:F7, a door, terrain and its squares, "
            "walls such as C4 F1:F5, or squares to clear.",
        )
    if not all(side is None or MIN_MAP_SIDE <= side <= MAX_MAP_SIDE for side in (width, height)):
        raise Refusal("limit", MAP_SIZES)
    if muster and when:
        raise Refusal("invalid", "The party musters before the fight. Give muster without when.")

    def make(scene: Scene) -> Redraw:
        typed: dict[str | None, str] = {None: clear, WALL: walls}
        if terrain:
            kind = _terrain_named(scene, terrain)
            typed[kind] = f"{typed.get(kind, '')} {squares}"
        areas = {kind: blocks(parse_squares(text)) for kind, text in typed.items()}
        laid = {kind: area for kind, area in areas.items() if kind and area}
        check_difficulty(scene, difficulty or 0)
        planned = [PlannedDoor(at=door_name(each), state=state, difficulty=difficulty) for each in named]
        return Redraw(
            width=width,
            height=height,
            clear=areas[None],
            terrain=laid,
            rooms=rooms,
            doors=planned,
            muster=at,
            remove=remove,
        )

    await submit_or_cue(ctx, when, make)


@slash("See the map, and where you can move, privately", name="map")
@acting_as
async def show_map(interaction: Interaction, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    session = await ctx.session()
    who = combatant_named(session.scene, actor) if actor else None
    await ctx.show(await workers.run(ctx.guild, map_view, session, ctx.caller, who))


@component(ids.Map, ids.WholeMap)
async def map_button(ctx: Context, pressed: ids.Map) -> None:
    await add_recap(ctx, pressed.encounter)
    session = require_encounter(await ctx.session(), pressed.encounter)
    mover = None if pressed.who is None else combatant_at(session, pressed.who)
    whole = isinstance(pressed, ids.WholeMap)
    await ctx.show(await workers.run(ctx.guild, map_view, session, ctx.caller, mover, pressed.page, whole))


def map_view(session: Session, caller: Caller, who: Combatant | None, page: int = 0, whole: bool = False) -> Post:
    """Show the map with the reach of `who`, or else of the caller's character, preferring one whose turn it is."""
    encounter = session.encounter
    if who:
        require_control(encounter, caller, who)
    else:
        who = usual_actor(encounter, caller)
    mover = who.id if who else None
    post = page_of(
        map_pages(session.scene, who, whole=whole), page, ids.WholeMap if whole else ids.Map, session.id, mover
    )
    if isinstance(picture := post.embeds[0].image, MapPicture) and picture.part:
        post.rows.append([whole_map_button(session.id, mover)])
    elif whole:
        post.rows.append([Button(label="Zoom in", id=ids.id_of(ids.Map(session.id, mover, 0)))])
    return post

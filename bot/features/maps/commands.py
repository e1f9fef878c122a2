"""/map, the Map button, and /gm map: the map's size, its terrain, and where the party musters."""

import re

from discord import app_commands

from bot import workers
from bot.features.turns.recap import add_recap
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, Short, Squares, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post
from bot.framework.options import acting_as
from bot.framework.parsing import combatant_named, entry_named, is_whole_name, square_named
from bot.framework.router import combatant_at, component, require_encounter
from bot.framework.when import WHEN, When, moments, submit_or_cue
from bot.render.layout import page_of
from bot.render.status import map_pages
from rules.combat.legality import not_in_these_rules
from rules.content.core import core_pack
from rules.content.preset import MIN_MAP_SIDE
from rules.content.tables import WALL
from rules.flow.lineup import MAP_SIZES
from rules.model.commands import Redraw
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.authority import require_control, usual_actor
from rules.session.session import Caller, Session
from rules.util.grid import blocks, parse_squares
from rules.util.names import fold
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE

BARE = ("bare", "bare ground", "clear", "floor", "open", "none")


@autocomplete.completer
async def terrains(interaction: Interaction) -> list[autocomplete.Offer]:
    scene = await autocomplete.scene_of(interaction)
    return [*autocomplete.entries(scene.pack.terrain), ("Bare", "Takes terrain away")]


def _terrain_named(scene: Scene, typed: str) -> str | None:
    """Return the id of the terrain with this name or description, or None for bare ground."""
    table = scene.pack.terrain
    for name in (typed, fold(typed).removesuffix("s")):
        if is_whole_name(name, table.values()):
            return entry_named(name, table, "terrain")
    if fold(typed) in BARE:
        return None
    if is_whole_name(typed, core_pack().terrain.values()):
        raise not_in_these_rules(f"{fold(typed)} terrain. See the suggestions for what they have")
    words = set(fold(typed).split())
    described = [
        key for key, kind in table.items() if words & set(re.findall(r"\w{3,}", fold(f"{kind.name} {kind.text}")))
    ]
    return described[0] if len(described) == 1 else entry_named(typed, table, "terrain")


@slash("Lay terrain, or change the map's size", name="map", group=GM_GROUP)
@app_commands.describe(
    width="Columns, from 4 to 26",
    height="Rows, from 4 to 26",
    walls="Squares to wall up, such as C4 F1:F5",
    clear="Squares to leave bare again, such as A1:Z26",
    terrain="A kind of ground, such as water, pit or fire",
    squares="Where to lay that terrain, such as G1:H4 G7:H10",
    muster="The square where players' characters appear as they join",
    when=WHEN,
)
@app_commands.autocomplete(terrain=terrains, when=moments)
async def redraw(
    interaction: Interaction,
    width: int | None = None,
    height: int | None = None,
    walls: Squares = "",
    clear: Squares = "",
    terrain: str | None = None,
    squares: Squares = "",
    muster: Short | None = None,
    when: When | None = None,
) -> None:
    if bool(terrain) != bool(parse_squares(squares)):
        raise Refusal("invalid", "Give terrain and squares together, as in terrain:water squares:G1:H10.")
    if width is None and height is None and not (parse_squares(f"{walls} {clear}") or terrain or muster):
        raise Refusal(
            "invalid", "Give a width, a height, terrain and its squares, walls such as C4 F1:F5, or squares to clear."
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
        at = square_named(muster) if muster else None
        return Redraw(width=width, height=height, clear=areas[None], terrain=laid, muster=at)

    await submit_or_cue(Context.of(interaction), when, make)


@slash("See the map, and where you can move, privately", name="map")
@acting_as
async def show_map(interaction: Interaction, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    session = await ctx.session()
    who = combatant_named(session.scene, actor) if actor else None
    await ctx.show(await workers.run(ctx.guild, map_view, session, ctx.caller, who))


@component(ids.Map)
async def map_button(ctx: Context, pressed: ids.Map) -> None:
    await add_recap(ctx, pressed.encounter)
    session = require_encounter(await ctx.session(), pressed.encounter)
    mover = None if pressed.who is None else combatant_at(session, pressed.who)
    await ctx.show(await workers.run(ctx.guild, map_view, session, ctx.caller, mover, pressed.page))


def map_view(session: Session, caller: Caller, who: Combatant | None, page: int = 0) -> Post:
    """Show the map with the reach of `who`, or else of the caller's character, preferring one whose turn it is."""
    encounter = session.encounter
    if who:
        require_control(encounter, caller, who)
    else:
        who = usual_actor(encounter, caller)
    return page_of(map_pages(session.scene, who), page, ids.Map, session.id, who.id if who else None)

"""/gm map: the map's size, its terrain, and where the party musters."""

import re

from discord import app_commands

from bot.commands import suggest
from bot.commands.cues import WHEN, When, moments, now_or_when
from bot.commands.declare import GM_GROUP, Short, Squares, slash
from bot.parsing.lookup import entry_named, is_whole_name, square_named
from bot.visit import Interaction, Visit
from rules.basics.grid import blocks, parse_squares
from rules.basics.names import fold
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_MAP_SIDE
from rules.content.core import core_pack
from rules.content.preset import MIN_MAP_SIDE
from rules.content.terrain import WALL
from rules.model.commands import Redraw
from rules.model.scene import Scene
from rules.play.legality import not_in_these_rules
from rules.play.lineup import MAP_SIZES

BARE = ("bare", "bare ground", "clear", "floor", "open", "none")


@suggest.completer
async def kinds(interaction: Interaction) -> list[suggest.Offer]:
    return [*suggest.entries((await suggest.scene_of(interaction)).pack.terrain), ("Bare", "Takes terrain away")]


def _kind_named(scene: Scene, typed: str) -> str | None:
    """None is bare ground."""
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
@app_commands.autocomplete(terrain=kinds, when=moments)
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
            kind = _kind_named(scene, terrain)
            typed[kind] = f"{typed.get(kind, '')} {squares}"
        areas = {kind: blocks(parse_squares(text)) for kind, text in typed.items()}
        laid = {kind: area for kind, area in areas.items() if kind and area}
        at = square_named(muster) if muster else None
        return Redraw(width=width, height=height, clear=areas[None], terrain=laid, muster=at)

    await now_or_when(Visit.of(interaction), when, make)

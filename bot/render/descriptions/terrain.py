"""Terrain in words, from its data. The text is not yet escaped."""

from bot.framework.messages.text import clip
from bot.render.describe import applicable, counted, signed
from rules.content.tables import Terrain
from rules.model.scene import Scene
from rules.util.grid import blocks, square_name
from rules.util.terms import Square


def terrain_effect_text(terrain: Terrain) -> str:
    rolls = counted(terrain.hazard.speed, "damage roll") if terrain.hazard else ""
    effects = applicable(
        (terrain.is_closed, "no way through"),
        (terrain.blocks_shots, "blocks shots"),
        (terrain.fall, f"whoever is pushed at it falls unless they pass {(terrain.fall or '').upper()}"),
        (terrain.cost > 1 and not terrain.is_closed, f"costs {terrain.cost} to enter"),
        (terrain.hit, f"{signed(terrain.hit)} to hit"),
        (terrain.dodge, f"{signed(terrain.dodge)} dodge"),
        (terrain.guard_against_shots, f"{signed(terrain.guard_against_shots)} guard against shots"),
        (terrain.obscures, f"{signed(terrain.obscures)} to attacks into or out of it"),
        (rolls, f"{rolls} on entering it or starting a turn in it"),
        (bool(terrain.spreads_to), "spreads each round"),
        (terrain.lasts, f"lasts {counted(terrain.lasts or 0, 'round')}"),
    )
    return effects or "no effect"


def squares_text(squares: tuple[Square, ...], most: int | None = None) -> str:
    return listed_within(blocks(squares), most)


def listed_within(text: str, most: int | None) -> str:
    """Cut a list to about `most` characters. No name is cut short, since C12 would then read as C1."""
    if most is None or len(text) <= most:
        return text
    return f"{text[:most].rpartition(', ')[0]} and more".strip()


def underfoot(scene: Scene, square: Square) -> str:
    """Return a phrase such as "in water", or nothing on bare ground."""
    terrain = scene.ground.get(square)
    return f"in {clip(terrain.name.lower(), 24)}" if terrain else ""


def spot(scene: Scene, square: Square) -> str:
    """Name a square with its terrain, such as "C4 in water"."""
    return f"{square_name(square)} {underfoot(scene, square)}".strip()


def square_note(scene: Scene, square: Square) -> str:
    terrain = scene.ground.get(square)
    return f"{'⚠️ ' if terrain.hazard else ''}{terrain.name}: {terrain_effect_text(terrain)}" if terrain else ""


def hazard_names(scene: Scene) -> str:
    """Name the hazards on the map, such as "fire or acid"."""
    return " or ".join(scene.pack.terrain[kind].name.lower() for kind in scene.laid if scene.pack.terrain[kind].hazard)

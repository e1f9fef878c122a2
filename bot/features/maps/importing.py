"""A map from a file: a picture, or a Universal VTT export."""

from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack
from hashlib import sha256

import discord

from bot import workers
from bot.db import art
from bot.features.maps import sizing, uvtt
from bot.framework.commands import download
from bot.framework.context import Context
from bot.framework.messages.post import Embed, Post
from bot.framework.router import require_encounter
from bot.render.buttons import desk_button
from bot.render.describe import counted
from bot.render.descriptions.doors import door_place
from bot.render.descriptions.terrain import listed_within
from bot.render.map import map_picture
from rules.combat.map.doors import squares_at
from rules.flow.rooms import check_limits
from rules.model.commands import Redraw
from rules.model.marks import Art, FloorPlan
from rules.model.scene import Scene
from rules.session.session import Session, Step
from rules.util import walls
from rules.util.grid import square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square

MAX_MEGABYTES, MAX_MEGAPIXELS = 30, 42
DOOR_LIST = 300  # characters
NO_MAP = "I cannot read that file as a map. Upload a PNG, JPEG or WebP, or a Universal VTT export such as a .dd2vtt."
NO_PICTURE = f"I cannot read the picture in that export. {uvtt.EXPORT_AGAIN}"


def read_map(upload: bytes, name: str, width: int | None, height: int | None, part: str) -> tuple[Redraw, bytes]:
    """Return the change that a file makes, and its picture as it is to be stored. This is a job for a worker."""
    from bot.features.maps.fitting import fitted  # here, so that Pillow is not loaded at start-up
    from bot.render.images.uploads import opened, upright_size

    export = uvtt.read(upload) if uvtt.is_json(upload) else None
    picture, plan = export.take_picture() if export else upload, None
    with ExitStack() as stack:
        image = None
        if picture or not export:
            image = stack.enter_context(opened(picture, MAX_MEGAPIXELS, NO_PICTURE if export else NO_MAP))
        pixels = upright_size(image) if image else None
        size = (export and export.size(pixels)) or sizing.size_of(pixels, name, width, height)
        place = _, width, height = sizing.part_of(size, part)
        if export:
            segments, doors = export.walls(*place), export.doors(*place)
            check_limits(segments, doors)
            plan = FloorPlan(thin_walls=walls.packed(segments), doors=tuple(doors))
        stored = fitted(image, size, *place) if image else b""
    reference = Art(sha256(stored).hexdigest(), width, height) if stored else None
    return Redraw(width=width, height=height, plan=plan, art=reference, remove=None if stored else "picture"), stored


async def bring_map(
    ctx: Context, file: discord.Attachment, width: int | None, height: int | None, part: str, muster: Square | None
) -> None:
    session = await ctx.gm_session()
    if file.size > MAX_MEGABYTES * 2**20:
        raise Refusal(
            "limit", f"That file is over the limit of {MAX_MEGABYTES} MB. Export it with fewer pixels to a square."
        )
    async with workers.queue((ctx.guild, "portraits")):
        # In line with the portraits of all servers, since a large picture takes much memory.
        redraw, image = await workers.run(
            "portraits", read_map, await download(file), file.filename, width, height, part
        )

    def build(now: Session) -> Redraw:
        require_encounter(now, session.id)
        return redraw.model_copy(update={"muster": muster})

    async with AsyncExitStack() as stack:
        if redraw.art:
            await stack.enter_async_context(art.storing(ctx.bot.database, session, ctx.user, redraw.art.digest, image))
        await ctx.submit(build, reply=lambda step: _preview(step, redraw))


def _door_notes(scene: Scene) -> Iterator[str]:
    """Point out the doors of an export that may not be what its GM means."""
    doors = scene.encounter.doors
    if doors:
        yield "Windows arrive as doors. **Map**, then **Door**, at the desk locks one or walls it up."
    if opened := [str(door.number) for door in doors if door.state == "open"]:
        yield f"Open, as windows often are: {listed_within(', '.join(opened), DOOR_LIST)}."
    inner = ((door, door_place(scene.encounter, door)) for door in doors if not squares_at(scene, door))
    if blocked := [f"{door.number} at {place}" for door, place in inner if "-" in place]:
        listed = listed_within(", ".join(blocked), DOOR_LIST)
        yield f"Blocked by a wall: {listed}. To cut a way through, give **Door** the two squares."


def _preview(step: Step, redraw: Redraw) -> Post:
    scene, encounter = step.after.scene, step.after.encounter
    lines = [f"The map is {encounter.width} by {encounter.height}."]
    if redraw.plan is None:
        lines.append("If my grid does not fit the picture, upload it again with another `width`.")
        if encounter.thin_walls or encounter.doors:
            lines.append("The walls and doors that were here stay. `/gm map remove:` takes them away.")
        else:
            lines.append("A picture stops nobody. **Map**, then **Room**, at the desk adds walls and doors.")
    else:
        lengths = counted(len(walls.unpacked(encounter.thin_walls)), "length")
        lines.append(f"It has {lengths} of wall and {counted(len(encounter.doors), 'door')}.")
        lines += _door_notes(scene)
        if not redraw.art:
            lines.append("It came with no picture. You can upload one next, and the walls will stay.")
    if encounter.muster:
        lines.append(f"Players appear at {square_name(encounter.muster)}. **Map**, then **Muster**, changes that.")
    if scene.ground:
        lines.append("The terrain that was here stays. `/gm map clear:` takes it away.")
    return Post(
        content="\n".join(lines),
        embeds=[Embed(title="Your map", image=map_picture(scene, whole=True))],
        rows=[[desk_button(step.after.id)]],
    )

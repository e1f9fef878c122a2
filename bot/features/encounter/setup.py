"""/encounter start, add and save: getting a fight ready."""

import secrets
from collections.abc import Collection
from functools import partial
from math import ceil
from typing import TypeVar

import discord
from discord import app_commands

from bot.db import portraits
from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.delivery.permissions import missing_to_post
from bot.delivery.retries import DISCORD_FAILURES, is_lasting
from bot.features.characters.sheets.fields import amend, idle_shield
from bot.features.characters.store import roster
from bot.features.encounter import store as saved
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, NewName, Short, slash
from bot.framework.context import Context, caller_of
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.framework.parsing import new_name, square_named
from bot.framework.router import component, require_encounter
from bot.framework.when import WHEN, When, moments, submit_or_cue
from bot.render.buttons import desk_button
from bot.render.describe import tallied
from rules.content.pack import Pack
from rules.content.preset import Preset
from rules.content.sheet import Sheet
from rules.flow.saving import left_out, saved_encounter, without_portraits
from rules.model.commands import FOES, Add, End, LayOut, Start
from rules.model.marks import PortraitRef
from rules.model.saved import SavedEncounter
from rules.session.consent import lapses_after, require_right_to_start, require_room_to_start
from rules.session.personal import STAND_INS
from rules.session.session import THE_BOT, Session
from rules.util.dice import SEED_RANGE
from rules.util.names import clean_name, find, squeezed, unique_name
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, Role

T = TypeVar("T", Preset, Sheet)
DEFAULT_CREATURE: dict[Role, str] = {"bystander": "villager", "object": "idol"}
UNTITLED = "The fight"
REPLACED = ", in place of the one that had that name"


async def _available(interaction: Interaction, kind: str, others: Collection[T]) -> list[tuple[str, T | saved.Heading]]:
    """List by label the member's saved things, the shared ones, and then `others`.

    Of two with one name the first is kept, but a shared one is relabelled so that it hides nothing.
    """
    user, is_gm = interaction.user.id, caller_of(interaction).manager
    headings = await saved.headings(interaction.client.database, interaction.guild_id or 0, user, kind, shared=is_gm)
    found: dict[str, tuple[str, T | saved.Heading]] = {}
    taken = {squeezed(each.name) for each in others}
    for heading in headings:
        name, number = heading.name, 0
        while heading.owner != user and squeezed(name) in taken:
            number += 1
            name = f"{heading.name} (shared {number})" if number > 1 else f"{heading.name} (shared)"
        taken.add(squeezed(name))
        found.setdefault(name.casefold(), (name, heading))
    for thing in others:
        found.setdefault(thing.name.casefold(), (thing.name, thing))
    return list(found.values())


async def _creatures(interaction: Interaction, pack: Pack) -> list[tuple[str, Sheet | saved.Heading]]:
    characters = await roster.characters(interaction.client.database, interaction.guild_id or 0, interaction.user.id)
    scenery = [pack.creatures.get(key) for key in DEFAULT_CREATURE.values()]
    foes_first = sorted(
        pack.creatures.values(), key=lambda each: each in scenery or bool(pack.bodies[each.body].breaks_at)
    )
    return await _available(interaction, "creature", [*foes_first, *characters, *pack.characters.values()])


def _note(interaction: Interaction, thing: Preset | Sheet | saved.Heading) -> str:
    is_anothers = isinstance(thing, saved.Heading) and thing.owner != interaction.user.id
    return f"Shared by another GM. {thing.text}" if is_anothers else thing.text


@autocomplete.completer
async def presets(interaction: Interaction) -> list[autocomplete.Offer]:
    pack = await active_pack(interaction.client.database, interaction.guild_id or 0)
    found = await _available(interaction, "encounter", pack.encounters.values())
    return [(name, _note(interaction, preset)) for name, preset in found]


@autocomplete.completer
async def creatures(interaction: Interaction) -> list[autocomplete.Offer]:
    pack = (await autocomplete.scene_of(interaction)).pack
    return [(name, _note(interaction, sheet)) for name, sheet in await _creatures(interaction, pack)]


async def _preset_named(ctx: Context, typed: str, pack: Pack) -> Preset:
    found = find(typed, await _available(ctx.interaction, "encounter", pack.encounters.values()), "encounter")
    if isinstance(found, Preset):
        return found
    preset = SavedEncounter.model_validate_json(await saved.body_of(ctx.bot.database, found))
    return preset if found.owner == ctx.user else without_portraits(preset)


async def _creature_named(ctx: Context, typed: str, pack: Pack, role: Role | None) -> Sheet:
    """Find a creature. A bystander or an object needs no stats of its own, so an unknown name makes a default one."""
    known = await _creatures(ctx.interaction, pack)
    if (
        role
        and DEFAULT_CREATURE[role] in pack.creatures
        and all(squeezed(typed) != squeezed(name) for name, _ in known)
    ):
        return pack.creatures[DEFAULT_CREATURE[role]].model_copy(update={"name": new_name(typed)})
    found = find(typed, known, "creature")
    if isinstance(found, Sheet):
        return found
    return saved.Creature.model_validate_json(await saved.body_of(ctx.bot.database, found))


async def _portrait_key(ctx: Context, source: Sheet, name: str) -> str:
    """Return the key of the source's portrait if it is the GM's own, and otherwise the key for a creature `name`."""
    mine = (ctx.bot.database, ctx.guild, ctx.user)
    if isinstance(source, saved.Creature):
        return await portraits.creature_key(*mine, source.name)
    if source in await roster.characters(*mine):
        return await portraits.character_key(*mine, source.name)
    return await portraits.creature_key(*mine, name)


async def _with_portraits(ctx: Context, preset: Preset) -> Preset:
    """Give each group that has no portrait that of the GM's saved creature of the same name."""
    groups = []
    for group in preset.groups:
        if isinstance(group.creature, Sheet) and not group.portrait:
            key = await portraits.creature_key(ctx.bot.database, ctx.guild, ctx.user, group.creature.name)
            group = group.model_copy(update={"portrait": key})
        groups.append(group)
    return preset.model_copy(update={"groups": groups})


async def require_access(interaction: Interaction) -> None:
    """Refuse where the bot cannot post: without the permissions, or in a private thread that it is not in."""
    thread, bot = interaction.channel, interaction.client
    if missing := missing_to_post(interaction.app_permissions, in_thread=isinstance(thread, discord.Thread)):
        raise Refusal("forbidden", f"I could not call anyone to their turn here. Give me: {', '.join(missing)}.")
    if not (isinstance(thread, discord.Thread) and thread.is_private() and bot.user):
        return
    if thread.me or interaction.app_permissions.manage_threads:
        return
    try:  # the cache may only have missed it
        await bot.sender.request(thread.id, partial(thread.fetch_member, bot.user.id))
    except DISCORD_FAILURES as error:
        if is_lasting(error):
            raise Refusal(
                "forbidden",
                "I am not in this private thread, so I could not call anyone to their turn. Mention me in a message "
                "here, which adds me, and try again.",
            ) from None


def _roles_of(interaction: Interaction) -> set[int]:
    return {role.id for role in interaction.user.roles} if isinstance(interaction.user, discord.Member) else set()


def _places_around(interaction: Interaction) -> set[int]:
    """Return the ids of the channel, a thread's parent, and their category."""
    channel = interaction.channel
    holder = channel.parent if isinstance(channel, discord.Thread) else channel
    found = interaction.channel_id, getattr(channel, "parent_id", None), getattr(holder, "category_id", None)
    return {each for each in found if each}


async def _end_if_lapsed(ctx: Context) -> None:
    """End this channel's encounter if it has been abandoned, and save what its GM had prepared."""
    latest = await ctx.bot.encounters.load(ctx.channel)
    if latest is None or (idle_limit := lapses_after(latest.encounter)) is None:
        return
    if ctx.interaction.created_at.timestamp() - await ctx.bot.encounters.last_step_at(latest) < idle_limit:
        return

    def ending(session: Session) -> End:
        if (session.id, session.step) != (latest.id, latest.step):
            raise Refusal("stale", "This channel's encounter has just been used. Start yours in a thread.")
        return End()

    encounter = latest.encounter
    theirs = (ctx.bot.database, ctx.guild, encounter.gms[0])
    if encounter.is_prepared and encounter.gms[0] not in STAND_INS:
        name = unique_name(
            encounter.title[: MAX_NAME - 4], (each.name for each in await saved.headings(*theirs, "encounter"))
        )
        # Its GM is not here to make room, and must neither lose it nor hold the channel for ever.
        await saved.save(*theirs, saved_encounter(latest.scene, name, encounter.gms[0]), past_limit=True)
    await ctx.bot.referee.submit(ctx.channel, THE_BOT, ending)


@slash("Start an encounter here, with you as its GM", group=ENCOUNTER_GROUP)
@app_commands.describe(
    title="What to call it",
    preset="A ready-made encounter, or one that you have saved",
    private="Prepare it out of the players' sight",
)
@app_commands.autocomplete(preset=presets)
async def start(
    interaction: Interaction, title: NewName | None = None, preset: str | None = None, private: bool = False
) -> None:
    ctx = Context.of(interaction)
    await require_access(interaction)
    row = await server(ctx.bot.database, ctx.guild)
    require_right_to_start(row.policy, ctx.caller, _roles_of(interaction), _places_around(interaction))
    if ctx.caller.manager:
        await ctx.bot.encounters.set_aside_if_damaged(ctx.channel)
    pack = await active_pack(ctx.bot.database, ctx.guild)
    chosen = await _preset_named(ctx, preset, pack) if preset else None
    command = Start(
        title=title or (chosen.name if chosen else UNTITLED),
        gm=ctx.user,
        seed=secrets.randbelow(SEED_RANGE),
        settings=row.settings,
        preset=await _with_portraits(ctx, chosen) if chosen else None,
        private=private,
        official=ctx.caller.manager,
    )
    async with ctx.bot.referee.lock(ctx.user):  # or starts in several channels at once would all find room
        require_room_to_start(ctx.caller, await ctx.bot.encounters.started_elsewhere(ctx.guild, ctx.channel, ctx.user))
        await _end_if_lapsed(ctx)
        await ctx.publish(ctx.bot.referee.start(ctx.guild, ctx.channel, ctx.caller, pack, command, interaction.id))
    if not (preset or title):
        await ctx.show(await _presets_post(ctx, interaction.id, pack))


async def _presets_post(ctx: Context, encounter: int, pack: Pack, page: int = 0) -> Post:
    found = await _available(ctx.interaction, "encounter", pack.encounters.values())
    pages = max(1, ceil(len(found) / MAX_OPTIONS))
    page %= pages
    shown = []
    for name, each in found[page * MAX_OPTIONS :][:MAX_OPTIONS]:
        note = _note(ctx.interaction, each)
        if isinstance(each, saved.Heading) and not each.text:
            note += f"Saved, with {', '.join(tallied(await saved.cast_of(ctx.bot.database, each))) or 'only a map'}"
        shown.append(Option(label=name, value=name, description=note))
    post = Post(content="Choose a ready-made or saved encounter, or build your own on the empty map.")
    if shown:
        post.rows.append(Menu(placeholder="Choose an encounter…", id=id_of(ids.LayOut(encounter)), options=shown))
    more = Button(label=f"More ({page + 1} of {pages})", id=id_of(ids.Presets(encounter, page + 1)))
    post.rows.append([Button(label="Empty map", id=id_of(ids.KeepEmpty(encounter))), *([more] if pages > 1 else [])])
    return post


@component(ids.Presets)
async def more_presets(ctx: Context, pressed: ids.Presets) -> None:
    session = require_encounter(await ctx.gm_session(), pressed.encounter)
    await ctx.show(await _presets_post(ctx, session.id, session.pack, pressed.page))


@component(ids.KeepEmpty)
async def keep_empty(ctx: Context, pressed: ids.KeepEmpty) -> None:
    text = "The map is yours to fill. **GM** opens your desk, where you add foes and begin."
    await ctx.show(Post(content=text, rows=[[desk_button(pressed.encounter)]]))


@component(ids.LayOut)
async def lay_out(ctx: Context, pressed: ids.LayOut) -> None:
    pack = require_encounter(await ctx.gm_session(), pressed.encounter).pack
    preset = await _with_portraits(ctx, await _preset_named(ctx, pressed.choice, pack))

    def build(session: Session) -> LayOut:
        require_encounter(session, pressed.encounter)
        return LayOut(title=preset.name, preset=preset)

    text = f"{plain(preset.name)} is laid out. Once the players have joined, press **GM** and then **Begin**."
    done = Post(content=text, rows=[[desk_button(pressed.encounter)]])
    await ctx.submit(build, reply=lambda step: None if step.after.encounter.private else done)


@slash("Add creatures, before the fight or as reinforcements", group=ENCOUNTER_GROUP)
@app_commands.describe(
    creature="A creature, one you have saved, or a character",
    count="How many",
    name="What to call them",
    side="Whose side they are on; any new name makes a new side",
    at="Where they stand, such as C4",
    hidden="Show players its numbers only as words",
    save="Keep this creature, with its changes, under its name",
    weapon="Another weapon",
    armour="Other armour",
    shield="Another shield",
    speed="Another speed",
    mws="Melee skill",
    rws="Ranged skill",
    strength="Strength",
    agl="Agility",
    tgh="Toughness",
    mnd="Mind",
    cha="Charisma",
    per="Perception",
    elite="Make it a match for this many characters, from 3 to 5",
    role="On no side, with no turns: a bystander such as a hostage, or an object such as a cart",
    when=WHEN,
)
@app_commands.rename(strength="str")
@app_commands.autocomplete(
    creature=creatures,
    side=autocomplete.sides,
    when=moments,
    weapon=autocomplete.from_pack(lambda pack: pack.weapons),
    armour=autocomplete.from_pack(lambda pack: pack.armour),
    shield=autocomplete.from_pack(lambda pack: pack.shields),
)
async def add(
    interaction: Interaction,
    creature: str,
    count: int = 1,
    name: NewName | None = None,
    side: str = FOES,
    at: Short | None = None,
    hidden: bool | None = None,
    save: bool = False,
    weapon: str | None = None,
    armour: str | None = None,
    shield: str | None = None,
    speed: int | None = None,
    mws: int | None = None,
    rws: int | None = None,
    strength: int | None = None,
    agl: int | None = None,
    tgh: int | None = None,
    mnd: int | None = None,
    cha: int | None = None,
    per: int | None = None,
    elite: app_commands.Range[int, 3, 5] | None = None,
    role: Role | None = None,
    when: When | None = None,
) -> None:
    ctx = Context.of(interaction)
    pack = (await ctx.gm_session()).pack
    stats = {"mws": mws, "rws": rws, "str": strength, "agl": agl, "tgh": tgh, "mnd": mnd, "cha": cha, "per": per}
    changes = {"weapon": weapon, "armour": armour, "shield": shield, "speed": speed, **stats}
    sheet = source = await _creature_named(ctx, creature, pack, role)
    if isinstance(sheet, saved.Creature):
        hidden = sheet.hidden if hidden is None else hidden
        elite, role, sheet = elite or sheet.elite, role or sheet.role, sheet.sheet
    sheet, hidden = amend(pack, sheet, changes), bool(hidden)
    if name:
        sheet = sheet.model_copy(update={"name": new_name(name)})
    mine, square = (ctx.bot.database, ctx.guild, ctx.user), square_named(at) if at else None
    inherited = await _portrait_key(ctx, source, sheet.name)
    likeness = PortraitRef(ctx.user, await portraits.creature_key(*mine, sheet.name) if save else inherited)
    command = Add(
        sheet=sheet,
        side=side,
        npc=True,
        count=count,
        at=square,
        hidden=hidden,
        likeness=likeness,
        elite=elite,
        role=role,
    )
    await submit_or_cue(ctx, when, lambda _: command, discreet=hidden)
    if note := idle_shield(pack, sheet):
        await ctx.tell(note)
    if save:
        kept = saved.Creature(**dict(sheet), hidden=hidden, elite=elite, role=role)
        replaced = await saved.save(*mine, kept)
        await ctx.tell(
            f"{sheet.name} is saved{REPLACED if replaced else ''}. /encounter add offers it to you from now on."
        )
        if not await portraits.get(*mine, likeness.key) and (png := await portraits.get(*mine, inherited)):
            for channel in await portraits.put(*mine, likeness.key, png):
                ctx.bot.outbox.nudge(channel)


@slash("Save this encounter as you have prepared it, to start it again later", name="save", group=ENCOUNTER_GROUP)
@app_commands.describe(name="What to save it as, if not its title")
async def save_encounter(interaction: Interaction, name: NewName | None = None) -> None:
    ctx = Context.of(interaction)
    mine, scene = (ctx.bot.database, ctx.guild, ctx.user), (await ctx.gm_session()).scene
    encounter = scene.encounter
    if not name and encounter.title == UNTITLED:
        name = unique_name(UNTITLED, (each.name for each in await saved.headings(*mine, "encounter")))
    preset = saved_encounter(scene, clean_name(name or encounter.title), ctx.user)
    replaced = await saved.save(*mine, preset)
    text = f"{preset.name} is saved{REPLACED if replaced else ''}. "
    text += "/encounter start offers it in any channel."
    if any(cue.done for cue in encounter.cues):
        text += " Its cues will all be waiting again, on the ground as it is now."
    if losses := list(left_out(encounter, ctx.user)):
        text += f" Not saved: {'; '.join(losses)}."
    await ctx.tell(text)

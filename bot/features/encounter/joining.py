"""/join, the Join button and /leave."""

from dataclasses import replace

from discord import app_commands

from bot.db import belongings, join_requests, portraits
from bot.db.house_rules import active_pack
from bot.features.campaign.views import note
from bot.features.characters.lookup import carried_wounds, character_named, require_approved
from bot.features.characters.making import create_character
from bot.features.characters.store import gifts, roster, states
from bot.features.characters.views import announce_waiting
from bot.framework import autocomplete
from bot.framework.client import Client, Interaction
from bot.framework.commands import slash
from bot.framework.context import Context
from bot.framework.forms import ChoiceField, Form, TextField, submitted_values
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.framework.parsing import combatant_named, new_name
from bot.framework.router import component, require_encounter
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import require_same_body
from rules.flow.lineup import side_named, sides_of
from rules.model.commands import PLAYERS, Add, Remove
from rules.model.marks import PortraitRef
from rules.model.scene import Scene
from rules.session.session import Session
from rules.util.names import fold, listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

JOINED = "You are in."
NAME, START_FROM = "Name", "Start from"  # the labels of the form for a new character
MOST_MENUS = 4  # a message has five rows, and one is for Make one


async def add_sheet_command(bot: Client, session: Session, owner: int, sheet: Sheet, side: str) -> Add:
    """Build the command that adds a member's character, with their wounds if this encounter carries them over."""
    await require_approved(bot.database, session.guild, owner, sheet)
    if all(fold(each.name) != fold(sheet.name) for each in await roster.characters(bot.database, session.guild, owner)):
        is_ready_made = any(each.name == sheet.name for each in session.pack.characters.values())
        await states.claim(bot.database, session.guild, owner, sheet.name, is_ready_made=is_ready_made)
    carry = session.encounter.settings.carry
    carried = await carried_wounds(bot, session.guild, session.pack, owner, sheet) if carry else None
    if carried and (record := await states.carried_under(bot.database, session.guild, owner, sheet.name)):
        require_same_body(session.pack, sheet, record)
    likeness = PortraitRef(owner, await portraits.character_key(bot.database, session.guild, owner, sheet.name))
    without_text = sheet.model_copy(update={"text": ""})  # no rule reads a description, so the log does not keep it
    elsewhere = await belongings.elsewhere(bot.database, session, owner, sheet)
    return Add(
        sheet=without_text, side=side, npc=False, owner=owner, carried=carried, likeness=likeness, elsewhere=elsewhere
    )


async def add_named_command(bot: Client, session: Session, owner: int, typed: str, side: str) -> Add:
    own = await roster.characters(bot.database, session.guild, owner)
    return await add_sheet_command(bot, session, owner, character_named(typed, own, session.pack), side)


async def _choices(bot: Client, guild: int, user: int, scene: Scene) -> list[autocomplete.Offer]:
    """List whom a member can join as: their own, ready-made ones they have played, offers, and the other ready-made."""
    pack, carry = scene.pack, scene.encounter.settings.carry
    held = await states.of(bot.database, guild, user, pack)
    found = []
    for each in held:
        notes = "yours" if each.is_own else "", note(pack, each, carry=carry)
        found.append((each.sheet.name, ", ".join(filter(None, notes)) or each.sheet.text))
    offered = [gift.sheet.name for gift in await gifts.offers(bot.database, guild, user) if gift.member == user]
    if {fold(name) for name in offered} & {fold(sheet.name) for sheet in pack.characters.values()}:
        held = await states.of(bot.database, guild, user, pack, thorough=True)
    theirs = {fold(each.sheet.name) for each in held}
    others = [(name, "offered to you: joining takes them") for name in offered if fold(name) not in theirs]
    taken = {fold(name) for name, _ in found}
    for name, text in (*others, *autocomplete.entries(pack.characters)):
        if fold(name) not in taken:
            taken.add(fold(name))
            found.append((name, text))
    return found


async def _take_up_offer(ctx: Context, pack: Pack, typed: str) -> None:
    """Accept the offer of a character with exactly this name, unless the member already plays one of that name."""
    mine = ctx.bot.database, ctx.guild, ctx.user
    offered = [gift for gift in await gifts.offers(*mine) if gift.member == ctx.user]
    offered = [gift for gift in offered if fold(gift.sheet.name) == fold(typed)]
    if not offered or any(fold(each.sheet.name) == fold(typed) for each in await states.of(*mine, pack, thorough=True)):
        return
    if len(offered) > 1:
        raise Refusal(
            "unknown",
            f"Several members offer you a character called {offered[0].sheet.name}. Take one with /character list.",
        )
    gift = await gifts.take(ctx.bot.database, ctx.guild, ctx.caller, offered[0].offer or 0)
    ctx.preface = f"You have taken <@{gift.giver}>'s offer, so {plain(gift.sheet.name)} is yours."


async def _join_or_ask(ctx: Context, session: Session, command: Add, reply: Post | None) -> None:
    database, side = ctx.bot.database, side_named(session.scene, command.side)
    for who in session.encounter.combatants:
        if who.removed_as and who.keeper == ctx.user and fold(who.sheet.name) == fold(command.sheet.name):
            side = who.side  # to which they would come back
    ctx.caller = replace(ctx.caller, admitted=await join_requests.is_invited(database, session.id, ctx.user, side))

    def build(latest: Session) -> Add:
        require_encounter(latest, session.id)
        return command

    try:
        await ctx.submit(build, reply=(lambda _: reply) if reply else None)
    except Refusal as refusal:
        if refusal.kind != "must_ask":
            raise
        await join_requests.ask(database, ctx.interaction.id, session, ctx.user, command.sheet, side)
        ctx.bot.outbox.nudge(ctx.channel, in_use=True)
        await ctx.tell(f"{refusal.reason} Your request is waiting for them, and /leave takes it back.")


async def _join(ctx: Context, session: Session, typed: str, side: str, reply: Post | None = None) -> None:
    if session.encounter.phase != "ended":
        await _take_up_offer(ctx, session.pack, typed)
    has_new_sheet = bool(ctx.preface)
    try:
        command = await add_named_command(ctx.bot, session, ctx.user, typed, side)
        await _join_or_ask(ctx, session, command, reply)
    except Refusal as refusal:
        await ctx.fail(refusal)  # here, since the GMs' notice has to follow the answer
    if ctx.preface:
        await ctx.show(Post())
    if has_new_sheet:
        await announce_waiting(ctx, [ctx.user])


@autocomplete.completer
async def characters(interaction: Interaction) -> list[autocomplete.Offer]:
    scene = await autocomplete.scene_of(interaction)
    return await _choices(interaction.client, interaction.guild_id or 0, interaction.user.id, scene)


@autocomplete.completer
async def played(interaction: Interaction) -> list[autocomplete.Offer]:
    encounter = (await autocomplete.scene_of(interaction)).encounter
    return [(who.name, "") for who in encounter.roster if who.owner == interaction.user.id]


@slash("Join this channel's encounter")
@app_commands.describe(character="Whom you play", side="The side you are on, if not the party's")
@app_commands.autocomplete(character=characters, side=autocomplete.sides)
async def join(interaction: Interaction, character: str, side: str = PLAYERS) -> None:
    ctx = Context.of(interaction)
    await _join(ctx, await ctx.session(), character, side)


def _side_at(session: Session, index: int) -> str:
    return next(iter(sides_of(session.scene)[index:]), PLAYERS)


def _joinable(session: Session, encounter: int) -> Session:
    if require_encounter(session, encounter).encounter.phase == "ended":
        raise Refusal("not_now", "This encounter is over. Start another with /encounter start.")
    return session


@component(ids.Join)
async def by_button(ctx: Context, pressed: ids.Join) -> None:
    session = _joinable(await ctx.session(), pressed.encounter)
    if pressed.choice:
        await _join(ctx, session, pressed.choice, _side_at(session, pressed.side), Post(content=JOINED))
        return
    offers = await _choices(ctx.bot, ctx.guild, ctx.user, session.scene)
    options = [Option(label=name, value=name, description=text) for name, text in offers]
    post = Post(content="Whom do you play?")
    for number, start in enumerate(range(0, len(options), MAX_OPTIONS)[:MOST_MENUS], 1):
        menu, placeholder = ids.Join(session.id, pressed.side, number), "More…" if start else "Join as…"
        post.rows.append(Menu(placeholder=placeholder, id=id_of(menu), options=options[start : start + MAX_OPTIONS]))
    if len(options) > MOST_MENUS * MAX_OPTIONS:
        post.content += " `/join` takes any that are not listed."
    post.rows.append([Button(label="Make one", id=id_of(ids.MakeOne(session.id, pressed.side)))])
    await ctx.show(post)


@component(ids.MakeOne)
async def ask_for_character(ctx: Context, pressed: ids.MakeOne) -> None:
    _joinable(await ctx.session(), pressed.encounter)
    ready_made = (await active_pack(ctx.bot.database, ctx.guild)).characters.values()
    options = [Option(label=each.name, value=each.name, description=each.text) for each in ready_made][:MAX_OPTIONS]
    embeds = ctx.interaction.message.embeds if ctx.interaction.message else []
    kept = {embed.description: embed.footer.text or "" for embed in embeds}  # from a form that was refused
    hint = "Whose stats and gear they get. /character edit changes those later"
    fields: list[TextField | ChoiceField] = [
        TextField("name", NAME, "", max_length=MAX_NAME, default=kept.get(NAME, "")),
        ChoiceField("archetype", START_FROM, "menu", hint, True, options, [kept.get(START_FROM, "")]),
    ]
    await ctx.ask(Form(id_of(ids.SendCharacter(pressed.encounter, pressed.side)), "Make a character", fields))


def _handed_back(refusal: Refusal, sent: ids.SendCharacter, entries: dict[str, str]) -> Post:
    """Return a refusal that keeps the form's entries, in footers, where Markdown is not read."""
    again, back = ids.MakeOne(sent.encounter, sent.side), ids.Join(sent.encounter, sent.side)
    return Post(
        content=plain(refusal.reason),
        embeds=[Embed(description=label, footer=text) for label, text in entries.items() if text.strip()],
        rows=[[Button(label="Try again…", id=id_of(again), style="primary"), Button(label="Back", id=id_of(back))]],
    )


@component(ids.SendCharacter)
async def make_and_join(ctx: Context, sent: ids.SendCharacter) -> None:
    session, values = _joinable(await ctx.session(), sent.encounter), submitted_values(ctx.interaction.data)
    name, archetype = values["name"], values.get("archetype", "")
    try:
        if not archetype:
            raise Refusal("invalid", "Choose a ready-made character to start from.")
        sheet = await create_character(ctx, archetype, {"name": new_name(name)})
    except Refusal as refusal:
        await ctx.show(_handed_back(refusal, sent, {NAME: name, START_FROM: archetype}))
        return
    ctx.preface = f"{plain(sheet.name)} is saved, and `/character show` has the sheet."
    await _join(ctx, session, sheet.name, _side_at(session, sent.side), Post(content=JOINED))


@slash("Take your character out of this encounter")
@app_commands.describe(actor="Who leaves, if you run more than one")
@app_commands.rename(actor="as")
@app_commands.autocomplete(actor=played)
async def leave(interaction: Interaction, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    asked = await join_requests.waiting(ctx.bot.database, ctx.guild)
    if not actor and (mine := [each for each in asked if (each.channel, each.member) == (ctx.channel, ctx.user)]):
        for request in mine:
            await join_requests.settle(ctx.bot.database, request.id, "withdrawn")
        ctx.bot.outbox.nudge(ctx.channel)
        await ctx.tell(f"You no longer ask to join as {listing(each.sheet.name for each in mine)}.")
        return

    def build(session: Session) -> Remove:
        if actor:
            return Remove(who=combatant_named(session.scene, actor).id)
        own = [who for who in session.encounter.roster if who.owner == ctx.user]
        if not own:
            raise Refusal("not_now", "You have no character in this encounter, so there is nobody to take out.")
        if len(own) > 1:
            raise Refusal("unknown", f"You run {listing(who.name for who in own)}. Say who leaves with the as option.")
        return Remove(who=own[0].id)

    await ctx.submit(build)

"""/check and /roll: dice at any time, in a fight or out of one."""

import asyncio
import re
import secrets
from importlib import import_module
from typing import Any

from discord import app_commands

from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.features.characters.lookup import carried_wounds, character_named, character_offers
from bot.features.characters.store import roster
from bot.features.dice.notation import EXAMPLES, missing_die, read_rolls, unreadable
from bot.features.dice.store import MAX_LINE, keep_secret
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import Line, slash
from bot.framework.context import Context, caller_of
from bot.framework.messages.emoji import plain_with_emoji
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip, plain
from bot.framework.options import DIFFICULTY, stat_named, stats
from bot.framework.parsing import actor_for
from bot.render.events import detail_lines
from rules.combat.fight import Fight
from rules.content.sheet import Sheet
from rules.flow.between_fights import FRESH, lone_check
from rules.flow.secret_checks import secret_check
from rules.model.commands import Check
from rules.model.events import CheckRolled
from rules.session.authority import can_see, controls, own_combatants
from rules.session.session import Caller, Session
from rules.util.dice import SEED_RANGE, Dice
from rules.util.names import fold, listing, matches
from rules.util.refusal import Refusal
from rules.util.terms import MAX_TEXT, Stat

MAX_DICE = 100  # the library's time for "keep" grows with the square of this
MAX_NOTATION = 100
SECRET = "Show it only to you and this fight's GMs"
# How each comparison is shown, and what it is when read from its other side.
_COMPARISONS = {"<": "<>", "<=": "≤≥", ">": "><", ">=": "≥≤", "==": "==", "!=": "≠≠"}


async def _visible_fight(interaction: Interaction) -> Session | None:
    """Return the channel's encounter, if it is unfinished and the caller can see it."""
    session = await interaction.client.encounters.load(interaction.channel_id or 0)
    if session and session.encounter.phase != "ended" and can_see(session.encounter, caller_of(interaction)):
        return session
    return None


def _name_in_fight(session: Session, caller: Caller, typed: str) -> str:
    """Return the name that the caller's character has in the fight: "Ada 2", if another Ada joined first."""
    theirs = [
        who
        for who in session.encounter.roster
        if who.keeper == caller.user and controls(session.encounter, caller, who)
    ]
    if any(fold(who.name) == fold(typed) for who in theirs):
        return typed
    return next((who.name for who in theirs if fold(who.sheet.name) == fold(typed)), typed)


def _takes_part(session: Session, caller: Caller, typed: str | None, own: list[Sheet]) -> bool:
    """Return whether the check is for a combatant, and not for a character outside the fight."""
    encounter = session.encounter
    if not typed:
        return bool(own_combatants(encounter, caller))
    if any(fold(sheet.name) == fold(typed) for sheet in own):
        return any(fold(who.name) == fold(typed) and controls(encounter, caller, who) for who in encounter.roster)
    return bool(matches(typed, ((who.name, who.id) for who in encounter.roster)))


@autocomplete.completer
async def checkers(interaction: Interaction) -> list[autocomplete.Offer]:
    bot, guild, caller = interaction.client, interaction.guild_id or 0, caller_of(interaction)
    session = await _visible_fight(interaction)
    own = await roster.characters(bot.database, guild, interaction.user.id)
    if session:
        fighting = [who.name for who in session.encounter.roster if controls(session.encounter, caller, who)]
        return [(name, "") for name in (*fighting, *(sheet.name for sheet in own))]
    return character_offers(own, await active_pack(bot.database, guild))


@slash("Roll a stat check, wounds included; it costs no action")
@app_commands.describe(
    stat="The stat to check",
    difficulty=DIFFICULTY,
    reason="What it is for",
    actor="Who checks, if you have several",
    secret=SECRET,
)
@app_commands.rename(actor="as")
@app_commands.autocomplete(stat=stats, actor=checkers)
async def check(
    interaction: Interaction,
    stat: str,
    difficulty: int = 0,
    reason: Line = "",
    actor: str | None = None,
    secret: bool = False,
) -> None:
    ctx, checked, purpose = Context.of(interaction), stat_named(stat), _one_line(reason)
    session = await _visible_fight(interaction)
    own = await roster.characters(ctx.bot.database, ctx.guild, ctx.user)
    if session and actor:
        actor = _name_in_fight(session, ctx.caller, actor)
    if not (session and _takes_part(session, ctx.caller, actor, own)):
        await _show_check(ctx, await _check_alone(ctx, own, actor, checked, difficulty, purpose), secret=secret)
    elif secret:
        who = actor_for(session.scene, ctx.caller, actor)
        if not controls(session.encounter, ctx.caller, who):
            raise Refusal("forbidden", f"{who.name} is not yours to check. Name one of your own with the as option.")
        rolled = secret_check(session.scene, who, checked, difficulty, purpose, _fresh_dice())
        rolled.combatants[who.id].hidden = False  # whoever controls them may see their numbers
        await _show_check(ctx, rolled, secret=True)
    else:
        await ctx.submit(
            lambda now: Check(
                actor=actor_for(now.scene, ctx.caller, actor).id, stat=checked, difficulty=difficulty, reason=purpose
            )
        )


def _fresh_dice() -> Dice:
    return Dice(secrets.randbelow(SEED_RANGE))


async def _show_check(ctx: Context, rolled: Fight, *, secret: bool) -> None:
    content = "\n".join(detail_lines(rolled, rolled.events))
    if not secret:
        await ctx.show(Post(content=clip(content, MAX_CONTENT)), public=True)
        return
    event = next(each for each in rolled.events if isinstance(each, CheckRolled))
    name, outcome = plain(rolled.combatants[event.who].name), "passed" if event.passed else "failed"
    gist = f"**{event.roll}** for {name}'s {event.stat.upper()}, needing below {event.target}: **{outcome}**"
    await _show_secret(ctx, content, gist, event.purpose)


async def _show_secret(ctx: Context, content: str, gist: str, reason: str) -> None:
    """Answer in private, and keep the gist for the GMs of the channel's fight."""
    note = "Secret: only you can see this."
    if session := await _visible_fight(ctx.interaction):
        line = f"{plain(ctx.interaction.user.display_name)} rolled {gist}"
        line += f" · {plain_with_emoji(reason, MAX_LINE // 2)}" if reason else ""
        await keep_secret(ctx.bot.database, session, ctx.user, clip(line, MAX_LINE))
        note = "Secret: only you and this fight's GMs can see this."
    await ctx.show(Post(content=f"{clip(content, MAX_CONTENT - len(note) - 1)}\n{note}"))


async def _check_alone(
    ctx: Context, own: list[Sheet], typed: str | None, stat: Stat, difficulty: int, reason: str
) -> Fight:
    if not typed and not own:
        raise Refusal(
            "unknown",
            "You have no character to check. Make one with /character create, or name a ready-made one with the as "
            "option.",
        )
    if not typed and len(own) > 1:
        raise Refusal("unknown", f"You have {listing(each.name for each in own)}. Say who checks with the as option.")
    pack = await active_pack(ctx.bot.database, ctx.guild)
    sheet = character_named(typed, own, pack) if typed else own[0]
    carry = (await server(ctx.bot.database, ctx.guild)).settings.carry
    carried = await carried_wounds(ctx.bot, ctx.guild, pack, ctx.user, sheet) if carry else None
    return lone_check(pack, sheet, carried or FRESH, stat, difficulty, reason, _fresh_dice())


def _one_line(reason: str) -> str:
    if len(reason) > MAX_TEXT:
        raise Refusal("limit", f"That reason is {len(reason):,} characters long. The limit is {MAX_TEXT}.")
    return " ".join(reason.split())


def _verdict(d20: Any, result: Any) -> str:
    """Write a roll's total. For a comparison, write the side that has the dice, and whether it passed."""

    def compares(node: Any) -> bool:
        return isinstance(node, d20.BinOp) and node.op in _COMPARISONS

    def has_dice(node: Any) -> bool:
        return isinstance(node, d20.Dice) or any(map(has_dice, node.children))

    def total(node: Any) -> str:
        return str(round(node.total, 2)).removesuffix(".0")

    top = result.expr.roll
    while isinstance(top, d20.Parenthetical) and not top.operations:
        top = top.value
    if not compares(top):
        return f"**{result.total}**"
    if compares(top.left):
        raise Refusal("invalid", f"A roll takes one comparison. {EXAMPLES}")
    turned = has_dice(top.right) and not has_dice(top.left)
    rolled, needed = (top.right, top.left) if turned else (top.left, top.right)
    sign, outcome = _COMPARISONS[top.op][turned], "passed" if result.total else "failed"
    return f"**{total(rolled)}**, needing {sign} {total(needed)}: **{outcome}**"


async def _rolled(notation: str, typed: str) -> tuple[str, str]:
    """Roll, and return the result and the dice as Markdown. The library repeats no typed text but a [label]."""
    if min(len(notation), len(typed)) > MAX_NOTATION:
        raise Refusal("limit", f"A roll can be {MAX_NOTATION} characters long, and this one has {len(notation):,}.")
    d20 = await asyncio.to_thread(import_module, "d20")  # the bot may still be loading it, just after a start
    try:
        result = d20.Roller(d20.RollContext(MAX_DICE)).roll(notation)
        shown = str(result).rpartition(" = ")[0].replace(" * ", " × ")
        return _verdict(d20, result), re.sub(r"\[.*?\]", lambda label: plain(label[0]), shown)
    except d20.TooManyRolls:
        raise Refusal(
            "limit", f"A roll can use {MAX_DICE} dice, counting rerolls and explosions, and this one needs more."
        ) from None
    except d20.RollSyntaxError:
        raise unreadable(typed) from None
    except d20.RollError as error:
        raise Refusal("invalid", f"{error} {EXAMPLES}") from None


@slash("Roll any dice, for all to see or in secret")
@app_commands.describe(dice="Such as 2d6+3, d100<=45, 4d6kh3 or 3x d100", reason="What it is for", secret=SECRET)
async def roll(interaction: Interaction, dice: Line, reason: Line = "", secret: bool = False) -> None:
    rolls, full, brief = read_rolls(dice), [], []
    ctx, alone, results = Context.of(interaction), len(rolls) == 1, []
    if not alone and reason:
        title = plain_with_emoji(_one_line(reason), MAX_TEXT)
        full, brief = [title], [title]
    for notation in rolls:
        purpose = _one_line("; ".join(filter(None, (notation.reason, reason if alone else ""))))
        result, shown = await _rolled(notation.dice, dice)
        results.append(result)
        heading = f"Rolled {result}" + (f" ({plain_with_emoji(purpose, MAX_TEXT)})" if purpose else "")
        gap = "\n" if alone else " · "
        full.append(f"{heading}{gap}Dice: {shown}\n{missing_die(notation.dice)}".rstrip())
        brief.append(f"{heading}\nDice: {plain(notation.dice)}, too many to list" if alone else f"Rolled {result}")
    content = "\n".join(full)
    if len(content) > MAX_CONTENT:
        content = clip("\n".join(brief), MAX_CONTENT)
    if secret:
        await _show_secret(ctx, content, "; ".join(results), " ".join(f"{dice} {reason}".split()))
    else:
        await ctx.show(Post(content=content), public=True)

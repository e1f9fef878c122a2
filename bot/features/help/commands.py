"""/help, with its menus and page buttons."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from discord import AppCommandType, app_commands

from bot import workers
from bot.db.errors import Unreadable
from bot.db.house_rules import active_pack
from bot.features.help.command_text import leaves
from bot.features.help.index import Article, articles, command_articles, look_up
from bot.features.help.views import HOME, MAIN_TOPICS, article_post, candidates_post
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import MAX_OPTION_TEXT, MAX_OPTIONS, Post
from bot.framework.messages.text import clip, plain
from bot.framework.router import component
from rules.content.pack import Pack
from rules.util.names import fold, listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

T = TypeVar("T")


async def _pack_here(interaction: Interaction) -> Pack:
    """Return the pack of this channel's public, unfinished encounter, or else the server's."""
    bot = interaction.client
    with suppress(Unreadable):
        session = await bot.encounters.load(interaction.channel_id or 0)
        if session and session.encounter.phase != "ended" and not session.encounter.private:
            return session.pack
    return await active_pack(bot.database, interaction.guild_id or 0)


def _commands(interaction: Interaction) -> list[Article]:
    return command_articles(tuple(leaves(interaction.client.tree.get_commands(type=AppCommandType.chat_input))))


async def _with_articles(interaction: Interaction, job: Callable[[list[Article]], T]) -> T:
    """Run a job on all the articles here. Over large house rules it goes to a worker."""
    pack, commands = await _pack_here(interaction), _commands(interaction)
    return await workers.run_if_heavy(interaction.guild_id or 0, _on_articles, job, pack, commands)


def _on_articles(job: Callable[[list[Article]], T], pack: Pack, commands: list[Article]) -> T:
    return job(articles(pack, commands))


async def _show_article(ctx: Context, key: str, page: int = 0) -> None:
    await ctx.show(await _with_articles(ctx.interaction, partial(_page_of, key, page)))


def _page_of(key: str, page: int, everything: list[Article]) -> Post:
    article = next((each for each in everything if each.key == key), None)
    if article is None:
        raise Refusal("stale", "That is no longer in the rules here. Look again with /help.")
    return article_post(article, page)


@component(ids.Help)
async def turn_page(ctx: Context, pressed: ids.Help) -> None:
    await _show_article(ctx, pressed.article, pressed.page)


@component(ids.Topic)
async def choose_topic(ctx: Context, pressed: ids.Topic) -> None:
    await _show_article(ctx, pressed.choice)


async def topics(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Suggest articles. Those that /help would find come first, since a rule's other names are not in its label."""

    @autocomplete.completer
    async def ranked(_: Interaction) -> list[autocomplete.Offer]:
        return [(label, "") for label in (await _with_articles(interaction, partial(_labels, typed)))]

    return await ranked(interaction, "")


@slash("Learn to play, or look up a rule, card, weapon, creature or command", name="help")
@app_commands.describe(topic="What to look up; leave it out to learn a first turn")
@app_commands.autocomplete(topic=topics)
async def command(interaction: Interaction, topic: app_commands.Range[str, 1, MAX_OPTION_TEXT] | None = None) -> None:
    ctx = Context.of(interaction)
    if topic is None:
        await _show_article(ctx, HOME)
    else:
        packs = await _pack_here(interaction), await active_pack(ctx.bot.database, ctx.guild)
        await ctx.show(await workers.run_if_heavy(ctx.guild, _answer, topic, *packs, _commands(interaction)))


def _labels(typed: str, everything: list[Article]) -> list[str]:
    wanted = fold(typed)
    containing = [each for each in everything if wanted in fold(each.label)]
    return list(dict.fromkeys(each.label for each in [*look_up(typed, everything), *containing]))[:MAX_OPTIONS]


def _answer(topic: str, pack: Pack, newest: Pack, commands: list[Article]) -> Post:
    """Answer from the rules here. What only the server's newer rules have is not mistaken for something else."""
    everything = articles(pack, commands)
    if pack.digest != newest.digest and not any(fold(topic) in (fold(a.name), fold(a.label)) for a in everything):
        newer = look_up(topic, articles(newest, commands))
        if newer and {each.key for each in newer}.isdisjoint(each.key for each in everything):
            names = plain(listing(each.name for each in newer))
            told = f"This fight began with older rules, which have no {names}. The next fight's will."
            embeds = article_post(newer[0]).embeds if len(newer) == 1 else []
            return Post(content=told, embeds=embeds, rows=[MAIN_TOPICS])
    if found := look_up(topic, everything):
        return article_post(found[0]) if len(found) == 1 else candidates_post(found)
    unknown = f'I have no help on "{plain(clip(topic, MAX_NAME))}". Try part of a name, or choose a topic below.'
    return Post(content=unknown, rows=[MAIN_TOPICS])

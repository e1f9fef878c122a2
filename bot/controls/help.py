"""The menus and page buttons of /help."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from discord import AppCommandType

from bot import workers
from bot.help.commands import leaves
from bot.help.index import Article, articles, command_articles
from bot.help.pages import article_post
from bot.post import Post
from bot.present import controls as c
from bot.store.errors import Unreadable
from bot.store.house_rules import active_pack
from bot.visit import Interaction, Visit
from bot.visit.router import component
from rules.basics.refusal import Refusal
from rules.content.pack import Pack

T = TypeVar("T")


async def _pack_here(interaction: Interaction) -> Pack:
    """The rules of the encounter that everyone here can see, or else the server's. It is the same for all."""
    bot = interaction.client
    with suppress(Unreadable):
        sitting = await bot.encounters.load(interaction.channel_id or 0)
        if sitting and sitting.encounter.phase != "ended" and not sitting.encounter.private:
            return sitting.pack
    return await active_pack(bot.database, interaction.guild_id or 0)


async def consult(interaction: Interaction, job: Callable[[list[Article]], T]) -> T:
    """Run a job on all the articles here. Over large house rules it goes to a worker."""
    commands = command_articles(tuple(leaves(interaction.client.tree.get_commands(type=AppCommandType.chat_input))))
    pack = await _pack_here(interaction)
    return await workers.run_if_heavy(interaction.guild_id or 0, _on_articles, job, pack, commands)


def _on_articles(job: Callable[[list[Article]], T], pack: Pack, commands: list[Article]) -> T:
    return job(articles(pack, commands))


async def read(visit: Visit, key: str, page: int = 0) -> None:
    await visit.show(await consult(visit.interaction, partial(_page_of, key, page)))


def _page_of(key: str, page: int, everything: list[Article]) -> Post:
    article = next((each for each in everything if each.key == key), None)
    if article is None:
        raise Refusal("stale", "That is no longer in the rules here. Look again with /help.")
    return article_post(article, page)


@component(c.Help)
async def turn_page(visit: Visit, pressed: c.Help) -> None:
    await read(visit, pressed.article, pressed.page)


@component(c.Topic)
async def choose_topic(visit: Visit, pressed: c.Topic) -> None:
    await read(visit, pressed.choice)

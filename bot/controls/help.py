"""The menus and page buttons of /help."""

from contextlib import suppress

from discord import AppCommandType

from bot.help.commands import leaves
from bot.help.index import Article, articles
from bot.help.pages import article_post
from bot.store.errors import Unreadable
from bot.store.house_rules import active_pack
from bot.visit import Interaction, Visit
from rules.basics.refusal import Refusal


async def articles_here(interaction: Interaction) -> list[Article]:
    """By the rules of the encounter that everyone here can see, or else the server's. It is the same for all."""
    bot = interaction.client
    commands = leaves(bot.tree.get_commands(type=AppCommandType.chat_input))
    with suppress(Unreadable):
        sitting = await bot.encounters.load(interaction.channel_id or 0)
        if sitting and sitting.encounter.phase != "ended" and not sitting.encounter.private:
            return articles(sitting.pack, commands)
    return articles(await active_pack(bot.database, interaction.guild_id or 0), commands)


async def read(visit: Visit, key: str, page: int = 0) -> None:
    article = next((each for each in await articles_here(visit.interaction) if each.key == key), None)
    if article is None:
        raise Refusal("stale", "That is no longer in the rules here. Look again with /help.")
    await visit.show(article_post(article, page))


async def topic(visit: Visit, _menu: str, key: str) -> None:
    await read(visit, key)

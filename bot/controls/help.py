"""The menus and page buttons of /help."""

from discord import AppCommandType

from bot.help.commands import leaves
from bot.help.index import Article, articles
from bot.help.pages import article_post
from bot.store.house_rules import active_pack
from bot.visit import Interaction, Visit, caller_of
from rules.basics.refusal import Refusal
from rules.table.authority import is_gm


async def articles_here(interaction: Interaction) -> list[Article]:
    """By the rules of this channel's live encounter, or else the server's."""
    bot = interaction.client
    commands = leaves(bot.tree.get_commands(type=AppCommandType.chat_input))
    sitting = await bot.encounters.load(interaction.channel_id or 0)
    if sitting is None or sitting.encounter.phase == "ended":
        return articles(await active_pack(bot.database, interaction.guild_id or 0), commands)
    encounter = sitting.encounter
    veiled = any(who.hidden for who in encounter.roster) and not is_gm(encounter, caller_of(interaction))
    return articles(sitting.pack, commands, veil_creatures=veiled)


async def read(visit: Visit, key: str, page: int = 0) -> None:
    article = next((each for each in await articles_here(visit.interaction) if each.key == key), None)
    if article is None:
        raise Refusal("stale", "That is no longer in the rules here. Look again with /help.")
    await visit.show(article_post(article, page))


async def topic(visit: Visit, _menu: str, key: str) -> None:
    await read(visit, key)

"""Finds a server's emoji by name, since Discord's client leaves `:name:` as text in a form.

With the Guilds intent alone the bot is told of no emoji, so it asks for them when someone types such a name.
"""

import asyncio
import logging

import discord
from cachetools import LRUCache, TTLCache

from bot.delivery.retries import DISCORD_FAILURES, now
from bot.framework.client import Client, Interaction
from bot.framework.messages.emoji import CODE, as_codes, as_names, names_in
from rules.util.terms import MAX_PROSE

log = logging.getLogger(__name__)

SERVERS_KEPT = 500
SECONDS_BETWEEN_REQUESTS = 60  # for each server
SECONDS_TO_WAIT = 1


class ServerEmoji:
    def __init__(self) -> None:
        self._codes = LRUCache[int, dict[str, str]](SERVERS_KEPT)  # by server, and then by name
        self._requests = TTLCache[int, asyncio.Task[None]](SERVERS_KEPT, SECONDS_BETWEEN_REQUESTS, timer=now)

    async def from_form(self, interaction: Interaction, typed: str) -> str:
        """Return typed words with their emoji. They stay as typed if Discord is slow, or they would grow too long."""
        if not (guild := interaction.guild) or not names_in(typed):
            return typed
        if not (request := self._requests.get(guild.id)):
            bot = interaction.client
            request = self._requests[guild.id] = asyncio.create_task(self._fetch(bot, guild))
            bot.handler_tasks.add(request)
            request.add_done_callback(bot.handler_tasks.discard)
        await asyncio.wait([request], timeout=SECONDS_TO_WAIT)
        words = as_codes(typed, self._codes.get(guild.id, {}))
        return words if len(words) <= MAX_PROSE else typed

    def for_form(self, guild: int, words: str) -> str:
        """Return words to fill a form with. An emoji keeps its code unless its name would bring it back."""
        known = self._codes.get(guild, {})
        return CODE.sub(lambda code: as_names(code[0]) if known.get(code[1]) == code[0] else code[0], words)

    async def _fetch(self, bot: Client, guild: discord.Guild) -> None:
        try:
            found = await bot.sender.request(guild.id, guild.fetch_emojis)
        except DISCORD_FAILURES as error:
            log.warning("Could not read the emoji of server %s: %r", guild.id, error)
        else:
            self._codes[guild.id] = {each.name: str(each) for each in found if each.available}

"""Files that come with a command. They are fetched from Discord, and never from an address that someone types."""

import discord

from bot.delivery.errands import DISCORD_FAILURES
from rules.basics.refusal import Refusal


async def download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except DISCORD_FAILURES:
        raise Refusal("not_now", "I could not fetch that file from Discord. Upload it again.") from None

"""The Discord permissions that the bot needs, and no others."""

from contextlib import suppress

import discord

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
    read_message_history=True,  # for pinning
)
NO_EMBEDS = "I lack the Embed Links permission"


class CannotEmbed(Exception):
    """Discord would take the message and drop its embeds, so it is not sent."""


def missing_to_post(granted: discord.Permissions, *, in_thread: bool) -> list[str]:
    """Return the missing permissions that a fight cannot do without. Pins and pictures are optional."""
    send = ("Send Messages in Threads", granted.send_messages_in_threads)
    checks = [
        ("View Channel", granted.view_channel),
        send if in_thread else ("Send Messages", granted.send_messages),
        ("Embed Links", granted.embed_links),
    ]
    return [name for name, held in checks if not held]


def would_drop_embeds(channel: object) -> bool:
    """Return whether Embed Links is the only permission missing, as far as discord.py's cache can tell."""
    if isinstance(channel, discord.Thread | discord.abc.GuildChannel) and channel.guild.me:
        with suppress(discord.ClientException):  # a thread whose parent is not cached
            granted = channel.permissions_for(channel.guild.me)
            return missing_to_post(granted, in_thread=isinstance(channel, discord.Thread)) == ["Embed Links"]
    return False

"""The Discord permissions that the bot needs, and no others."""

import discord

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
)


def missing_to_post(granted: discord.Permissions, *, in_thread: bool) -> list[str]:
    """A fight can do without pins and pictures, but not without these."""
    send = ("Send Messages in Threads", granted.send_messages_in_threads)
    checks = [
        ("View Channel", granted.view_channel),
        send if in_thread else ("Send Messages", granted.send_messages),
        ("Embed Links", granted.embed_links),
    ]
    return [name for name, held in checks if not held]

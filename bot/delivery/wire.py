"""A post as discord.py wants it."""

from typing import Any

import discord

from bot.post import MAX_LABEL, MAX_OPTION_TEXT, Embed, Menu, Post
from bot.text import clip


def _embed(embed: Embed) -> discord.Embed:
    built = discord.Embed(title=embed.title or None, description=embed.description or None, colour=embed.colour)
    return built.set_footer(text=embed.footer) if embed.footer else built


def _view(post: Post) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(post.rows):
        if isinstance(row, Menu):
            options = [
                discord.SelectOption(
                    label=clip(option.label, MAX_OPTION_TEXT),
                    value=option.value,
                    description=clip(option.description, MAX_OPTION_TEXT) or None,
                )
                for option in row.options
            ]
            placeholder = clip(row.placeholder, MAX_OPTION_TEXT)
            view.add_item(discord.ui.Select(custom_id=row.id, placeholder=placeholder, options=options, row=number))
            continue
        for button in row:
            style, label = discord.ButtonStyle[button.style], clip(button.label, MAX_LABEL)
            view.add_item(discord.ui.Button(label=label, custom_id=button.id, style=style, row=number))
    view.stop()  # so that discord.py keeps no copy: presses reach the dynamic items by their ids
    return view


async def wire(post: Post) -> dict[str, Any]:
    """The arguments that sending and editing have in common."""
    return {
        "content": post.content or None,
        "embeds": [_embed(embed) for embed in post.embeds],
        "view": _view(post),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=[discord.Object(user) for user in post.pings]
        ),
    }

"""A post as discord.py wants it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import discord

from bot.post import MAX_LABEL, MAX_OPTION_TEXT, Embed, Menu, Picture, Post
from bot.text import clip

log = logging.getLogger(__name__)

T = TypeVar("T")
Slot = tuple[int, str]  # an embed's index, and "image" or "thumbnail"
TOO_LARGE = 413
# Explicit content, too large, no permission, invalid form, too large, invalid file, uploads limited in this server.
UPLOAD_REFUSALS = {20009, 40005, 50013, 50035, 50045, 50046, 400001}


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


@dataclass
class Parcel:
    """A post with its pictures drawn, ready for any call that sends or edits a message."""

    post: Post
    drawn: dict[Slot, tuple[bytes, str]] = field(default_factory=dict)  # each PNG with its alt text
    on_refusal: Callable[[], None] = lambda: None

    async def send(
        self, request: Callable[..., Awaitable[T]], *, editing: bool = False, file: discord.File | None = None
    ) -> T:
        """An edit replaces the message's attachments. If Discord refuses the pictures, the text goes alone."""
        try:
            return await request(**self._arguments(editing, file))
        except discord.HTTPException as error:
            if not self.drawn or not (error.status == TOO_LARGE or error.code in UPLOAD_REFUSALS):
                raise
            log.warning("Discord refused a message with pictures, so I try its text alone: %s", error)
        if file:
            file.reset()
        sent = await Parcel(self.post).send(request, editing=editing, file=file)
        self.on_refusal()
        return sent

    def _arguments(self, editing: bool, file: discord.File | None) -> dict[str, Any]:
        post, embeds, files = self.post, [_embed(embed) for embed in self.post.embeds], [file] if file else []
        for (number, place), (png, alt) in self.drawn.items():
            name = f"{place}-{number + 1}.png"
            files.append(discord.File(BytesIO(png), name, description=alt))
            show = embeds[number].set_image if place == "image" else embeds[number].set_thumbnail
            show(url=f"attachment://{name}")
        users = [discord.Object(user) for user in post.pings]
        return {
            "content": post.content or None,
            "embeds": embeds,
            "view": _view(post),
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
            **({"attachments": files} if editing else {"files": files} if files else {}),
        }


def _draw_all(pictures: dict[Slot, Picture]) -> dict[Slot, tuple[bytes, str]]:
    try:
        from bot.pictures.draw import draw  # here, so that Pillow is not loaded at start-up

        return {slot: (draw(picture), picture.alt) for slot, picture in pictures.items()}
    except Exception:
        log.exception("Could not draw a picture, so the text goes alone")
        return {}


async def wire(post: Post) -> Parcel:
    """Draws the post's pictures, off the event loop."""
    pictures = {
        (number, place): picture
        for number, embed in enumerate(post.embeds)
        for place, picture in (("image", embed.image), ("thumbnail", embed.thumbnail))
        if picture
    }
    return Parcel(post, await asyncio.to_thread(_draw_all, pictures) if pictures else {})

"""Turns a post into discord.py's arguments, with its pictures drawn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import discord

from bot.framework.messages.pictures import NO_ART, NO_FACES, Artworks, Faces, MapPicture, Picture, Portrait
from bot.framework.messages.post import MAX_FILES, MAX_LABEL, MAX_OPTION_TEXT, Button, Embed, Menu, Post
from bot.framework.messages.text import clip

log = logging.getLogger(__name__)

T = TypeVar("T")
Slot = tuple[int, str]  # an embed's index, and "image" or "thumbnail"
Json = dict[str, Any]
ROW, BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value
TOO_LARGE = 413
JPEG_START = b"\xff\xd8"
# Explicit content, too large, no permission, invalid form, too large, invalid file, uploads limited in this server.
UPLOAD_REFUSALS = {20009, 40005, 50013, 50035, 50045, 50046, 400001}


def _embed(embed: Embed) -> discord.Embed:
    built = discord.Embed(title=embed.title or None, description=embed.description or None, colour=embed.colour)
    if embed.author:
        built.set_author(name=embed.author)
    return built.set_footer(text=embed.footer) if embed.footer else built


def _button(button: Button) -> Json:
    style, label = discord.ButtonStyle[button.style].value, clip(button.label, MAX_LABEL)
    return {"type": BUTTON, "custom_id": button.id, "style": style, "label": label, "disabled": False}


def _menu(menu: Menu) -> Json:
    options = [
        discord.SelectOption(
            label=clip(option.label, MAX_OPTION_TEXT),
            value=option.value,
            description=clip(option.description, MAX_OPTION_TEXT) or None,
        )
        for option in menu.options
    ]
    placeholder = clip(menu.placeholder, MAX_OPTION_TEXT)
    select: discord.ui.Select[discord.ui.View] = discord.ui.Select(
        custom_id=menu.id, placeholder=placeholder, options=options, max_values=menu.most
    )
    return dict(select.to_component_dict())


class _Components(discord.ui.View):
    """A post's rows, written straight out. Presses reach the dynamic items by their ids, so it needs no items."""

    def __init__(self, post: Post) -> None:
        super().__init__(timeout=None)
        self._post = post
        self.stop()  # so that discord.py keeps no copy

    def to_components(self) -> list[Json]:
        rows = ([_menu(row)] if isinstance(row, Menu) else list(map(_button, row)) for row in self._post.rows)
        return [{"type": ROW, "components": row} for row in rows if row]


@dataclass
class OutgoingMessage:
    """A post with its pictures drawn, ready for any call that sends or edits a message."""

    post: Post
    drawn: dict[Slot, tuple[bytes, str]] = field(default_factory=dict)  # each picture with its alt text
    on_refusal: Callable[[], None] = lambda: None

    async def send(
        self, request: Callable[..., Awaitable[T]], *, editing: bool = False, file: discord.File | None = None
    ) -> T:
        """Make the request. If Discord refuses the pictures, send the text alone. An edit replaces all attachments."""
        try:
            return await request(**self._arguments(editing, file))
        except discord.HTTPException as error:
            if not self.drawn or not (error.status == TOO_LARGE or error.code in UPLOAD_REFUSALS):
                raise
            log.warning("Discord refused a message with pictures, so I try its text alone: %s", error)
        if file:
            file.reset()
        sent = await OutgoingMessage(self.post).send(request, editing=editing, file=file)
        self.on_refusal()
        return sent

    def _arguments(self, editing: bool, file: discord.File | None) -> dict[str, Any]:
        post, embeds, files = self.post, [_embed(embed) for embed in self.post.embeds], [file] if file else []
        names: dict[bytes, str] = {}  # a picture is attached once, however many embeds show it
        for (number, place), (data, alt) in self.drawn.items():
            if data not in names and len(files) < MAX_FILES:
                names[data] = f"{place}-{number + 1}.{'jpg' if data.startswith(JPEG_START) else 'png'}"
                files.append(discord.File(BytesIO(data), names[data], description=alt))
            if data in names:
                # An embed's image has alt text of its own, which `set_image` cannot set.
                image = {"url": f"attachment://{names[data]}", "description": alt}
                embeds[number] = discord.Embed.from_dict({**embeds[number].to_dict(), place: image})
        users = [discord.Object(user) for user in post.pings]
        shown = {"embeds": embeds, **({"attachments": files} if editing else {"files": files} if files else {})}
        return {
            "content": post.content or None,
            "view": _Components(post),
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
            **({} if post.keeps_embeds else shown),
        }


def _draw_all(pictures: dict[Slot, Picture], faces: Faces, artworks: Artworks) -> dict[Slot, tuple[bytes, str]]:
    try:
        from bot.render.images.draw import draw  # here, so that Pillow is not loaded at start-up

        return {slot: (draw(picture, faces, artworks), picture.alt) for slot, picture in pictures.items()}
    except Exception:
        log.exception("Could not draw a picture, so the text goes alone")
        return {}


def _slots(post: Post) -> dict[Slot, Picture | Portrait]:
    return {
        (number, place): picture
        for number, embed in enumerate(post.embeds)
        for place, picture in (("image", embed.image), ("thumbnail", embed.thumbnail))
        if picture
    }


def portraits_in(post: Post) -> set[Portrait]:
    shown = _slots(post).values()
    tokens = [token for each in shown if isinstance(each, MapPicture) for token in each.tokens]
    return {each for each in (*shown, *(token.portrait for token in tokens)) if isinstance(each, Portrait)}


def art_in(post: Post) -> set[str]:
    return {each.art.digest for each in _slots(post).values() if isinstance(each, MapPicture) and each.art}


async def draw_pictures(
    post: Post, render_lock: asyncio.Lock, faces: Faces = NO_FACES, artworks: Artworks = NO_ART
) -> OutgoingMessage:
    """Draw the post's pictures off the event loop, while holding the lock.

    Portraits come last, so a message with too many files drops them first.
    """
    slots, drawn = _slots(post), {}
    if pictures := {slot: each for slot, each in slots.items() if not isinstance(each, Portrait)}:
        async with render_lock:
            drawn = await asyncio.to_thread(_draw_all, pictures, faces, artworks)
    for slot, each in slots.items():
        if isinstance(each, Portrait) and each in faces:
            drawn[slot] = faces[each], f"Portrait of {post.embeds[slot[0]].author}"
    return OutgoingMessage(post, drawn)

"""The bot's own requests to Discord: paced, and with their pictures drawn."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from functools import partial

import discord
from cachetools import TTLCache

from bot.delivery.errands import Pace, now, promptly
from bot.delivery.wire import Parcel, portraits_in, wire
from bot.pictures.portrait_spec import NO_FACES, Faces, Portrait
from bot.post import Post

log = logging.getLogger(__name__)

REQUESTS_PER_SECOND = 40
SECONDS_WITHOUT_UPLOADS = 600


class Sender:
    """Channels are reached by id, because discord.py drops an archived thread from its cache."""

    def __init__(
        self,
        channel: Callable[[int], discord.PartialMessageable],
        open_dm: Callable[[discord.Object], Awaitable[discord.DMChannel]],
        *,
        pictures: bool,
        load_portraits: Callable[[int, set[Portrait]], Awaitable[Faces]] | None = None,
    ) -> None:
        self._channel, self._open_dm, self._load_portraits = channel, open_dm, load_portraits
        self.pictures_on = pictures
        self.pace = Pace(REQUESTS_PER_SECOND)
        # Two, so that a reply's picture never queues behind a backlog of trackers. More would only contend for the GIL.
        self._drawing_a_reply, self._drawing_for_an_errand = asyncio.Lock(), asyncio.Lock()
        # Channels that refused a picture. Discord blocks hosts that keep repeating refused requests.
        self._no_uploads = TTLCache[int, bool](10_000, SECONDS_WITHOUT_UPLOADS, timer=now)

    def message(self, channel: int, message: int) -> discord.PartialMessage:
        return self._channel(channel).get_partial_message(message)

    async def parcel(self, channel: int, post: Post, *, reply: bool = False) -> Parcel:
        if not self.pictures_on or channel in self._no_uploads:
            return Parcel(post)
        easel = self._drawing_a_reply if reply else self._drawing_for_an_errand
        parcel = await wire(post, easel, await self._faces(channel, post))
        parcel.on_refusal = lambda: self._no_uploads.update({channel: True})
        return parcel

    async def _faces(self, channel: int, post: Post) -> Faces:
        if self._load_portraits and (wanted := portraits_in(post)):
            try:
                return await self._load_portraits(channel, wanted)
            except sqlite3.Error as error:
                log.warning("Could not read portraits, so the post goes without them: %s", error)
        return NO_FACES

    async def send(self, channel: int, post: Post, nonce: str) -> discord.Message:
        """Sending reopens an archived thread."""
        parcel = await self.parcel(channel, post)
        await self.pace.wait()
        return await parcel.send(partial(self._channel(channel).send, nonce=nonce))

    async def send_directly(self, user: int, post: Post) -> None:
        await self.pace.wait()
        direct = await promptly(self._open_dm(discord.Object(user)))
        await self.pace.wait()
        await promptly(Parcel(post).send(direct.send))

"""The bot's own requests to Discord: paced, and with their pictures drawn."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord
from cachetools import TTLCache

from bot.delivery.outgoing import OutgoingMessage, art_in, draw_pictures, portraits_in
from bot.delivery.permissions import NO_EMBEDS, CannotEmbed, would_drop_embeds
from bot.delivery.rate_limits import Pace
from bot.delivery.retries import DISCORD_FAILURES, Outage, is_lasting, now, with_timeout
from bot.framework.messages.pictures import NO_ART, NO_FACES, Artworks, Faces, Portrait
from bot.framework.messages.post import Post

log = logging.getLogger(__name__)

T = TypeVar("T")
REQUESTS_PER_SECOND = 40
SECONDS_WITHOUT_UPLOADS = 600


class Sender:
    """Sends and edits messages. It reaches channels by id, since discord.py drops archived threads from its cache."""

    def __init__(
        self,
        channel: Callable[[int], discord.PartialMessageable],
        open_dm: Callable[[discord.Object], Awaitable[discord.DMChannel]],
        *,
        pictures: bool,
        load_portraits: Callable[[int, set[Portrait]], Awaitable[Faces]],
        load_art: Callable[[str], Awaitable[bytes | None]],
        cached_channel: Callable[[int], object],
    ) -> None:
        self._channel, self._open_dm, self._load_portraits = channel, open_dm, load_portraits
        self._load_art, self._cached_channel = load_art, cached_channel
        self.outage = Outage()
        self.pictures_on = pictures
        self.pace = Pace(REQUESTS_PER_SECOND)
        # Two locks, so that a reply's picture never waits behind trackers. More would only contend for the GIL.
        self._drawing_a_reply, self._drawing_in_the_background = asyncio.Lock(), asyncio.Lock()
        # Channels that refused a picture. Discord blocks hosts that keep repeating refused requests.
        self._no_uploads = TTLCache[int, bool](10_000, SECONDS_WITHOUT_UPLOADS, timer=now)

    def message(self, channel: int, message: int) -> discord.PartialMessage:
        return self._channel(channel).get_partial_message(message)

    async def prepare(self, channel: int, post: Post, *, reply: bool = False) -> OutgoingMessage:
        if not self.pictures_on or channel in self._no_uploads:
            return OutgoingMessage(post)
        render_lock = self._drawing_a_reply if reply else self._drawing_in_the_background
        outgoing = await draw_pictures(post, render_lock, await self._faces(channel, post), await self._artworks(post))
        outgoing.on_refusal = lambda: self._no_uploads.update({channel: True})
        return outgoing

    async def _faces(self, channel: int, post: Post) -> Faces:
        if wanted := portraits_in(post):
            try:
                return await self._load_portraits(channel, wanted)
            except sqlite3.Error as error:
                log.warning("Could not read portraits, so the post goes without them: %s", error)
        return NO_FACES

    async def _artworks(self, post: Post) -> Artworks:
        try:
            return {digest: found for digest in art_in(post) if (found := await self._load_art(digest))}
        except sqlite3.Error as error:
            log.warning("Could not read a map's art, so the map goes without it: %s", error)
            return NO_ART

    def require_embeds(self, channel: int, post: Post) -> None:
        if post.embeds and would_drop_embeds(self._cached_channel(channel)):
            raise CannotEmbed(NO_EMBEDS)

    async def request(self, channel: int, call: Callable[[], Awaitable[T]]) -> T:
        """Make a request for a channel, paced and with a time limit, and note what it shows about an outage."""
        await self.pace.wait()
        try:
            answer = await with_timeout(call())
        except DISCORD_FAILURES as error:
            if is_lasting(error):
                self.outage.answered()
            elif not isinstance(error, discord.RateLimited):  # which is about one route
                self.outage.failed(channel)
            raise
        self.outage.answered()
        return answer

    async def send(self, channel: int, post: Post, nonce: str, *, reply_to: int | None = None) -> discord.Message:
        """Send a post to a channel. This also reopens an archived thread."""
        self.require_embeds(channel, post)
        outgoing = await self.prepare(channel, post)
        send = partial(self._channel(channel).send, nonce=nonce)
        if reply_to:
            send = partial(send, reference=self.message(channel, reply_to).to_reference(fail_if_not_exists=False))
        return await self.request(channel, lambda: outgoing.send(send))

    async def send_directly(self, user: int, post: Post) -> None:
        direct = await self.request(user, lambda: self._open_dm(discord.Object(user)))
        await self.request(user, lambda: OutgoingMessage(post).send(direct.send))

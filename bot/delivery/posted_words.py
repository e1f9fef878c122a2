"""Keeps the words in posted messages the same as those in the log, by an edit if it can, or else by a reply."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.db import frames, posts, rewordings
from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.errors import Unreadable
from bot.db.frames import Framed
from bot.db.outbox import SpentPrompt
from bot.db.rewordings import Rewording
from bot.delivery.retries import DISCORD_FAILURES, is_lasting
from bot.delivery.sender import Sender
from bot.framework.messages.frames import filled, frame_of, gaps_in, words_shown
from bot.framework.messages.post import MAX_EMBED_TOTAL, MAX_EMBEDS, Embed, Post, Said
from bot.render.layout import in_messages, size
from bot.render.speech import passage_embeds
from rules.session.rewording import passages

log = logging.getLogger(__name__)

CANNOT_REPLY = 160002  # without Read Message History


@dataclass(frozen=True)
class StepWords:
    """A step's words as the log has them, by event, and the messages that are to show them."""

    pages: dict[int, list[Embed]]
    messages: list[Framed]
    undone: bool = False

    def is_current(self, said: Said) -> bool:
        return said in words_shown(self.pages.get(said.event, []))

    def holder_of(self, event: int) -> Framed | None:
        """Return the message that shows an event's newest words."""
        holders = (each for each in self.messages for s in each.shown if s.event == event and self.is_current(s))
        return next(holders, None)

    def embeds_for(self, frame: list[Embed], shown: list[Said]) -> list[Embed]:
        """Fill a frame with those of its words that are unchanged, and with any that lack a message and fit."""
        words = {event: [each for each in pages if each.said in shown] for event, pages in self.pages.items()}
        for event in () if self.undone else gaps_in(frame):
            if event in words and not words[event] and not self.holder_of(event):
                embeds = filled(frame, more := words | {event: self.pages[event]})
                if len(embeds) <= MAX_EMBEDS and sum(map(size, embeds)) <= MAX_EMBED_TOTAL:
                    words = more
        return filled(frame, words)


class PostedWords:
    def __init__(self, database: Database, encounters: Encounters, sender: Sender) -> None:
        self._database, self._encounters, self._sender = database, encounters, sender
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    def _lock(self, channel: int) -> asyncio.Lock:
        """Return the lock for editing a channel's embeds, so that no edit overtakes a newer one."""
        return self._locks.setdefault(channel, asyncio.Lock())

    async def of_step(self, encounter: int, step: int) -> StepWords | None:
        """Read a step's words. Return None if its record is deleted or damaged."""
        try:
            session = await self._encounters.by_id(encounter)
        except Unreadable:
            return None
        found = await self._encounters.log(encounter, step, step)
        if not (session and found):
            return None
        said = passages(session.encounter, found[0].entry.events)
        pages = {each.event: passage_embeds(session, each) for each in said}
        return StepWords(pages, await frames.of_step(self._database, encounter, step), found[0].undone)

    async def with_newest(self, encounter: int, step: int, post: Post) -> Post:
        """Return a message of the outbox with any edits that were made while it waited."""
        if not await rewordings.is_waiting(self._database, encounter, step):
            return post
        if not (words := await self.of_step(encounter, step)):
            return post
        frame = frame_of(post.embeds)
        return post.model_copy(update={"embeds": words.embeds_for(frame, words_shown(post.embeds)), "frame": frame})

    async def spend(self, channel: int, prompt: SpentPrompt, edit: Callable[[Post], Awaitable[bool]]) -> None:
        """Have a spent prompt edited, with the newest words in its frame. `edit` returns whether it worked."""
        async with self._lock(channel):
            post, framed, words = prompt.post, None, None
            if not post.keeps_embeds and await frames.shows_words(self._database, prompt.message):
                if words := await self.of_step(prompt.encounter, prompt.step):
                    framed = next((each for each in words.messages if each.message == prompt.message), None)
                post.keeps_embeds = framed is None
            post.embeds = words.embeds_for(post.embeds, framed.shown) if words and framed else filled(post.embeds, {})
            if await edit(post) and framed and (shown := words_shown(post.embeds)) != framed.shown:
                await frames.note_shown(self._database, framed, shown)

    async def show_edits(self, channel: int) -> None:
        """Bring a channel's edits to its messages. A passing failure is raised, and the edit stays on the list."""
        async with self._lock(channel):
            for edit in await rewordings.due(self._database, channel):
                if words := await self.of_step(edit.encounter, edit.step):
                    await self._show(channel, edit, words)
                await rewordings.settle(self._database, edit)

    async def _show(self, channel: int, edit: Rewording, words: StepWords) -> None:
        for framed in words.messages:
            embeds = words.embeds_for(framed.frame, framed.shown)
            if edit.event in gaps_in(framed.frame) and words_shown(embeds) != framed.shown:
                await self._edit(channel, framed, embeds, words)
        if edit.event in words.pages and not words.undone and not words.holder_of(edit.event):
            try:
                await self._reply(channel, edit, words)
            except DISCORD_FAILURES as error:
                if not is_lasting(error):
                    raise
                log.warning("Edited words are only in the log, as channel %s takes no reply: %s", channel, error)

    async def _edit(self, channel: int, framed: Framed, embeds: list[Embed], words: StepWords) -> None:
        """Replace a message's embeds, or delete it if none is left. Its text, mentions and buttons are not sent."""
        sender, message = self._sender, self._sender.message(channel, framed.message)
        outgoing = await sender.prepare(channel, Post(embeds=embeds))

        def edit_embeds(
            *, embeds: list[discord.Embed], attachments: list[discord.File], **_: object
        ) -> Awaitable[object]:
            return message.edit(embeds=embeds, attachments=attachments)

        try:
            await sender.request(
                channel, partial(outgoing.send, edit_embeds, editing=True) if embeds else message.delete
            )
        except discord.NotFound:  # whoever deleted it does not want its other words posted again
            await frames.note_shown(self._database, framed, list(filter(words.is_current, framed.shown)))
        except DISCORD_FAILURES as error:
            # The cap on edits to old messages can also come as a long rate limit.
            if not (is_lasting(error) or isinstance(error, discord.RateLimited)):
                raise
            log.warning("Could not edit the words of a message in channel %s: %s", channel, error)
        else:
            await frames.note_shown(self._database, framed, words_shown(embeds))

    async def _reply(self, channel: int, edit: Rewording, words: StepWords) -> None:
        own = [each.message for each in words.messages if edit.event in gaps_in(each.frame) and not each.reply]
        own = own or (await posts.messages_of(self._database, edit.encounter, edit.step, edit.step)).get(edit.step, [])
        first, sent = in_messages(words.pages[edit.event], Post()), []
        for number, post in enumerate((first, *first.then)):
            send = partial(self._sender.send, channel, post, f"w{edit.request:x}-{number:x}")
            try:
                sent.append((await send(reply_to=own[0] if own else None), post))
            except discord.HTTPException as error:
                if error.code != CANNOT_REPLY:
                    raise
                sent.append((await send(), post))
        for message, post in sent:  # only now, or half of a passage could be taken for the whole
            await frames.add_reply(self._database, edit.encounter, edit.step, message.id, post)

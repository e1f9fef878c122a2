"""The context of one command or press: who asks, submitting to the referee, answering, and handling errors."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import discord

from bot import workers
from bot.db.errors import Unreadable
from bot.db.receipts import Receipt
from bot.delivery.outgoing import OutgoingMessage
from bot.delivery.permissions import NO_EMBEDS
from bot.delivery.retries import DISCORD_FAILURES, SECONDS_FOR_A_REQUEST, now
from bot.framework.client import COMMANDS_A_MINUTE, Interaction
from bot.framework.forms import Form, modal_of, submitted_values, with_words_returned, words_of
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip, plain
from bot.framework.repeats import STILL_AT_IT, WENT_THROUGH, Repeats, digest_of
from bot.framework.server_emoji import ServerEmoji
from bot.render.buttons import TURN_BUTTON, turn_rows
from bot.render.refusals import refusal_post
from bot.render.step import private_post
from rules.model.commands import Command
from rules.session.authority import require_gm
from rules.session.session import Caller, Session, Step
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 2  # Discord allows 3
LEAST_SECONDS_TO_ANSWER = 0.25  # however late: most answers are ready by then
ALREADY_ANSWERED, INVALID_FORM_BODY = 40060, 50035  # Discord's error codes
ON_ITS_WAY = "Done. The result is on its way to the channel."


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def caller_of(interaction: Interaction) -> Caller:
    user, role = interaction.user, interaction.client.gm_roles.get(interaction.guild_id or 0)
    # Everyone has the role whose id is the server's, though no member lists it.
    has_role = role is not None and isinstance(user, discord.Member) and (role == user.guild.id or user.get_role(role))
    return Caller(user.id, manages_server(interaction) or bool(has_role))


async def caller_with_consent(interaction: Interaction) -> Caller:
    """Return the caller with the players who have accepted them as GM, which `rules.session.consent` needs."""
    accepted_by = await interaction.client.encounters.accepted_by(interaction.guild_id or 0, interaction.user.id)
    return replace(caller_of(interaction), accepted_by=accepted_by)


class Context:
    """One interaction. A handler reads with `session`, changes the fight with `submit`, and answers with `show`.

    Discord wants an answer within three seconds, so the context defers by itself if the handler is slow.
    """

    def __init__(self, interaction: Interaction) -> None:
        self.interaction, self.bot = interaction, interaction.client
        self.user = interaction.user.id
        self.guild, self.channel = interaction.guild_id or 0, interaction.channel_id or 0
        self.caller = caller_of(interaction)
        self.attempt: tuple[Session, Command] | None = None  # what was tried, so that a refusal can offer a button
        self.words = words_of(interaction)  # the prose that they typed, which a refusal hands back
        self.preface = ""  # goes above the next private answer
        self.keeps_panel = False  # whether private answers go beside the private message that was pressed
        self._held: list[Post] | None = None
        self._check: Callable[[Session], object] = lambda _: None
        self.committed = self._answered = self._discreet = False
        self._reply: Callable[[Step], Post | None] | None = None
        self._deferral: asyncio.Task[None] | None = None
        self._receipt = Receipt(b"", interaction.id, now())
        self._posted = 0  # counts the answers that failed and were posted in the channel, for their nonces
        late = self.bot.lateness.of(made=interaction.created_at.timestamp(), arrived=now())
        patience = min(DEFER_AFTER_SECONDS, max(DEFER_AFTER_SECONDS - late, LEAST_SECONDS_TO_ANSWER))
        self._timer = asyncio.get_running_loop().call_later(patience, self._defer)

    @property
    def in_private_message(self) -> bool:
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    @staticmethod
    def of(interaction: Interaction) -> "Context":
        ctx: Context = interaction.extras["ctx"]
        return ctx

    @staticmethod
    async def admit(interaction: Interaction) -> bool:
        """Attach a context to the interaction. Return False, having told the user why, if no handler may run."""
        ctx = interaction.extras["ctx"] = Context(interaction)
        if task := asyncio.current_task():
            ctx.bot.handler_tasks.add(task)
            task.add_done_callback(ctx._clean_up)
        if ctx.bot.stopping:
            await ctx._decline("I am shutting down or restarting, so nothing has changed. Try again in a minute.")
        elif interaction.guild_id is None:
            await ctx._decline("Fights happen in a server. Use me in one of its channels.")
        elif not ctx.bot.throttle.allows(ctx.guild, ctx.user):
            await ctx._decline(f"The limit is {COMMANDS_A_MINUTE} commands a minute for each member. Wait a minute.")
        else:
            return True
        return False

    async def is_repeat(self) -> bool:
        """Return True, having told the user, if they saw this same request fail although it took effect."""
        repeats = self.bot.state(Repeats)
        self._receipt.digest = digest_of(self.interaction)
        first = await repeats.first_try(self._receipt)
        if first is None:
            repeats.open(self._receipt, self.interaction)
            return False
        went_through = first.done
        await self._decline(WENT_THROUGH if went_through else STILL_AT_IT)
        if went_through and self._answered:
            first.answered = True
            self._close(first)
        return True

    def _close(self, receipt: Receipt) -> None:
        if write := self.bot.state(Repeats).close(receipt):
            self.bot.handler_tasks.add(task := asyncio.create_task(write))
            task.add_done_callback(self.bot.handler_tasks.discard)

    def _clean_up(self, task: asyncio.Task[object]) -> None:
        self.bot.handler_tasks.discard(task)
        if not task.cancelled():  # as at a shutdown, when the saved receipt stays for the next start
            self._receipt.answered |= self._answered
            self._close(self._receipt)
        self._timer.cancel()
        self.attempt = None  # an interaction refers to itself, so the state would wait for the garbage collector

    @contextmanager
    def checking(self, check: Callable[[Session], object]) -> Iterator[None]:
        """Let `check` refuse each session that a handler reads or changes meanwhile."""
        before, self._check = self._check, check
        try:
            yield
        finally:
            self._check = before

    @contextmanager
    def holding_answers(self) -> Iterator[list[Post]]:
        """Collect a handler's private answers, for a panel to show. The outbox posts its public results."""
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None

    async def session(self) -> Session:
        session = await self.bot.referee.session(self.channel, self.caller)
        self._check(session)
        return session

    async def gm_session(self) -> Session:
        session = await self.session()
        require_gm(session.encounter, self.caller)
        return session

    async def submit(
        self,
        build: Callable[[Session], Command],
        *,
        discreet: bool = False,
        reply: Callable[[Step], Post | None] | None = None,
    ) -> Step:
        """Build a command from the current session, commit it, and answer with its result.

        Anyone can read a slash command's options from its public reply. So with `discreet`, or a private `reply`,
        the answer is private and the outbox posts the result.
        """
        self._discreet, self._reply = discreet, reply

        def build_and_remember(session: Session) -> Command:
            self._check(session)
            self.attempt = session, build(session)
            return self.attempt[1]

        return await self.publish(
            self.bot.referee.submit(self.channel, self.caller, build_and_remember, self.interaction.id)
        )

    async def publish(self, committing: Awaitable[Step]) -> Step:
        """Await a commit and answer with its result. Meanwhile the outbox leaves that result to this reply."""
        outbox = self.bot.outbox
        outbox.answering[self.interaction.id] += 1
        try:
            step = await committing
            self.committed = True
            self.bot.scheduler.wake(step.after.clock.wake_at)
            await self._announce(step)
        finally:
            if others := outbox.answering.pop(self.interaction.id) - 1:
                outbox.answering[self.interaction.id] = others
            if self.committed or self.channel in outbox.held:
                outbox.nudge(self.channel, in_use=True)
        return step

    async def _announce(self, step: Step) -> None:
        """Answer with a step's result. If the reply cannot carry it, the outbox posts it later."""
        if self._reply and (reply := self._reply(step)):
            await self.show(reply)
            return
        if not isinstance(post := step.post, Post):
            await self.show(private_post(step))
            return
        if post.embeds and not self.interaction.app_permissions.embed_links:
            await self.tell(
                f"Done, but {NO_EMBEDS} here. The result and the fight wait until I have it, "
                "and the GM then uses /encounter resume."
            )
            return
        outgoing = None if self._discreet or self._held is not None else await self._prepare(post)
        if outgoing is None or await self._is_deferred():
            await self.tell(ON_ITS_WAY)
            return
        try:
            async with asyncio.timeout(SECONDS_FOR_A_REQUEST):  # safe to cancel: replies skip the global rate limit
                response = await outgoing.send(self.interaction.response.send_message)
        except DISCORD_FAILURES as error:
            log.warning("Could not answer in channel %s, so the result will be posted: %s", self.channel, error)
            return
        self._answered = True
        self.bot.outbox.trackers.note_post(self.channel, response.message_id, post)
        try:
            await self.bot.outbox_store.delivered(step.after.id, step.after.step, response.message_id, post)
        except sqlite3.Error as error:
            log.warning("Could not note a delivery, so it may be repeated: %s", error)

    async def _prepare(self, post: Post) -> OutgoingMessage:
        """Draw a post's pictures, one post at a time for each server. If too many are waiting, send only the text."""
        if not any(embed.image or embed.thumbnail for embed in post.embeds):
            return OutgoingMessage(post)
        try:
            async with workers.queue(("pictures", self.guild)):
                return await self.bot.sender.prepare(self.channel, post, reply=True)
        except Refusal:
            return OutgoingMessage(post)

    async def tell(self, text: str) -> None:
        """Answer privately with plain text."""
        await self.show(Post(content=clip(plain(text), MAX_CONTENT)))

    async def _decline(self, text: str) -> None:
        await self.show(self._with_words(Post(content=clip(plain(text), MAX_CONTENT))), beside=True)

    def _with_words(self, post: Post) -> Post:
        is_command = self.interaction.type is discord.InteractionType.application_command
        return with_words_returned(
            post, self.words, secret=is_command and "when" in submitted_values(self.interaction.data)
        )

    async def with_emoji(self, typed: str) -> str:
        """Return words from a form, with each `:name:` of this server's emoji made into that emoji."""
        return await self.bot.state(ServerEmoji).from_form(self.interaction, typed)

    async def ask(self, form: Form) -> None:
        """Open a form. Discord allows that only as the first answer."""
        if await self._is_deferred():
            raise Refusal("not_now", "I was too slow to open the text box. Try again.")
        form = replace(form, text=self.bot.state(ServerEmoji).for_form(self.guild, form.text))
        with suppress(*DISCORD_FAILURES):
            await self.interaction.response.send_modal(modal_of(form))
            self._answered = True

    async def show(
        self, post: Post, *, public: bool = False, file: discord.File | None = None, beside: bool = False
    ) -> int | None:
        """Answer with a post, privately by default. Return the id of the message, if a new one was sent.

        After a press in a private message, the post replaces that message, unless it is to go `beside` it.
        """
        if self._held is not None and not (public or file):
            self._held.append(post)
            return None
        message: int | None = None
        keeps_panel = (beside or self.keeps_panel) and self.in_private_message
        if self.preface and not public:
            post.content, self.preface = clip(f"{self.preface}\n\n{post.content}".strip(), MAX_CONTENT), ""
        if public and not (post.rows or post.then):
            post = await self._with_turn_button(post)
        interaction, outgoing = self.interaction, await self._prepare(post)
        if public and await self._is_deferred() and not self._answered and not self.in_private_message:
            await self.tell(ON_ITS_WAY)  # the first answer after a deferral is as private as that was
        try:
            if await self._is_deferred() and not self._answered and not public and not keeps_panel:
                await outgoing.send(interaction.edit_original_response, editing=True, file=file)
            elif interaction.response.is_done():
                followup = partial(interaction.followup.send, ephemeral=not public, wait=True)
                message = (await outgoing.send(followup, file=file)).id
            elif self.in_private_message and not public and not keeps_panel:
                await outgoing.send(interaction.response.edit_message, editing=True, file=file)
            else:
                reply = partial(interaction.response.send_message, ephemeral=not public)
                message = (await outgoing.send(reply, file=file)).message_id
            self._answered = True
        except DISCORD_FAILURES as error:
            code = error.code if isinstance(error, discord.HTTPException) else 0
            faulty = code == INVALID_FORM_BODY  # the post itself is wrong, so sending it again cannot help
            log.log(logging.ERROR if faulty else logging.WARNING, "Could not answer in %s: %s", self.channel, error)
            if public and not faulty and not file and code != ALREADY_ANSWERED:
                await self._post_instead(post)
        if public and post.rows == [[TURN_BUTTON]]:
            self.bot.outbox.trackers.note_post(self.channel, message, post)
            self.bot.outbox.trackers.channel_tasks.nudge(self.channel)
        for following in post.then:
            await self.show(following, public=public)
        return message

    async def _with_turn_button(self, post: Post) -> Post:
        """Keep the turn in reach under a public answer that is no step, such as a roll, which needs no fight."""
        with suppress(Unreadable, sqlite3.Error):
            if session := await self.bot.encounters.load(self.channel):
                return post.model_copy(update={"rows": turn_rows(session.encounter)})
        return post

    async def _post_instead(self, post: Post) -> None:
        """Post a failed public answer in the channel, under the asker's name, since it may report a saved change."""
        self._posted += 1
        self._receipt.done = True  # even a roll of dice, which saves nothing
        signed = post.model_copy(update={"content": clip(f"<@{self.user}>\n{post.content}".strip(), MAX_CONTENT)})
        with suppress(*DISCORD_FAILURES):
            await self.bot.sender.send(self.channel, signed, f"a{self.interaction.id:x}-{self._posted:x}")

    async def fail(self, error: BaseException) -> None:
        """Tell the user of a refusal or an error. Every handler's exceptions end here.

        The panel or menu that they pressed stays as it was, so that they can choose again.
        """
        self._receipt.done = self.committed
        if isinstance(error, Refusal):
            await self.show(self._with_words(refusal_post(error, self.attempt)), beside=True)
            return
        log.error("A command failed in channel %s", self.channel, exc_info=error)
        if self.committed:
            await self.tell("That was done and saved, but I could not show it. See /status.")
        elif isinstance(error, Unreadable):
            await self._decline(
                "This channel's encounter is damaged, and I cannot read it. Whoever runs this bot may have a backup. "
                "Someone with Manage Server or the GM role can set it aside with /encounter start."
            )
        elif isinstance(error, sqlite3.OperationalError):
            await self._decline(
                f"I could not use my database ({error}), so nothing has changed. Try again in a moment, and tell "
                "whoever runs this bot if it goes on."
            )
        else:
            await self._decline(
                "Something went wrong on my side, and nothing has changed. It is logged; please try again."
            )

    def _defer(self) -> None:
        async def defer() -> None:
            with suppress(*DISCORD_FAILURES):
                # Without "thinking", the late answer replaces the message that was pressed, as a prompt one would.
                await self.interaction.response.defer(ephemeral=True, thinking=not self.in_private_message)

        self._deferral = asyncio.create_task(defer())

    async def _is_deferred(self) -> bool:
        self._receipt.answering = True
        self._timer.cancel()
        if self._deferral:
            await self._deferral
        return self._deferral is not None

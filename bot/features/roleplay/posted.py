"""Words that have been posted: finding a member's own, changing them, and saying how that went."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from bot.db import posts, rewordings
from bot.db.encounters import Logged
from bot.db.rewordings import Rewording
from bot.delivery.retries import DISCORD_FAILURES
from bot.framework.context import Context
from bot.framework.forms import with_words_returned
from bot.framework.messages import ids
from bot.framework.messages.frames import gaps_in
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Post
from bot.render.wording import WORDING
from rules.combat.words import said_in
from rules.session.authority import require_visible
from rules.session.rewording import Place, own_places, removable
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

POSTS_SEARCHED = 100  # for someone's last
POSTS_AT_ONCE = 10
SAYS = WORDING.rewording


@dataclass(frozen=True)
class Posted:
    """A step that the channel has been told of, as one caller may change it."""

    session: Session
    logged: Logged
    caller: Caller

    @property
    def own(self) -> list[Place]:
        if self.logged.undone:
            return []
        return own_places(self.session.encounter, self.caller, self.logged.user, self.logged.entry.events)

    @property
    def removable(self) -> list[Place]:
        return removable(self.session.encounter, self.caller, self.logged.entry.events)

    def said(self, event: int) -> str:
        return said_in(self.logged.entry.events[event])[1]


async def load(ctx: Context, encounter: int, step: int) -> Posted:
    """Load a step of any of this channel's encounters."""
    session, found = await ctx.bot.encounters.by_id(encounter), await ctx.bot.encounters.log(encounter, step, step)
    if session is None or session.channel != ctx.channel or not found:
        raise Refusal("stale", "That encounter's record has been deleted.")
    require_visible(session.encounter, ctx.caller)
    return Posted(session, found[0], ctx.caller)


async def last_place(ctx: Context, session: Session, speakers: list[int | None], last: int) -> tuple[int, Place] | None:
    """Return the step and place of the caller's newest post as one of these speakers, up to the step `last`."""
    steps = await posts.public_steps(ctx.bot.database, session.id, last, POSTS_SEARCHED)
    for start in range(0, len(steps), POSTS_AT_ONCE):
        some = steps[start : start + POSTS_AT_ONCE]
        for logged in reversed(await ctx.bot.encounters.log(session.id, some[-1], some[0])):
            own = Posted(session, logged, ctx.caller).own if logged.number in some else []
            if places := [each for each in own if each.who in speakers]:
                return logged.number, places[-1]
    return None


async def change(ctx: Context, encounter: int, step: int, event: int, build: Callable[[Posted], str]) -> Post:
    """Give an event the words that `build` returns, and return the answer. `build` runs under the channel's lock."""
    bot, edit = ctx.bot, Rewording(encounter, step, event, ctx.interaction.id)
    async with bot.referee.lock(ctx.channel):
        posted = await load(ctx, encounter, step)
        old, new = posted.said(event), build(posted)
        words = await bot.posted_words.of_step(encounter, step)
        has_gap = words and any(event in gaps_in(each.frame) for each in words.messages)
        if new == old and not has_gap:  # with one, the same words again are another try at showing them
            return Post(content=SAYS["unchanged"])
        await rewordings.save(bot.database, posted.session, edit, posted.logged.entry, new)
    try:
        await bot.posted_words.show_edits(ctx.channel)
        outcome = await _outcome(ctx, edit, had_words=bool(old))
    except (*DISCORD_FAILURES, sqlite3.Error, Refusal) as error:
        log.warning("An edit of words in channel %s has to wait: %r", ctx.channel, error)
        bot.outbox.trackers.channel_tasks.nudge(ctx.channel)
        outcome = "waiting"
    answer = Post(content=SAYS[outcome if new else f"removal_{outcome}"])
    if new:
        answer.rows = [[edit_button(encounter, step, event)]]
    return with_words_returned(answer, ctx.words) if outcome == "unsent" else answer


def edit_button(encounter: int, step: int, event: int, label: str = "Edit") -> Button:
    return Button(label=label, id=id_of(ids.EditWords(encounter, step, 0, event)))


async def _outcome(ctx: Context, edit: Rewording, *, had_words: bool) -> str:
    """Return the key of the sentence that says what the channel now shows."""
    words = await ctx.bot.posted_words.of_step(edit.encounter, edit.step)
    if words is None or await rewordings.is_waiting(ctx.bot.database, edit.encounter, edit.step):
        return "waiting"
    shown = [said for each in words.messages for said in each.shown if said.event == edit.event]
    framed = any(edit.event in gaps_in(each.frame) and not each.reply for each in words.messages)
    old_ones_stay = not all(map(words.is_current, shown)) or (had_words and not framed)
    holder = words.holder_of(edit.event)
    if edit.event in words.pages and not holder:
        return "unsent"
    return "refused" if old_ones_stay else "replied" if holder and holder.reply else "done"

"""Posts the notice of each request to join, and takes its buttons away once it is settled."""

import logging
from contextlib import suppress

from bot.db import join_requests
from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.errors import Unreadable
from bot.db.join_requests import JoinRequest
from bot.delivery.retries import DISCORD_FAILURES, is_lasting
from bot.delivery.sender import Sender
from bot.framework.messages.post import Post
from bot.render.join_requests import notice

log = logging.getLogger(__name__)


async def refresh_join_notices(database: Database, encounters: Encounters, sender: Sender, channel: int) -> None:
    """Bring a channel's notices up to date. A passing failure is raised, so that it is tried again."""
    for request in await join_requests.with_stale_notices(database, channel):
        with suppress(Unreadable):
            if session := await encounters.by_id(request.encounter):
                await _show(database, sender, request, notice(session, request))


async def _show(database: Database, sender: Sender, request: JoinRequest, post: Post) -> None:
    channel, message = request.channel, request.message
    try:
        if message:
            outgoing, edit = await sender.prepare(channel, post), sender.message(channel, message).edit
            await sender.request(channel, lambda: outgoing.send(edit, editing=True))
        elif request.state == "waiting":
            message = (await sender.send(channel, post, f"j{request.id:x}")).id
    except DISCORD_FAILURES as error:
        if not is_lasting(error):
            raise
        log.warning("Could not show a request to join in channel %s: %s", channel, error)
        if not message:
            return  # it is still owed, and is tried again after the next step
    await join_requests.notice_shown(database, request, message)

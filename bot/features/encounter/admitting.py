"""A GM's buttons on a request to join."""

from contextlib import suppress
from functools import partial

from bot.db import join_requests
from bot.db.join_requests import SETTLED, JoinRequest
from bot.delivery.retries import DISCORD_FAILURES
from bot.features.encounter.joining import add_named_command
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.router import component, require_encounter
from rules.model.commands import Add
from rules.session.authority import require_gm
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal


async def _waiting(ctx: Context, number: int) -> JoinRequest:
    request = await join_requests.by_id(ctx.bot.database, number)
    if request and request.state == "waiting":
        return request
    if not request and ctx.interaction.message and not ctx.in_private_message:  # its member deleted their data
        notice = ctx.bot.sender.message(ctx.channel, ctx.interaction.message.id)
        with suppress(*DISCORD_FAILURES):
            await ctx.bot.sender.request(ctx.channel, partial(notice.edit, view=None))
    raise Refusal("stale", SETTLED)


def _require_its_gm(ctx: Context, request: JoinRequest, session: Session) -> None:
    require_gm(require_encounter(session, request.encounter).encounter, ctx.caller)


async def _settle(ctx: Context, request: JoinRequest, state: join_requests.State, answer: str) -> None:
    if not await join_requests.settle(ctx.bot.database, request.id, state):
        raise Refusal("stale", SETTLED)
    ctx.bot.outbox.nudge(request.channel)
    await ctx.tell(answer)


@component(ids.Admit)
async def admit(ctx: Context, pressed: ids.Admit) -> None:
    request = await _waiting(ctx, pressed.request)
    session = await ctx.bot.referee.session(request.channel, ctx.caller)
    _require_its_gm(ctx, request, session)
    command = await add_named_command(ctx.bot, session, request.member, request.sheet.name, request.side)
    if command.sheet != request.sheet:
        changed = f"{request.sheet.name}'s sheet has changed since they asked. Their player can /join again."
        await _settle(ctx, request, "outdated", changed)
        return

    def build(latest: Session) -> Add:
        _require_its_gm(ctx, request, latest)
        return command

    # The step is the player's own, since to join is to accept the GM.
    player = Caller(request.member, admitted=True, asked=await join_requests.gms_asked(ctx.bot.database, request.id))
    await ctx.publish(ctx.bot.referee.submit(request.channel, player, build, ctx.interaction.id))


@component(ids.TurnAway)
async def turn_away(ctx: Context, pressed: ids.TurnAway) -> None:
    request = await _waiting(ctx, pressed.request)
    if ctx.user == request.member:
        await _settle(ctx, request, "withdrawn", "You have taken your request back.")
        return
    _require_its_gm(ctx, request, await ctx.bot.referee.session(request.channel, ctx.caller))
    await _settle(ctx, request, "refused", "Refused. If they ask again, you will not be pinged.")

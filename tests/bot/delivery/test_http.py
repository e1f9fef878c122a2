"""discord.py's real HTTP client, which simcord replaces, against a stand-in on loopback. Waits are scaled down."""

import asyncio
from collections import defaultdict
from time import monotonic
from types import SimpleNamespace

import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer

from bot.app import create_bot
from bot.delivery.retries import is_lasting, next_try, now
from bot.framework.messages.post import Post

PATIENCE, LONG = 0.1, 0.25  # for a request, and of a 429 that outlasts it
USER = {"id": "1", "username": "Fleshwound", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "1", "name": "", "description": "", "icon": None, "owner": USER, "verify_key": ""}
SYNC, SILENCE = "applications/1/commands", None
ANSWERS = {
    "users/@me": USER,
    "oauth2/applications/@me": {**APPLICATION, "bot_public": True, "bot_require_code_grant": False},
    SYNC: [],
}
MESSAGE = {"id": "9", "type": 0, "content": "", "author": USER}


def answer(body, status=200):
    headers = {"Content-Type": "application/json", "Via": "1.1 google"}  # without Via, discord.py suspects a ban
    return web.Response(body=discord.utils._to_json(body).encode(), status=status, headers=headers)


def too_many(seconds, *, everywhere):
    return answer({"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}, 429)


def posts(channel):
    return f"channels/{channel}/messages"


class StandIn:
    def __init__(self, bot):
        self.bot, self.next, self.heard, self.bodies = bot, defaultdict(list), defaultdict(list), {}

    async def handle(self, request):
        path = request.match_info["path"]
        self.heard[path].append(monotonic())
        self.bodies[path] = await request.text()
        if not self.next[path]:
            return answer(ANSWERS.get(path, MESSAGE))
        if (planned := self.next[path].pop(0)) is SILENCE:
            await asyncio.Event().wait()
        return planned

    async def send(self, channel):
        return await asyncio.wait_for(self.bot.sender.send(channel, Post(content="Your turn."), "nonce"), 5)


async def until(condition):
    async with asyncio.timeout(5):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


@pytest.fixture
async def cold(tmp_path, monkeypatch):
    """The bot has not logged in yet."""
    stand_in, site = StandIn(create_bot(tmp_path / "fleshwound.db", pictures=False)), web.Application()
    site.router.add_route("*", "/{path:.*}", stand_in.handle)
    # discord.py waits whole seconds between its tries of a 5xx.
    hasty = {**vars(asyncio), "sleep": lambda seconds: asyncio.sleep(seconds if seconds < 1 else 0)}
    monkeypatch.setattr("discord.http.asyncio", SimpleNamespace(**hasty))
    monkeypatch.setattr("bot.app.import_module", lambda _: None)
    async with LoopbackServer(site, host="127.0.0.1") as server:
        monkeypatch.setattr("discord.http.Route.BASE", f"http://127.0.0.1:{server.port}")
        async with stand_in.bot:
            yield stand_in


@pytest.fixture
async def api(cold):
    await cold.bot.login("token")
    return cold


@pytest.fixture
def impatient(api, monkeypatch):
    monkeypatch.setattr("bot.delivery.retries.SECONDS_FOR_A_REQUEST", PATIENCE)


@pytest.mark.parametrize("cancelled", [False, True])
async def test_a_long_global_429_is_waited_out_and_then_everything_goes_on(api, impatient, cancelled):
    api.next[posts(1)] = [too_many(LONG, everywhere=True)]
    first = asyncio.create_task(api.send(1))
    await until(lambda: not api.bot.http._global_over.is_set())
    if cancelled:
        first.cancel()
    await api.send(2)
    assert api.heard[posts(2)][0] >= api.heard[posts(1)][0] + LONG
    await until(lambda: len(api.heard[posts(1)]) == 2)
    assert cancelled or (await first).id == 9


async def test_a_routes_429_holds_no_other_and_is_not_tried_before_its_time(api, impatient, monkeypatch):
    api.next[posts(1)] = [too_many(0.01, everywhere=False), too_many(0.9, everywhere=False)]
    limited, other = await asyncio.gather(api.send(1), api.send(2), return_exceptions=True)
    assert other.id == 9 and len(api.heard[posts(1)]) == 2
    monkeypatch.setattr("bot.delivery.retries.RETRY_SECONDS", (0,))
    assert not is_lasting(limited) and now() < next_try(0, limited) - limited.retry_after / 2
    assert (await api.send(1)).id == 9


@pytest.mark.parametrize("first", [[], [0.15]])
async def test_a_silent_request_frees_its_channel_even_after_a_global_429(api, impatient, first):
    api.next[posts(1)] = [*(too_many(seconds, everywhere=True) for seconds in first), SILENCE]
    with pytest.raises(TimeoutError):
        await api.bot.sender.send(1, Post(content="Your turn."), "nonce")
    assert (await api.send(1)).id == 9


async def test_a_5xx_or_a_proxys_page_may_pass(api):
    api.next[posts(1)] = [answer({}, 502)]
    assert (await api.send(1)).id == 9
    for failures in ([answer({}, 500) for _ in range(5)], [answer({}, 503)], [web.Response(text="<html>", status=429)]):
        api.next[posts(1)] = failures
        with pytest.raises(discord.HTTPException) as raised:
            await api.send(1)
        assert not is_lasting(raised.value) and not api.next[posts(1)]


async def test_the_bot_starts_though_its_sync_fails_and_tries_until_it_works(cold, monkeypatch):
    monkeypatch.setattr("bot.app.SYNC_RETRY_SECONDS", (0.01,))
    cold.next[SYNC] = [answer({}, 503), answer({"code": 30034, "message": "Too many creations"}, 400), answer({}, 503)]
    await cold.bot.login("token")
    assert (await cold.send(1)).id == 9
    await until(lambda: len(cold.heard[SYNC]) == 4 and cold.bot._background[0].done())
    assert {tuple(each["integration_types"]) for each in discord.utils._from_json(cold.bodies[SYNC])} == {(0,)}

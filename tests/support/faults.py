"""Ways to make the simulated Discord fail. A call is a method with a pattern for its path."""

import asyncio
from fnmatch import fnmatch

HOUR = 3600


async def duel(table):
    """Ada and Bram are to act, against a foe who cannot."""
    await table.gather(count=1)
    await table.public(table.gm, "gm status", who="Bandit", status="Paralysis")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def log_of(table):
    return await table.bot.encounters.log((await table.session()).id)


async def commands(table):
    return [logged.entry.command.kind for logged in await log_of(table)]


def tracker(table):
    (pinned,) = table.channel.pinned_messages()
    return pinned


def posts(table):
    return "POST", f"/channels/{table.channel.id}/messages"


def _is(call, method, path):
    return fnmatch(method, call[0]) and fnmatch(path, call[1])


def requests(table, call):
    return [each for each in table.env.http_requests if _is(call, each.method, each.path)]


def fail(table, call, status, code=0, times=None):
    table.env.inject_error(*call, status=status, code=code, times=times)


def mend(table):
    table.env.backend.faults.clear()


def hang(table, monkeypatch, call):
    """The next such call gets no answer."""
    request = table.bot.http.request

    async def hanging(route, **arguments):
        if _is(call, route.method, route.url.removeprefix(route.BASE)):
            monkeypatch.setattr(table.bot.http, "request", request)
            await asyncio.sleep(1e9)
        return await request(route, **arguments)

    monkeypatch.setattr(table.bot.http, "request", hanging)


def outlasting(table, reply):
    """A message that takes no edits, so that its prompt stays after it is spent."""
    for method in ("PATCH", "DELETE"):
        fail(table, (method, f"/channels/*/messages/{reply.response.id}"), 400, 30046)
    return reply

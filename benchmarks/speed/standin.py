"""Discord's side of the wire, in this process. It opens no socket, and all of discord.py above aiohttp is real."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import Any

import aiohttp
import discord

from bot.delivery.permissions import NEEDED

Json = dict[str, Any]

APPLICATION = 900_000_000_000_000_001
FIRST_CHANNEL = 800_000_000_000_000_000
FIRST_SERVER = 700_000_000_000_000_000
FIGHTS_IN_A_SERVER = 5
CHANNELS_IN_A_SERVER = 20
ROLES_IN_A_SERVER = 10
JOINED = "2026-01-01T00:00:00+00:00"
CHAT_INPUT, PRESS, AUTOCOMPLETE = 2, 3, 4
ATTACHMENT = 11  # a type of option
MESSAGE = 4  # the kind of answer that is not a deferral

# They keep time, since the bot reads an interaction's age from its id.
snowflakes = (discord.utils.time_snowflake(discord.utils.utcnow()) + serial for serial in count())


def channel_of(fight: int) -> int:
    server, place = divmod(fight, FIGHTS_IN_A_SERVER)
    return FIRST_CHANNEL + server * CHANNELS_IN_A_SERVER + place


def server_of(channel: int) -> int:
    return FIRST_SERVER + (channel - FIRST_CHANNEL) // CHANNELS_IN_A_SERVER


def _user(user: int) -> Json:
    return {"id": str(user), "username": f"member{user}", "discriminator": "0", "avatar": None}


def _channel(channel: int) -> Json:
    overwrites = [{"id": str(server_of(channel)), "type": 0, "allow": "0", "deny": "0"}]
    return {"id": str(channel), "type": 0, "name": f"c{channel}", "position": 0, "permission_overwrites": overwrites}


def server(number: int) -> Any:
    """What the gateway tells a bot of each server that it is in."""
    guild, first = FIRST_SERVER + number, FIRST_CHANNEL + number * CHANNELS_IN_A_SERVER
    roles = [guild, *(next(snowflakes) for _ in range(ROLES_IN_A_SERVER - 1))]
    return {
        "id": str(guild),
        "name": f"Server {number}",
        "roles": [{"id": str(role), "name": f"r{role}", "permissions": "0"} for role in roles],
        "channels": [_channel(first + place) for place in range(CHANNELS_IN_A_SERVER)],
        "members": [{"user": _user(APPLICATION), "roles": [], "joined_at": JOINED, "flags": 0}],
    }


def interaction(
    channel: int, user: int, command: str, options: dict[str, str], focused: str | None = None, file: Json | None = None
) -> Any:
    """With `focused`, the member is still typing that option. A command that is a control's id is a press of it."""
    request, (name, *subcommand) = next(snowflakes), command.split()
    given: list[Json] = [{"name": k, "type": 3, "value": v, "focused": k == focused} for k, v in options.items()]
    if file:
        given.append({"name": "file", "type": ATTACHMENT, "value": file["id"]})
    if subcommand:
        given = [{"name": subcommand[0], "type": 1, "options": given}]
    resolved = {"resolved": {"attachments": {file["id"]: file}}} if file else {}
    payload = {
        "id": str(request),
        "application_id": str(APPLICATION),
        "type": AUTOCOMPLETE if focused else CHAT_INPUT,
        "token": f"token{request}",
        "version": 1,
        "guild_id": str(server_of(channel)),
        "channel": _channel(channel),
        "member": {"user": _user(user), "roles": [], "joined_at": JOINED, "flags": 0, "permissions": str(NEEDED.value)},
        "app_permissions": str(NEEDED.value),
        "attachment_size_limit": 10 * 2**20,
        "data": {"id": "1", "type": 1, "name": name, "options": given, **resolved},
    }
    if not command.startswith("fw:"):
        return payload
    button = {"type": 2, "style": 2, "label": "Press", "custom_id": command}
    message = _message(next(snowflakes), {"components": [{"type": 1, "components": [button]}]})
    return payload | {"type": PRESS, "message": message, "data": {"component_type": 2, "custom_id": command}}


@dataclass(frozen=True, slots=True)
class Call:
    at: float  # when it was ready to go down the wire
    method: str
    path: str
    pictures: int

    @property
    def is_reply(self) -> bool:
        """Discord's limit of 50 requests a second leaves these out."""
        return self.path.startswith(("interactions/", "webhooks/"))


@dataclass(frozen=True)
class Response:
    body: str
    status = 200
    headers = {"content-type": "application/json"}

    async def text(self, encoding: str) -> str:
        return self.body


@dataclass(frozen=True)
class Download:
    body: bytes
    status = 200

    async def read(self) -> bytes:
        return self.body


class Sink:
    async def write(self, chunk: bytes) -> None:
        pass


class Session:
    """Stands where discord.py keeps its aiohttp session. Every answer takes `delay` seconds to come back."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.calls: list[Call] = []
        self.awaited: dict[str, asyncio.Future[tuple[Call, Json]]] = {}  # by the interaction's id
        self._uploads: dict[str, bytes] = {}

    def upload(self, name: str, body: bytes) -> Json:
        """Keep a member's file for `get`, and return it as an attachment."""
        number = str(next(snowflakes))
        self._uploads[url := f"stand-in:{number}"] = body
        return {"id": number, "filename": name, "size": len(body), "url": url, "proxy_url": url}

    @asynccontextmanager
    async def get(self, url: str, **_: object) -> AsyncIterator[Download]:
        yield Download(self._uploads[url])

    async def close(self) -> None:
        pass

    @asynccontextmanager
    async def request(
        self, method: str, url: str, data: str | aiohttp.FormData | None = None, **_: object
    ) -> AsyncIterator[Response]:
        if isinstance(data, aiohttp.FormData):
            text, pictures = data._fields[0][2], len(data._fields) - 1
            await data().write(Sink())  # type: ignore[arg-type]
        else:
            text, pictures = (data or "{}").encode(), 0
        call = Call(perf_counter(), method, url.removeprefix(f"{discord.http.Route.BASE}/"), pictures)
        self.calls.append(call)
        sent = json.loads(text)
        if call.path.startswith("interactions/"):
            self.awaited.pop(call.path.split("/")[1]).set_result((call, sent))
        await asyncio.sleep(self.delay)
        yield Response(json.dumps(_answer(call, sent)))


def _answer(call: Call, sent: Json) -> object:
    match call.path.split("/"):
        case ["users", "@me"]:
            return _user(APPLICATION)
        case ["oauth2", "applications", "@me"]:
            about = {"name": "Fleshwound", "description": "", "icon": None, "verify_key": "", "owner": _user(1)}
            return {"id": str(APPLICATION), "bot_public": True, "bot_require_code_grant": False, **about}
        case ["applications", _, "commands"]:
            return []
        case ["interactions", request, _, "callback"] if sent["type"] == MESSAGE:
            message = _message(next(snowflakes), sent["data"])
            resource = {"type": MESSAGE, "message": message}
            return {"interaction": {"id": request, "response_message_id": message["id"]}, "resource": resource}
        case ["interactions", request, _, "callback"]:
            return {"interaction": {"id": request}}
        case ["channels", _, "messages"] | ["webhooks", *_]:
            return _message(next(snowflakes), sent)
        case ["channels", _, "messages", "pins", _]:
            return {}
        case ["channels", _, "messages", edited]:
            return _message(int(edited), sent)
    raise NotImplementedError(f"{call.method} {call.path}")


def _message(number: int, sent: Json) -> Json:
    """Discord sends the whole message back, and discord.py parses it."""
    shown = {"content": sent.get("content") or "", "embeds": sent.get("embeds", [])}
    return {
        "id": str(number),
        "channel_id": "0",  # discord.py reads it only from a follow-up
        "type": 0,
        "author": _user(APPLICATION),
        "components": sent.get("components", []),
        **shown,
    }

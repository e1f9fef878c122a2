"""Finding the members that a roster's `player` column names."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress

import discord

from rules.util.names import fold

MOST_NAMES = 40  # each is a request, of the 120 a minute that the gateway allows
PAGE = 100  # Discord's limit, on the ids in a request and on the members in an answer
LOOKUP_SECONDS = 20
_ID = re.compile(r"<@!?([0-9]{1,19})>|@?([0-9]{15,19})")
_LONGEST_NAME = 32
_ROUNDED_ID = re.compile(r"[0-9][.,][0-9]+E\+0?1[4-9]", re.IGNORECASE)
_ROUNDED = "is an id that the spreadsheet has rounded. Format the column as text and paste it again, or give a username"


def _only_member(found: list[discord.Member]) -> int | str:
    people = [member for member in found if not member.bot]
    if len(people) == 1:
        return people[0].id
    return "could be several members" if people else "is a bot" if found else "is no member that I can find"


def _members_called(name: str, members: list[discord.Member]) -> list[discord.Member]:
    if len(members) >= PAGE:  # there may be more, and only a username is unique
        return [member for member in members if member.name.casefold() == name.casefold()] or members
    return [each for each in members if fold(name) in map(fold, filter(None, (each.name, each.nick, each.global_name)))]


async def look_up_members(guild: discord.Guild | None, written: Iterable[str]) -> dict[str, int | str]:
    """Return, for each name, id or mention in a `player` column, the member's id or what is wrong with the text.

    The bot has no member list. Discord's gateway answers these searches without any privileged intent.
    """
    found: dict[str, int | str] = dict.fromkeys(written, "could not be looked up just now")
    if guild is None:
        return found
    ids = {text: int(match[1] or match[2]) for text in found if (match := _ID.fullmatch(text))}
    rounded = {text: _ROUNDED for text in found if _ROUNDED_ID.fullmatch(text)}
    names = {
        text: text.removeprefix("@").removesuffix("#0").strip()
        for text in found
        if text not in ids and text not in rounded
    }
    found |= rounded
    found |= dict.fromkeys(list(names)[MOST_NAMES:], f"is past the {MOST_NAMES} names that I look up for one file")
    with suppress(TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            for start in range(0, len(ids), PAGE):
                batch = dict(list(ids.items())[start : start + PAGE])
                members = await guild.query_members(user_ids=list(set(batch.values())), limit=PAGE, cache=False)
                found |= {text: _only_member([each for each in members if each.id == ids[text]]) for text in batch}
            for text, name in list(names.items())[:MOST_NAMES]:
                is_name = 0 < len(name) <= _LONGEST_NAME
                members = await guild.query_members(name, limit=PAGE, cache=False) if is_name else []
                found[text] = _only_member(_members_called(name, members))
    return found

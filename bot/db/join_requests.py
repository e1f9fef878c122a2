"""Requests to join an encounter, and the invitations that make one needless."""

import sqlite3
from dataclasses import dataclass
from typing import Literal

from bot.db.connection import Database
from rules.content.sheet import Sheet
from rules.model.commands import Remove
from rules.session.consent import additions_in
from rules.session.session import Session, Step
from rules.util.names import fold
from rules.util.refusal import Refusal

State = Literal["waiting", "admitted", "refused", "withdrawn", "outdated", "ended"]

MAX_REQUESTS = 5  # by one member in one encounter, not counting those that were admitted
SETTLED = "That request has been settled already."
_SELECT = "SELECT id, encounter, channel, member, side, state, pings, message, sheet FROM join_requests"
_SETTLE = "UPDATE join_requests SET state = ? WHERE state = 'waiting'"


@dataclass(frozen=True)
class JoinRequest:
    id: int
    encounter: int
    channel: int
    member: int
    side: str
    state: State
    pings: bool
    message: int | None
    sheet: Sheet


def _select(connection: sqlite3.Connection, where: str, *values: int) -> list[JoinRequest]:
    rows = connection.execute(f"{_SELECT} WHERE {where} ORDER BY id", values).fetchall()
    return [JoinRequest(*row[:-1], sheet=Sheet.model_validate_json(row[-1])) for row in rows]  # type: ignore[misc]


async def by_id(database: Database, request: int) -> JoinRequest | None:
    return next(iter(await database.read(lambda connection: _select(connection, "id = ?", request))), None)


async def waiting(database: Database, guild: int) -> list[JoinRequest]:
    """List a server's requests that wait for a GM, the oldest first."""
    return await database.read(lambda connection: _select(connection, "guild = ? AND state = 'waiting'", guild))


async def with_stale_notices(database: Database, channel: int) -> list[JoinRequest]:
    return await database.read(lambda connection: _select(connection, "channel = ? AND shown IS NOT state", channel))


async def notice_shown(database: Database, request: JoinRequest, message: int | None) -> None:
    query = "UPDATE join_requests SET message = ?, shown = ? WHERE id = ?"
    await database.change(query, message, request.state, request.id, durable=False)


async def ask(database: Database, request: int, session: Session, member: int, sheet: Sheet, side: str) -> None:
    """Save a request, in place of one for the same character. Until a member is let in, only their first pings."""

    def note_gms(connection: sqlite3.Connection, asked: int) -> None:
        rows = [(asked, session.guild, gm) for gm in session.encounter.gms]
        connection.executemany("INSERT OR IGNORE INTO gms_asked VALUES (?, ?, ?)", rows)

    def work(connection: sqlite3.Connection) -> None:
        if not connection.execute("SELECT 1 FROM encounters WHERE id = ? AND live", (session.id,)).fetchone():
            raise Refusal("stale", "This encounter has just ended.")
        theirs = _select(connection, "encounter = ? AND member = ?", session.id, member)
        for each in theirs:
            if each.state == "waiting" and fold(each.sheet.name) == fold(sheet.name):
                if (each.sheet, each.side) == (sheet, side):
                    note_gms(connection, each.id)
                    return
                connection.execute(f"{_SETTLE} AND id = ?", ("outdated", each.id))
        if sum(each.state != "admitted" for each in theirs) >= MAX_REQUESTS:
            raise Refusal(
                "limit", f"You can ask to join a fight {MAX_REQUESTS} times. Its GM can still use /encounter enrol."
            )
        pings = not theirs or theirs[-1].state in ("admitted", "ended")
        connection.execute(
            "INSERT OR IGNORE INTO join_requests (id, encounter, guild, channel, member, side, sheet, pings) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (request, session.id, session.guild, session.channel, member, side, sheet.model_dump_json(), pings),
        )
        note_gms(connection, request)

    await database.write(work)


async def gms_asked(database: Database, request: int) -> frozenset[int]:
    return frozenset(gm for (gm,) in await database.rows("SELECT gm FROM gms_asked WHERE request = ?", request))


async def settle(database: Database, request: int, state: State) -> bool:
    """Settle a request without letting anyone in. Return whether it was still waiting."""
    query = f"{_SETTLE} AND id = ?"
    return await database.write(lambda connection: connection.execute(query, (state, request)).rowcount > 0)


async def invite(database: Database, session: Session, members: list[int], side: str) -> None:
    rows = [(session.id, session.guild, member, fold(side)) for member in members]
    await database.write(
        lambda connection: connection.executemany("REPLACE INTO invitations VALUES (?, ?, ?, ?)", rows)
    )


async def is_invited(database: Database, encounter: int, member: int, side: str) -> bool:
    query = "SELECT 1 FROM invitations WHERE encounter = ? AND member = ? AND side = ?"
    return bool(await database.rows(query, encounter, member, fold(side)))


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Settle, in a step's transaction, the requests and invitations that it answers."""
    encounter, command = step.after.id, step.command
    uninvite = "DELETE FROM invitations WHERE encounter = ? AND member = ?"
    for addition in additions_in(command):
        member = addition.owner or 0
        used = connection.execute(uninvite, (encounter, member)).rowcount
        for each in _select(connection, "encounter = ? AND member = ?", encounter, member):
            if fold(each.sheet.name) == fold(addition.sheet.name):
                used += connection.execute(f"{_SETTLE} AND id = ?", ("admitted", each.id)).rowcount
        if step.caller.admitted and not used:
            raise Refusal("stale", SETTLED)
    if isinstance(command, Remove) and command.expels:
        connection.execute(uninvite, (encounter, step.after.encounter.combatants[command.who].keeper))
    if step.after.encounter.phase == "ended":
        connection.execute(f"{_SETTLE} AND encounter = ?", ("ended", encounter))

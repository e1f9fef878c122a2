"""Which GMs each player has accepted."""

import sqlite3

from bot.db.connection import Database
from rules.model.commands import Add
from rules.session.personal import STAND_INS
from rules.session.session import Step
from rules.util.refusal import Refusal

MAX_ACCEPTED = 100  # GMs for each player in a server; joining a fight ignores the limit
_ACCEPT = "INSERT OR IGNORE INTO acceptances VALUES (?, ?, ?)"


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Save, in a step's transaction, that a player who joins a fight accepts its GMs."""
    command, player = step.command, step.caller.user
    if isinstance(command, Add) and not command.npc and player is not None and command.owner == player:
        known = filter(step.caller.accepts_by_joining, step.after.encounter.gms)
        gms = [gm for gm in known if gm != player and gm not in STAND_INS]
        connection.executemany(_ACCEPT, [(step.after.guild, gm, player) for gm in gms])


async def accepted_by(database: Database, guild: int, gm: int) -> frozenset[int]:
    rows = await database.rows("SELECT player FROM acceptances WHERE guild = ? AND gm = ?", guild, gm)
    return frozenset(player for (player,) in rows)


async def gms_of(database: Database, guild: int, player: int) -> list[int]:
    rows = await database.rows("SELECT gm FROM acceptances WHERE guild = ? AND player = ? ORDER BY gm", guild, player)
    return [gm for (gm,) in rows]


async def accept(database: Database, guild: int, player: int, gm: int) -> None:
    if player == gm:
        raise Refusal("invalid", "Nobody can accept themselves as GM. Choose someone else.")
    if len(await gms_of(database, guild, player)) >= MAX_ACCEPTED:
        raise Refusal("limit", f"You can accept {MAX_ACCEPTED} GMs. Take one back with /character gms.")
    await database.change(_ACCEPT, guild, gm, player)


async def take_back(database: Database, guild: int, player: int, gm: int) -> None:
    await database.change("DELETE FROM acceptances WHERE guild = ? AND gm = ? AND player = ?", guild, gm, player)

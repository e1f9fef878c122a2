"""The wounds that characters carry from fight to fight."""

import sqlite3
from collections.abc import Callable, Container

from pydantic import TypeAdapter

from bot.db.connection import Database
from bot.db.keys import character_names, key_for, key_of_character
from bot.db.portraits import CHARACTER
from rules.flow.between_fights import carried_out_of, fitted
from rules.model.marks import Carried
from rules.model.state import Combatant
from rules.session import campaign
from rules.session.campaign import Patient
from rules.session.consent import is_sparring
from rules.session.session import Session, Step
from rules.util.names import fold
from rules.util.refusal import Refusal

Identity = tuple[int, str]  # a character's owner, and the key that a rename keeps

_BODY = TypeAdapter(Carried)
_CURRENT = (
    "SELECT rowid, body FROM carried WHERE guild = ? AND owner = ? AND key = ? "
    "ORDER BY ended_at DESC, rowid DESC LIMIT 1"
)
# The same as `campaign.held_by`, over a server's fights, without loading each with its pack.
_HELD = """
SELECT encounters.id, channel, json_extract(value, '$.keeper'), json_extract(value, '$.sheet.name'),
    json_extract(value, '$.likeness.key')
FROM encounters, json_each(CAST(state AS TEXT), '$.combatants')
WHERE guild = ? AND live AND json_valid(CAST(state AS TEXT)) AND json_extract(CAST(state AS TEXT), '$.settings.carry')
AND NOT json_extract(CAST(state AS TEXT), '$.private')
AND json_extract(value, '$.keeper') AND json_extract(value, '$.status') != 'removed'
AND json_extract(value, '$.sparring') IS NOT TRUE
"""


def character_key(connection: sqlite3.Connection, guild: int, keeper: int, name: str, likeness: str | None) -> str:
    """Return a combatant's character key. Their portrait's key holds it, and still finds them after a rename."""
    if likeness and likeness.startswith(CHARACTER):
        return likeness.removeprefix(CHARACTER)
    return key_of_character(connection, guild, keeper, name)


def identity_of(connection: sqlite3.Connection, guild: int, who: Combatant) -> Identity:
    keeper = who.keeper or 0
    return keeper, character_key(connection, guild, keeper, who.sheet.name, who.likeness.key if who.likeness else None)


def held(connection: sqlite3.Connection, guild: int, *, but_for: int | None = None) -> dict[Identity, int]:
    """Return the characters who are in a fight whose wounds last, each with its channel."""
    return {
        (keeper, character_key(connection, guild, keeper, name, likeness)): channel
        for encounter, channel, keeper, name, likeness in connection.execute(_HELD, (guild,)).fetchall()
        if encounter != but_for
    }


def fighting_as(connection: sqlite3.Connection, guild: int, owner: int, name: str) -> list[Identity]:
    """Return a member's characters who are held by a fight that they joined under this name."""
    query = f"{_HELD} AND instr(CAST(state AS TEXT), ?)"  # an import asks this for each name
    return [
        (owner, character_key(connection, guild, owner, joined, likeness))
        for _, _, keeper, joined, likeness in connection.execute(query, (guild, str(owner))).fetchall()
        if keeper == owner and fold(joined) == fold(name)
    ]


async def fighters(database: Database, guild: int) -> list[Patient]:
    """Return the characters who are in a fight whose wounds last, whether or not they have a record yet."""
    return await database.read(
        lambda connection: [
            Patient(keeper, name, channel, character_key(connection, guild, keeper, name, likeness), encounter)
            for encounter, channel, keeper, name, likeness in connection.execute(_HELD, (guild,)).fetchall()
        ]
    )


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Save lasting wounds in a step's transaction. Refuse the step if two fights would hold one character."""
    session = step.after
    arriving = campaign.newly_held(step)
    elsewhere = held(connection, session.guild, but_for=session.id) if arriving else {}
    for who in arriving:
        if refusal := _obstacle(connection, step.before or session, who, elsewhere):
            raise refusal
        # They are back in this fight, so the record that it wrote when they left is void.
        query = "DELETE FROM carried WHERE guild = ? AND owner = ? AND key = ? AND encounter = ?"
        connection.execute(query, (session.guild, *identity_of(connection, session.guild, who), session.id))
    for who in campaign.marked_by(step):
        _save_wounds(connection, step, who, "REPLACE")
    for who in campaign.left_unrecorded(step):
        _save_wounds(connection, step, who, "IGNORE")


def moved_on(connection: sqlite3.Connection, session: Session, returning: list[Combatant]) -> set[int]:
    elsewhere = held(connection, session.guild, but_for=session.id)
    return {who.id for who in returning if _obstacle(connection, session, who, elsewhere)}


def _obstacle(
    connection: sqlite3.Connection, before: Session, who: Combatant, elsewhere: Container[Identity]
) -> Refusal | None:
    """Return why this fight cannot hold the character: another does, or their record is newer than its copy."""
    identity, earlier = identity_of(connection, before.guild, who), before.encounter.combatants
    if identity in elsewhere:
        return campaign.in_another_fight(who.name)
    query = "SELECT encounter, body FROM carried WHERE guild = ? AND owner = ? AND key = ? ORDER BY ended_at, rowid"
    rows = {fight: _BODY.validate_json(body) for fight, body in connection.execute(query, (before.guild, *identity))}
    fight, current = next(reversed(rows.items()), (None, None))
    if who.id < len(earlier) and (before.id in rows or campaign.was_marked(before.encounter, who)):
        is_stale = fight != before.id or current != carried_out_of(before.pack, earlier[who.id])
    else:
        is_stale = who.sparring is False and (current and fitted(before.pack, who.sheet, current)) != who.brought
    return campaign.moved_on(who.name) if is_stale else None


def _save_wounds(connection: sqlite3.Connection, step: Step, who: Combatant, on_conflict: str) -> None:
    session = step.after
    identity = identity_of(connection, session.guild, who)
    if who.sparring is False or _lasts_from_release_1(connection, session, identity):
        body = _BODY.dump_json(carried_out_of(session.pack, who)).decode()
        connection.execute(
            f"INSERT OR {on_conflict} INTO carried VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (session.guild, *identity, session.id, session.channel, who.sheet.name, step.at, body),
        )


def _lasts_from_release_1(connection: sqlite3.Connection, session: Session, identity: Identity) -> bool:
    """Return whether to save the wounds of one who joined under release 1, which did not store `sparring`."""
    current = connection.execute(_CURRENT, (session.guild, *identity)).fetchone()
    query = "SELECT player FROM acceptances WHERE guild = ? AND gm = ?"
    accepting = {player for (player,) in connection.execute(query, (session.guild, session.encounter.gms[0]))}
    is_dead = current is not None and _BODY.validate_json(current[1]).dead
    return not (is_dead or is_sparring(session, identity[0], accepting))


def rename(connection: sqlite3.Connection, guild: int, owner: int, old: str, new: str) -> None:
    """Rename a character's wounds, and delete any that a deleted character left under the new name."""
    names = character_names(connection, guild, owner)
    key = key_for(old, names)
    connection.execute(
        "DELETE FROM carried WHERE guild = ? AND owner = ? AND key = ? AND key != ? "
        "AND key NOT IN (SELECT key FROM characters WHERE guild = carried.guild AND owner = carried.owner)",
        (guild, owner, key_for(new, names), key),
    )
    query = "UPDATE carried SET name = ? WHERE guild = ? AND owner = ? AND key = ?"
    connection.execute(query, (new, guild, owner, key))


def put(connection: sqlite3.Connection, guild: int, who: Identity, name: str, channel: int, wounds: Carried) -> None:
    """Replace what a character carries. One who has yet to fight gets a record of no encounter, older than any."""
    body = _BODY.dump_json(wounds).decode()
    if current := connection.execute(_CURRENT, (guild, *who)).fetchone():
        connection.execute("UPDATE carried SET body = ? WHERE rowid = ?", (body, current[0]))
    else:
        connection.execute("INSERT INTO carried VALUES (?, ?, ?, 0, ?, ?, 0, ?)", (guild, *who, channel, name, body))


async def carried_by(database: Database, guild: int, owner: int, name: str) -> Carried | None:
    key = await database.read(lambda connection: key_of_character(connection, guild, owner, name))
    for _, body in await database.rows(_CURRENT, guild, owner, key):
        return _BODY.validate_json(body)
    return None


async def patients(database: Database, guild: int) -> list[Patient]:
    rows = await database.rows(
        "SELECT owner, key, coalesce(json_extract(sheet, '$.name'), name), channel, encounter "
        "FROM carried LEFT JOIN characters USING (guild, owner, key) "
        "WHERE guild = ? ORDER BY key, owner, ended_at, carried.rowid",
        guild,
    )
    found = {(owner, key): Patient(owner, name, channel, key, fight) for owner, key, name, channel, fight in rows}
    return list(found.values())


async def fights_of(database: Database, guild: int, owner: int) -> set[int | None]:
    """Return the encounters that have saved wounds for any of a member's characters."""
    rows = await database.rows("SELECT encounter FROM carried WHERE guild = ? AND owner = ?", guild, owner)
    return {encounter for (encounter,) in rows}


async def treat(
    database: Database, guild: int, chosen: list[Patient], heal: Callable[[Carried], Carried]
) -> list[tuple[Patient, Carried, Carried]]:
    """Heal the patients in one transaction, and return each with their wounds before and after."""

    def work(connection: sqlite3.Connection) -> list[tuple[Patient, Carried, Carried]]:
        changes, fighting = [], held(connection, guild)
        for patient in chosen:
            key = patient.key or key_of_character(connection, guild, patient.owner, patient.name)
            if (patient.owner, key) in fighting:
                raise Refusal("not_now", f"{patient.name} is in an encounter. Tend them there, or after it.")
            for row, body in connection.execute(_CURRENT, (guild, patient.owner, key)).fetchall():
                before = _BODY.validate_json(body)
                after = heal(before)
                healed = _BODY.dump_json(after).decode()
                connection.execute("UPDATE carried SET body = ? WHERE rowid = ?", (healed, row))
                changes.append((patient, before, after))
        return changes

    return await database.write(work)

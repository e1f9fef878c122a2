"""Gives stored words their authors, indexes the log by member, and moves ids and words out of undo's snapshots.

It works on raw JSON and imports nothing of the bot's, so that no later change to the model can break it.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

SCHEMA = """
-- The steps that a member took, or whose entry holds their id or words.
CREATE TABLE step_members (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    member INTEGER NOT NULL,
    step INTEGER NOT NULL,
    PRIMARY KEY (encounter, member, step)
) WITHOUT ROWID;

-- What snapshots refer to: a member's words, or their id where `words` is NULL.
CREATE TABLE snapshot_values (
    id INTEGER PRIMARY KEY,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    member INTEGER NOT NULL,
    words TEXT
);
CREATE INDEX snapshot_values_by_member ON snapshot_values (encounter, member);

UPDATE housekeeping SET rebuild = 1
"""
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, zlib.error)  # which must not stop the upgrade
BETWEEN = "\n\n"
# The fields that hold a member's words, by kind of command. A name alone does not tell: a pause's reason is a tag.
PROSE = {
    "play": ("say",),
    "write": ("say",),
    "check": ("reason",),
    "narrate": ("text",),
    "win": ("text",),
    "adjudicate": ("text", "otherwise"),
}
Json = dict[str, Any]


def migrate(connection: sqlite3.Connection) -> None:
    for statement in SCHEMA.split(";\n"):
        connection.execute(statement)

    @lru_cache(maxsize=8)
    def ready_made(digest: str) -> set[str]:
        with suppress(*DAMAGE):
            [(body,)] = connection.execute("SELECT body FROM packs WHERE digest = ?", (digest,))
            return set(_descriptions(json.loads(zlib.decompress(body))))
        return set()

    for encounter, digest in connection.execute("SELECT id, pack FROM encounters ORDER BY pack").fetchall():
        _Fight(connection, encounter, ready_made(digest)).migrate()


def _objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value:
        if isinstance(each, dict | list):
            yield from _objects(each)


def _description_fields(value: Any) -> list[tuple[Json, str]]:
    keys = ("text", "narrate", "portrait")
    return [(each, key) for each in _objects(value) for key in keys if each.get(key) and isinstance(each[key], str)]


def _descriptions(value: Any) -> tuple[str, ...]:
    return tuple(each[key] for each, key in _description_fields(value))


def _dump(value: Json) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


class _Fight:
    """Reads one log in order. Words belong to whoever last typed them into the place that they come from."""

    def __init__(self, connection: sqlite3.Connection, encounter: int, ready_made: set[str]) -> None:
        self.connection, self.encounter, self.ready_made = connection, encounter, ready_made
        self.writers: dict[tuple[object, str], int | None] = {}  # by place and paragraph; the place None is any
        self.sheets: dict[tuple[str, ...], int | None] = {}  # authors, by a sheet's descriptions
        self.sheets_on_joining: dict[int, dict[tuple[str, ...], int | None]] = {}
        self.values: dict[tuple[int, str | None], int] = {}
        self.members: set[int | None] = set()  # of the step in hand

    def migrate(self) -> None:
        run, encounter = self.connection.execute, self.encounter
        query = "SELECT number, user, entry, way_back FROM steps WHERE encounter = ? ORDER BY number"
        old_first = new_first = b""  # zlib's dictionary: the first snapshot in each run of 12 steps
        for number, user, stored, snapshot in run(query, (encounter,)).fetchall():
            if is_first := number % 12 == 2:
                old_first = new_first = b""
            entry, way_back = stored, None
            with suppress(*DAMAGE):
                old = zlib.decompressobj(zdict=old_first).decompress(snapshot)
                new = _dump(self.impersonal(self.signed_state(json.loads(old))))
                compressor = zlib.compressobj(3, zdict=new_first)
                way_back = compressor.compress(new) + compressor.flush()
                if is_first:
                    old_first, new_first = old, new
            self.members = {user}
            with suppress(*DAMAGE):
                entry = zlib.compress(_dump(self.signed_entry(json.loads(zlib.decompress(stored)), user)), 3)
            query = "UPDATE steps SET entry = ?, way_back = ? WHERE encounter = ? AND number = ?"
            run(query, (entry, way_back, encounter, number))
            for member in self.members - {None}:
                run("INSERT INTO step_members VALUES (?, ?, ?)", (encounter, member, number))
        [(state,)] = run("SELECT state FROM encounters WHERE id = ?", (encounter,))
        with suppress(*DAMAGE):
            run(
                "UPDATE encounters SET state = ? WHERE id = ?", (_dump(self.signed_state(json.loads(state))), encounter)
            )

    def note(self, text: str, user: int | None, *places: object, resent: bool = False) -> None:
        """Note who typed this. With `resent`, a paragraph that the first place has had keeps its author."""
        for paragraph in map(str.strip, text.split(BETWEEN)):
            author = self.writers.get((places[0], paragraph), user) if resent else user
            self.writers.update({(place, paragraph): author for place in (*places, None)})

    def signed(self, text: str, *places: object) -> list[tuple[int | None, str]]:
        """Pair each paragraph with its author, from the first of these places that has had it."""
        paragraphs = []
        for paragraph in text.split(BETWEEN):
            keys = [(place, paragraph.strip()) for place in (*places, None)]
            author = next((self.writers[key] for key in keys if key in self.writers), None)
            self.members.add(author)
            paragraphs.append((author, paragraph))
        return paragraphs

    def sign(self, holder: Json, key: str, *places: object) -> None:
        if holder.get(key):
            holder[key] = self.signed(holder[key], *places)

    def author_of(self, described: Json, user: int | None) -> int | None:
        return None if self.ready_made.issuperset(_descriptions(described)) else user

    def note_sheet(self, sheet: Json, user: int | None) -> int | None:
        for each in (sheet | {"text": ""}, sheet):  # a combatant's copy has only its weapon's description
            author = self.sheets[_descriptions(each)] = self.author_of(each, user)
        return author

    def sign_command(self, command: Json, user: int | None) -> None:
        kind, actor = command["kind"], command.get("actor")
        places: list[object] = [("draft", actor)]
        if kind == "set_cue":
            cued = command["command"]
            places, command, kind = [(cued["kind"], str(command["when"])), cued["kind"]], cued, cued["kind"]
        if kind == "start" and command.get("preset"):
            command["author"] = self.author_of(preset := command["preset"], user)
            for each in _objects(preset):
                if isinstance(sheet := each.get("creature"), dict):
                    self.note_sheet(sheet, user)
            for cue in preset.get("cues", ()):
                self.note(cue["narrate"], None if cue["narrate"] in self.ready_made else user, "narrate")
            for goal in preset.get("goals", ()):
                self.note(goal["text"], None if goal["text"] in self.ready_made else user, "win")
        for each in [command] if kind == "add" else command.get("additions", ()):
            each["author"] = self.note_sheet(each["sheet"], user if each["npc"] else each["owner"] or user)
        for which in ("queued", "standing"):
            orders = command.get(which) or ()
            for order in orders:
                line = which, actor, order["card"]
                self.note(order["say"], user, line, ("order", actor, order["card"]), ("order", actor), resent=True)
                self.sign(order, "say", line)
        for key in PROSE.get(kind, ()):
            if command.get(key):
                self.note(command[key], user, *places, resent=command.get("replaces", False))
                self.sign(command, key, *places)

    def signed_entry(self, entry: Json, user: int | None) -> Json:
        self.sign_command(entry["command"], user)
        for event in entry["events"]:
            kind, who = event["kind"], event.get("who")
            if kind == "joined":
                self.sheets_on_joining[who] = dict(self.sheets)
            elif kind == "card_played" and event["driver"] != "person":
                self.sign(event, "say", ("order", who, event["card"]))
            elif kind in ("card_played", "spoke"):
                self.sign(event, "say", ("draft", who), ("order", who))
            elif kind == "check_rolled" and entry["command"].get("reason") and event is entry["events"][0]:
                self.sign(event, "purpose", ("draft", who))
            elif kind == "edited" and event["edit"]["kind"] == "narrate":
                self.sign(event["edit"], "text", "narrate" if event.get("unbidden") else ("draft", None))
            elif kind == "goal_changed":
                self.sign(event["goal"], "text", ("win", str(event["when"])), "win")
            elif kind == "ended" and event.get("goal"):
                self.sign(event["goal"][1], "text", ("win", str(event["goal"][0])), "win")
        ids = (each.get(key) for each in _objects(entry) for key in ("gm", "owner", "by", "user"))
        self.members.update(each for each in ids if type(each) is int and each > 0)
        return entry

    def signed_state(self, state: Json) -> Json:
        shelves = {"": None}
        for who in state["combatants"]:
            actor = shelves[f"{who['owner'] or ''}:{who['name']}"] = who["id"]
            author = self.sheets_on_joining.get(actor, self.sheets).get(_descriptions(who["sheet"]))
            who["author"] = author and (who.get("keeper") or author)
            who["drafts"] = [self.signed(each, ("draft", actor), ("order", actor)) for each in who.get("drafts", ())]
            for which, key in ("queued", "queued"), ("standing", "standing_orders"):
                for order in who[key]:
                    self.sign(order, "say", (which, actor, order["card"]))
        for shelf, drafts in state.get("shelved", {}).items():
            drafts[:] = [self.signed(each, ("draft", shelves.get(shelf))) for each in drafts]
        for cue in state.get("cues", ()):
            command = cue["command"]
            self.sign(command, "text", (command["kind"], str(cue["when"])), command["kind"])
            if command["kind"] == "add":
                command["author"] = self.sheets.get(_descriptions(command["sheet"]))
        return state

    def row(self, member: int, words: str | None = None) -> int:
        if (member, words) not in self.values:
            query = "INSERT INTO snapshot_values (encounter, member, words) VALUES (?, ?, ?)"
            self.values[member, words] = self.connection.execute(query, (self.encounter, member, words)).lastrowid or 0
        return self.values[member, words]

    def references(self, paragraphs: list[tuple[int | None, str]]) -> list[tuple[int | None, str]]:
        return [(-self.row(by), str(self.row(by, text))) if by else (by, text) for by, text in paragraphs]

    def impersonal(self, state: Json) -> Json:
        """Replace a state's ids and words with references to `snapshot_values`."""
        state["shelved"] = {}  # like the drafts below: an undo keeps the current ones
        cued = [cue["command"] for cue in state.get("cues", ())]
        for each in (*state["combatants"], *cued):
            if "drafts" in each:
                each["drafts"] = []
            for holder, key in _description_fields(each["sheet"]) if each.get("author") else ():
                holder[key] = str(self.row(each["author"], holder[key]))
            if likeness := each.get("likeness"):
                owner = likeness["owner"]
                each["likeness"] = {"owner": -self.row(owner), "key": str(self.row(owner, likeness["key"]))}
            each.update({key: -self.row(each[key]) for key in ("owner", "keeper", "author") if each.get(key)})
            if each.get("text"):
                each["text"] = self.references(each["text"])
            for order in (*each.get("queued", ()), *each.get("standing_orders", ())):
                order["say"] = order["say"] and self.references(order["say"])
        for key in ("gms", "away"):
            state[key] = [-self.row(user) for user in state[key]]
        state["misses"] = {-self.row(int(user)): count for user, count in state["misses"].items()}
        return state

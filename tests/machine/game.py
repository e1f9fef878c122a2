"""Two servers that share one bot and their members. Whatever is done here is checked as soon as it has settled."""

import asyncio
import json
import logging
import random
import re
import sqlite3
from collections import Counter, deque
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import discord
from simcord.results import ResponseMessage

from benchmarks.log_replay import replay
from bot.db import rewordings
from bot.db.encounters import Encounters
from bot.framework.context import Context
from rules.model import commands
from rules.model.words import Paragraph
from rules.session.personal import Rewriter
from tests.machine import limits, openapi
from tests.machine.secrecy import Secrets
from tests.machine.trust import UNKNOWN_NAME, Ledger
from tests.machine.typist import MAPS
from tests.support.table import Table, open_table

EPHEMERAL = 64
NEW_MESSAGE, SUGGESTIONS, TEXT_BOX = 4, 8, 9
BOOKKEEPING = ("outbox", "trackers", "steps", "packs")  # a new step shows in its encounter's row too


@dataclass
class Tally:
    steps: int = 0
    counts: Counter = field(default_factory=Counter)
    tried: Counter = field(default_factory=Counter)  # by "/command" or by a control's verb
    accepted: Counter = field(default_factory=Counter)


class Server:
    def __init__(self, table, watermark, users):
        self.table, self.channel = table, table.channel
        self.role = table.guild.create_role("Masters")
        managing = table.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        roles = [[], [], [], [], [self.role], [managing]]
        self.members = [table.guild.add_member(user, roles=held) for user, held in zip(users, roles, strict=True)]
        self.gm, self.ada, self.bram, self.stranger, self.master, self.manager = self.members
        self.hermit = table.guild.add_member(table.env.create_user("Hermit"))
        self.last_fought = None  # with its ways back, while encounters that never began come after it
        self.secrets = Secrets(watermark, self._is_manager)
        self.session, self.ways_back = None, []
        self.messages = []  # each with controls, and the member who alone can see it

    def _is_manager(self, user):
        role_counts = self.table.bot.gm_roles.get(self.table.guild.id) == self.role.id
        return user == self.manager.id or (role_counts and user == self.master.id)

    def member(self, user):
        """The manager stands in for a member whose data has been deleted."""
        return next((member for member in self.members if member.id == user), self.manager)

    def session_for(self, user):
        """An encounter that ended without beginning is passed over, except by its own GMs."""
        is_void = self.encounter.phase == "ended" and not self.encounter.has_begun and user not in self.encounter.gms
        return self.last_fought[0] if is_void and self.last_fought else self.session

    @property
    def encounter(self):
        return self.session and self.session.encounter


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.seen = []

    def emit(self, record):
        # Nothing is made to fail here, so even a warning of the bot's means that Discord turned a request away.
        if record.levelno >= logging.ERROR or record.name.startswith("bot."):
            self.seen.append(self.format(record))


class Game:
    def __init__(self, tally, agenda):
        self._pinged = set()
        self.agenda = list(agenda)  # commands to try before any other
        self.tally, self.luck, self.text = tally, random.Random(0), ""
        self.open_menu = None  # the last reply, if it was private and had controls, with its server and its reader
        self.trail = deque(maxlen=12)
        self.stack = AsyncExitStack()
        self._errors, self._steps, self._refusals = _Errors(), [], []
        self._version = self._rows = None
        self._reworded = set()  # the encounters in which posted words have been changed

    async def open(self):
        stack = self.stack
        database = Path(stack.enter_context(TemporaryDirectory())) / "fleshwound.db"
        logging.getLogger().addHandler(self._errors)
        stack.callback(logging.getLogger().removeHandler, self._errors)
        self._listen_in()
        self.table = await stack.enter_async_context(open_table(database, seed=self.luck.randrange(10**8, 10**9)))
        self.env = self.table.env
        users = [self.env.create_user(f"Member {number}") for number in range(6)]
        self.servers = [
            Server(self.table, "Northmark", users),
            Server(Table(self.env, database), "Southmark", users[::-1]),
        ]
        await self.env.settle()
        self._file = stack.enter_context(closing(sqlite3.connect(database)))
        for server, other in (self.servers, self.servers[::-1]):
            for member in (other.gm, other.ada):  # so that each has something here that must not show there
                options = {"name": f"{server.secrets.watermark} hero", "archetype": "Ada"}
                await server.table.run(server.member(member.id), "character create", **options)
            await server.table.run(server.hermit, "character create", name=UNKNOWN_NAME, archetype="Ada")
        await self.table.run(self.servers[0].manager, "gm server", carry=True)
        for server in self.servers:
            server.ledger = Ledger(self._file, server.table.guild.id, server._is_manager, server.hermit.id)
        self.check_against_openapi()
        self.env.http_requests.clear()
        await self._reload()

    def _listen_in(self):
        commit, fail, reword = Encounters.commit, Context.fail, rewordings.save

        async def noting_commit(store, step):
            await commit(store, step)
            self._steps.append(step)

        async def noting_reword(database, session, *edit):
            """An edit wipes the old words from the past on purpose, so no undo or replay can bring them back."""
            await reword(database, session, *edit)
            server = self._server_of(session.channel)
            server.ways_back = [None] * len(server.ways_back)
            if earlier := server.last_fought:
                server.last_fought = earlier[0], [None] * len(earlier[1])
            self._reworded.add(session.id)
            self.tally.counts["edits of words"] += 1

        async def noting_fail(ctx, error):
            self._refusals.append(error)
            await fail(ctx, error)

        self.stack.enter_context(mock.patch.object(Encounters, "commit", noting_commit))
        self.stack.enter_context(mock.patch.object(rewordings, "save", noting_reword))
        self.stack.enter_context(mock.patch.object(Context, "fail", noting_fail))

    async def slash(self, server, member, command, options):
        self.trail.append(f"{server.secrets.watermark}, {member.id}: /{command} {options!r:.400}")
        result = await member.slash(server.channel, command, **options)
        await self._let_simulations_finish()
        if command == "encounter log" and options.get("format") == "json" and not self._refusals:
            latest = "encounter" not in options and not server.encounter.private
            assert not latest or server.secrets.is_gm(server.encounter, member.id), "a player got the GM's log"
        return await self._answered(server, member, f"/{command}", result)

    async def press(self, server, member, message, control):
        custom_id = control["custom_id"]
        values = [self.luck.choice(control["options"])["value"]] if "options" in control else []
        self.trail.append(f"{server.secrets.watermark}, {member.id}: press {custom_id} {values}")
        shown = ResponseMessage(self.env, message)
        if values:
            result = await member.select(shown, values, custom_id=custom_id)
        else:
            result = await member.click(shown, custom_id=custom_id)
        if result.modal:
            result = await self._fill_in(server, member, result)
        await self._let_simulations_finish()
        if custom_id.startswith("fw:erase") and not self._refusals:  # which rewrites the past on purpose
            farewells = [step for step in self._steps if step.caller.user is None]
            server.session = (
                farewells[0].before if farewells else await self.table.bot.encounters.load(server.channel.id)
            )
            server.ways_back = [None] * len(server.ways_back)
            if earlier := server.last_fought:
                server.last_fought = await self.table.bot.encounters.by_id(earlier[0].id), [None] * len(earlier[1])
        return await self._answered(server, member, custom_id.split(":")[1], result)

    async def _let_simulations_finish(self):
        """One goes on in another process, and its report would be taken for an answer to the next move."""
        while self.table.bot.handler_tasks:
            await asyncio.wait(self.table.bot.handler_tasks)
            await self.env.settle()

    async def edit_my_words(self, server, member, message):
        self.trail.append(f"{server.secrets.watermark}, {member.id}: Edit my words on {message.id}")
        result = await member.context_menu(server.channel, "Edit my words", ResponseMessage(self.env, message))
        if result.modal:
            result = await self._fill_in(server, member, result)
        return await self._answered(server, member, "Edit my words", result)

    async def _fill_in(self, server, member, box):
        await self.check(server, member)
        luck, form = self.luck, json.dumps(box.modal)
        if "fw:desk_do" in form or "fw:join_made" in form:
            return await member.submit_modal(box, self._entries_for(box.modal, server.secrets.watermark))
        values = {"text": f"*Words* from\n\n{server.secrets.watermark}"}
        if '"square"' in form:
            values["square"] = luck.choice(["C4", "H5", "Z99"])
        if (last_post := re.search(r'"(last:\d+)"', form)) and luck.random() < 0.4:
            values["when"] = [last_post[1]]
        if "fw:reworded" in form:
            removal = [] if box.modal["components"][0]["component"].get("required", True) else [""]
            values["text"] = luck.choice([values["text"], f"Take {self.tally.steps}", "[" * 3000, *removal])
        return await member.submit_modal(box, values)

    def _entries_for(self, form, words):
        """Fill in what a form requires, and some of the rest."""
        entries, likely = {}, {"text": words, "when": "round 3", "squares": "H1:H3", "at": "C4", "value": "40%"}
        for each in (label["component"] for label in form["components"]):
            name = each["custom_id"]
            if each["type"] == discord.ComponentType.file_upload.value:
                entries[name] = self.luck.choice(list(MAPS.items()))
            elif "options" in each and (each["required"] or self.luck.random() < 0.7):
                entries[name] = [self.luck.choice(each["options"])["value"]]
            elif "max_length" in each and (each["required"] or name in likely or self.luck.random() < 0.2):
                entries[name] = likely.get(name, "2")
        return entries

    async def suggest(self, server, member, command, option, typed, filled):
        self.trail.append(
            f"{server.secrets.watermark}, {member.id}: /{command} {filled!r:.200} {option}={typed!r:.60}…"
        )
        filled = {name: value for name, value in filled.items() if name != option and not isinstance(value, tuple)}
        choices = await member.autocomplete(server.channel, command, option, typed, **filled)
        answers = [request for request in self.env.http_requests if request.path.endswith("/callback")]
        await self.check(server, member)
        assert len(answers) == 1, "an autocomplete was not answered"
        values = [choice["value"] for choice in choices]
        if values and (command, option) == ("play-card", "card"):
            server.secrets.check_cards(server.session_for(member.id), member.id, values)
        self.tally.counts["autocompletes"] += 1
        return values

    async def _answered(self, server, member, name, result):
        """Whether it was accepted."""
        refused, before = bool(self._refusals), self._rows
        private = result.response.ephemeral if result.response else result.ephemeral
        await self.check(server, member, private_reply=private, doing=name)
        assert result.acknowledged, "no answer"
        assert not refused or private, "a refusal in public"
        keeps_its_sheet = name == "join_make"  # a character who is made stays, even if they may not join
        assert not refused or keeps_its_sheet or self._rows == before, "a refusal changed something"
        if result.response and result.response._message.attachments:
            for attachment in result.response.attachments:
                content = await attachment.read()
                assert len(content) <= limits.MAX_FILE
                self._check_secrecy(server, member.id if private else None, content.decode(), [])
            self.env.http_requests.clear()
        if private and result.response and result.response._message.components:
            server.messages.append((result.response.id, member))
            self.open_menu = server, member, result.response._message
        self.tally.tried[name] += 1
        self.tally.accepted[name] += not refused
        return not refused

    async def check(self, server=None, member=None, private_reply=True, doing=""):
        assert not self._errors.seen, "\n".join(self._errors.seen)
        self.env.raise_errors()
        steps, self._steps, self._refusals = self._steps, [], []
        for step in steps:
            self._check_step(self._server_of(step.after.channel), step)
        for each in self.servers:
            theirs = [step for step in steps if step.after.channel == each.channel.id]
            each.ledger.check_move(member.id if each is server else None, doing, theirs)
        await self._reload()
        self.check_against_openapi()
        for request in self.env.http_requests:
            if isinstance(request.json, dict):
                self._check_request(request, steps, server, member, private_reply)
        self.env.http_requests.clear()
        self.env.backend.transcript.clear()

    def check_against_openapi(self):
        for request in self.env.http_requests if openapi.DESCRIPTION.exists() else []:
            openapi.check(request.method, request.path, request.json, request.params)
            self.tally.counts["requests held against Discord's description"] += 1
            self.tally.counts["command syncs checked"] += request.path.endswith("/commands")

    def _server_of(self, channel):
        return next(server for server in self.servers if server.channel.id == channel)

    async def _reload(self):
        version = self._file.execute("PRAGMA data_version").fetchall()
        if version == self._version:
            return
        tables = [name for (name,) in self._file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        self._version = version
        self._rows = [
            self._file.execute(f"SELECT * FROM {name}").fetchall() for name in tables if name not in BOOKKEEPING
        ]
        assert not self._file.execute("SELECT step FROM outbox").fetchall(), "a result was not posted"
        assert not self._file.execute("SELECT step FROM rewordings").fetchall(), "an edit of words was not shown"

    def _check_step(self, server, step):
        command, encounter = step.command, step.after.encounter
        unseen = False  # by undo: players' own orders and drafts
        if isinstance(command, commands.SetOrders | commands.Write) and not step.events and command.actor is not None:
            owner = encounter.combatants[command.actor].owner
            unseen = owner == step.caller.user if isinstance(command, commands.SetOrders) else owner is not None
        if step.before is None:
            if server.session and server.encounter.has_begun:
                server.last_fought = server.session, server.ways_back
            server.ways_back = []
        else:
            if step.before.id != server.session.id:
                assert server.encounter.phase == "ended" and not server.encounter.has_begun, "a fight was passed over"
                server.session, server.ways_back = server.last_fought
            server.ledger.check_step(step)
            assert step.before.encounter == server.encounter, "the state changed between two steps"
        if isinstance(command, commands.Play | commands.SetOrders | commands.Check):
            theirs = server.secrets.runs(server.encounter, step.caller.user)
            assert command.actor in [who.id for who in theirs], "someone acted for a combatant that is not theirs"
        if isinstance(command, commands.Undo):
            if earlier := server.ways_back.pop():
                (_check_undo if step.events else _check_silent_undo)(earlier, server.encounter, encounter)
                self.tally.counts["undos"] += 1
        elif step.before and not unseen and not isinstance(command, commands.Remind):
            server.ways_back.append(server.encounter)
        server.session = step.after
        server.secrets.note(step)
        self.tally.counts["saved steps"] += 1
        self.tally.counts["plays"] += isinstance(command, commands.Play)
        self.tally.counts["deadlines"] += isinstance(command, commands.Expire)
        self.tally.counts["drafts"] += isinstance(command, commands.Write) and not step.events
        self.tally.counts["cues"] += isinstance(command, commands.SetCue)
        self.tally.counts["rulings"] += isinstance(command, commands.Adjudicate)
        self.tally.counts["fights won"] += encounter.winner is not None

    def _check_request(self, request, steps, server, member, private_reply):
        body, new, viewer = request.json, request.method == "POST", None
        if channel := re.match(r"/channels/(\d+)", request.path):
            server = self._server_of(int(channel[1]))
        elif request.path.endswith("/callback"):
            kind, body = body["type"], body.get("data") or {}
            new, viewer = kind == NEW_MESSAGE, member.id if private_reply else None
            if kind == TEXT_BOX:
                self._check_secrecy(server, member.id, json.dumps(body), [])  # only whoever asked sees a text box
                return
            if kind == SUGGESTIONS:
                limits.check_choices(body["choices"])
        else:
            assert request.path.startswith("/webhooks/"), f"an unexpected request: {request.path}"
            viewer = member.id if (body.get("flags", 0) & EPHEMERAL if new else private_reply) else None
        limits.check_message(body, new=new)
        theirs = [step.after.encounter for step in steps if step.after.channel == server.channel.id]
        called = {user for each in theirs for user in (*each.awaited, each.gms[0])} if new and not viewer else set()
        if new and "fw:join_admit" in json.dumps(body.get("components")):
            called = set(server.encounter.gms)
        changed = re.match(r"<@\d+> has changed <@(\d+)>'s", body.get("content") or "") if new else None
        if changed:  # between fights, which its player is told
            called = {int(changed[1])}
            assert server.ledger.has_charge(member.id, *called), "a stranger changed a character"
        if new and not viewer:
            called |= {user for step in steps if step.command.kind == "expire" for user in step.after.encounter.away}
            called |= {
                step.after.encounter.runner(step.after.encounter.combatants[event.who])
                for step in steps
                for event in step.events
                if event.kind == "went_down"
            }
            self._pinged |= limits.pinged_by(body)
        elif channel:  # an edit notifies nobody, and may keep an earlier mention
            called = self._pinged
        assert limits.pinged_by(body) <= called, f"a ping for someone who is not called: {body['content']}"
        if new and not changed and server.hermit.id in limits.pinged_by(body):
            server.ledger.check_ping(server.session.id, steps)
        server.ledger.check_text(member and member.id, viewer, json.dumps(body))
        self._check_secrecy(server, viewer, json.dumps(body), body.get("embeds") or [])

    def _check_secrecy(self, server, viewer, text, embeds):
        for other in self.servers:
            assert other is server or other.secrets.watermark not in text, "words from another server"
        server.secrets.check(server.encounter, viewer, text, embeds)

    async def check_record(self, server):
        """The file holds the state that was played, and its log leads there."""
        if server.session:
            stored = await Encounters(self.table.bot.database).load(server.channel.id)
            log = await self.table.bot.encounters.log(stored.id, 1, stored.step)
            assert stored.encounter == server.encounter, "the saved state differs"
            replayed, state = replay(stored.pack, [each.entry.command for each in log]), stored.encounter
            if stored.id in self._reworded:
                replayed, state = map(Rewriter(lambda _: Paragraph(None, "")), (replayed, state))
            assert replayed == state, "the replay differs"
            self.tally.counts["replays"] += 1


def _check_silent_undo(earlier, latest, result):
    """It brings back the cues, and changes nothing that the table can see."""
    expected = replace(latest.copy(), cues=earlier.cues, opening=earlier.opening, shelved=result.shelved)
    for who, now in zip(expected.combatants, result.combatants, strict=True):
        for name in ("queued", "queued_from", "shut_since", "standing_orders", "suspended", "drafts"):
            setattr(who, name, getattr(now, name))
        who.sheet = who.sheet.model_copy(update={"tactics": now.sheet.tactics})
    assert result == expected, "the silent undo is not exact"


def _check_undo(earlier, latest, result):
    """It renews the dice and the turns' ids, keeps orders and tactics, suspended, and gives words back as drafts."""
    expected = replace(earlier.copy(), seed=result.seed, next_turn=result.next_turn)
    for turn, renewed in zip(expected.turns, result.turns, strict=True):
        assert renewed.id >= latest.next_turn, "a turn's id is used again"
        if expected.attempt and expected.attempt.turn == turn.id:
            expected.attempt = expected.attempt.model_copy(update={"turn": renewed.id})
        turn.id = renewed.id
    for who in expected.combatants:
        now = latest.combatants[who.id]
        who.queued, who.standing_orders = now.queued or who.queued, now.standing_orders
        who.sheet = who.sheet.model_copy(update={"tactics": now.sheet.tactics})
        who.suspended = bool(who.queued or who.standing_orders)
        who.sparring = result.combatants[who.id].sparring or who.sparring
        who.drafts, who.shut_since = result.combatants[who.id].drafts, result.combatants[who.id].shut_since
    expected.shelved = result.shelved
    expected.next_cue = latest.next_cue
    expected.improvised = latest.improvised | earlier.improvised
    assert result == expected, "the undo is not exact"

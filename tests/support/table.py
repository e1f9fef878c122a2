"""A table for tests: the real bot on simcord, with a real SQLite file, a GM and two players."""

import contextlib
import functools
import itertools
import re
from unittest import mock

import discord
import simcord

from benchmarks.unhurried import quick_bot
from bot.delivery.permissions import NEEDED


def text_of(thing):
    """All the words of a reply or a message."""
    message = getattr(thing, "response", thing)
    parts = [message.content or ""]
    for embed in message.embeds:
        parts += [embed.author.name or "", embed.title or "", embed.description or "", embed.footer.text or ""]
    return "\n".join(filter(None, parts))


def controls_of(thing):
    message = getattr(thing, "response", thing)
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [control for row in rows for control in row["components"]]


def labels(thing):
    return [each.get("label") or each.get("placeholder") for each in controls_of(thing)]


def channel_text(table):
    return "\n".join(text_of(each) for each in table.channel.history() if not each.flags.ephemeral)


def menu_of(thing, placeholder):
    return next(each for each in controls_of(thing) if re.search(placeholder, each.get("placeholder", "")))


class Table:
    def __init__(self, env, database):
        self.env, self.database = env, database
        self.guild = env.create_guild("Table")
        # simcord checks Manage Messages for pins, where Discord checks Pin Messages.
        role = self.guild.create_role("Referee", permissions=NEEDED | discord.Permissions(manage_messages=True))
        env.backend.get_guild(self.guild.id).members[env.backend.bot_user.id].role_ids.append(role.id)
        self.channel = self.guild.create_text_channel("fight")
        self.gm, self.ada, self.bram, self.stranger = map(self.member, ("GM", "Ann", "Bo", "Stranger"))

    @property
    def bot(self):
        return self.env.bot

    def member(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def run(self, member, command, /, **options):
        """`as_` stands for the `as` option."""
        result = await member.slash(self.channel, command, **{key.rstrip("_"): v for key, v in options.items()})
        assert result.acknowledged
        return result

    async def public(self, member, command, /, **options):
        result = await self.run(member, command, **options)
        assert not result.ephemeral, text_of(result)
        return result

    async def private(self, member, command, /, **options):
        """The text of a private reply, which must have left the encounter as it was."""
        before = await self.bot.encounters.load(self.channel.id)
        result = await self.run(member, command, **options)
        after = await self.bot.encounters.load(self.channel.id)
        assert result.ephemeral, text_of(result)
        assert (before and before.encounter) == (after and after.encounter)
        return text_of(result)

    async def choose(self, member, thing, placeholder, label):
        menu = menu_of(thing, placeholder)
        value = next(option["value"] for option in menu["options"] if re.search(label, option["label"]))
        return await member.select(getattr(thing, "response", thing), [value], custom_id=menu["custom_id"])

    async def suggested(self, member, command, option, typed="", /, **filled):
        filled = {key.rstrip("_"): value for key, value in filled.items()}
        return [each["value"] for each in await member.autocomplete(self.channel, command, option, typed, **filled)]

    async def session(self):
        return await self.bot.encounters.load(self.channel.id)

    async def state(self):
        return (await self.session()).encounter

    async def who(self, name):
        return next(who for who in (await self.state()).roster if who.name == name)

    async def waiting(self):
        state = await self.state()
        return [state.combatants[turn.who].name for turn in state.turns]

    @property
    def prompt(self):
        """The newest message with a turn's buttons."""
        public = [message for message in self.channel.history() if not message.flags.ephemeral]
        return next(each for each in reversed(public) if any(c.get("label") == "Attack" for c in controls_of(each)))

    def pinged(self, thing):
        message = getattr(thing, "response", thing)
        return set(self.env.backend.get_message(self.channel.id, message.id).ping_user_ids)

    async def gather(self, creature="Bandit", count=2):
        await self.public(self.gm, "encounter start")
        await self.public(self.ada, "join", character="Ada")
        await self.public(self.bram, "join", character="Bram")
        await self.public(self.gm, "encounter add", creature=creature, count=count)

    async def let_in(self, member, character, **options):
        """A join that takes the GM's button."""
        await self.private(member, "join", character=character, **options)
        notice = next(each for each in reversed(self.channel.history()) if "Let in" in labels(each))
        return await self.gm.click(notice, label="Let in")

    async def ambush(self, creature="Bandit", count=2):
        """A fight in which Ada and Bram are both to act, unhurt."""
        await self.gather(creature, count)
        return await self.public(self.gm, "encounter begin", ambush="Party")

    async def restart(self, seconds_off=0):
        await self.env.settle()
        with self.env.time_context():  # the bot notes when it stops
            await self.bot.close()
        self.env.backend.advance_clock(seconds_off)
        await self.env.restart_bot(quick_bot(self.database, self.bot.sender.pictures_on))


@contextlib.asynccontextmanager
async def open_table(database, seed=1):
    """The dice are seeded, so that a test plays the same fight each time."""
    seeds = itertools.count(seed)
    with mock.patch("secrets.randbelow", lambda _: next(seeds)):
        # Not simcord.run, whose context variable cannot be reset from a fixture's teardown.
        env = simcord.Env(quick_bot(database), shard_count=1, settle_timeout=30)
        # When the last thing that happens is a task going back to sleep, simcord notices only after `idle` seconds.
        env._settle_internal = functools.partial(env._settle_internal, idle=0.004)
        await env.start()
        try:
            yield Table(env, database)
        finally:
            await env.bot.close()
            await env.shutdown()

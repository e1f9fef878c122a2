"""A small campaign: two GMs, five players and one mischievous member, over three fights and two rests."""

from collections import Counter

import discord

from bot.db.carried import carried_by
from tests.support.table import text_of

FIT = ({}, 50, False)


class Campaign:
    def __init__(self, table):
        self.table, self.mischief = table, table.stranger
        self.host = table.gm  # an ordinary member
        self.role = table.guild.create_role("GMs", permissions=discord.Permissions.none())
        self.warden = table.guild.add_member(table.env.create_user("Warden"), roles=[self.role])
        self.players = {"Ada": table.ada, "Bram": table.bram}
        self.players |= {name: table.member(f"Player of {name}") for name in ("Cato", "Dara", "Ulf")}
        self.north, self.south = table.channel, table.guild.create_text_channel("south")
        self.expected = dict.fromkeys([*self.players, "Imp"], FIT)

    async def check(self, **changes):
        """Each record as its wounds by place and severity, its blood, and whether they are dead."""
        self.expected |= changes
        table, found = self.table, {}
        for name, member in (self.players | {"Imp": self.mischief}).items():
            record = await carried_by(table.bot.database, table.guild.id, member.id, name)
            wounds = Counter(f"{each.location} {each.severity}" for each in record.wounds) if record else {}
            found[name] = (wounds, record.resources.get("blood", 50), record.dead) if record else FIT
        assert found == self.expected

    async def begin(self, gm):
        """Against foes who wait for the GM, so that only the wounds given below are taken."""
        await self.table.public(gm, "encounter settings", npcs="manual")
        await self.table.public(gm, "encounter add", creature="Bandit")
        await self.table.public(gm, "encounter begin", ambush="Party")

    async def win(self, gm):
        assert "Victory for Party" in text_of(
            await self.table.public(gm, "gm state", who="Bandit", state="surrendered")
        )

    async def make_mischief(self):
        """In a channel of their own. None of it may show in any record."""
        table, imp, home = self.table, self.mischief, self.table.channel
        table.channel = table.guild.create_text_channel("den")
        await table.public(imp, "encounter start")
        for name, member in self.players.items():
            await table.public(imp, "encounter enrol", member=member, character=name)
            await table.private(imp, "gm rest", member=member, restore=True)
            assert "MWS" not in await table.private(imp, "character show", character=name, member=member)
        assert "sparring" in text_of(await table.public(imp, "join", character="Imp"))
        assert [who.name for who in (await table.state()).roster] == ["Imp"]
        await self.begin(imp)
        await table.run(imp, "gm heal", who="Imp", wound="all")
        await self.win(imp)
        await table.private(imp, "gm rest", restore=True)
        table.channel = home
        await self.check()


async def test_every_record_is_right_at_each_point_of_a_campaign(table):
    play = Campaign(table)
    host, warden, imp, players = play.host, play.warden, play.mischief, play.players
    await table.private(table.member("Owner", manage_guild=True), "gm server", role=play.role, carry=True)
    await table.private(imp, "character create", name="Imp", archetype="Cato")
    await table.private(warden, "character create", name="Ulf", archetype="Bram")
    await table.run(warden, "character give", character="Ulf", member=players["Ulf"])

    # The first fight is an ordinary member's, and all choose it.
    await table.public(host, "encounter start", title="The Mill")
    for name in ("Ada", "Bram", "Cato"):
        await table.public(players[name], "join", character=name)
    await table.public(imp, "join", character="Imp")
    await play.begin(host)
    await table.public(host, "gm wound", who="Ada", where="left hand", kind="severed")
    for who in ("Bram", "Bram", "Bram", "Imp", "Imp", "Imp", "Imp"):
        await table.public(host, "gm wound", who=who, where="left shin")
    await table.public(host, "gm set", who="Cato", resource="blood", value="3L")
    await play.check()

    # The second runs beside it, under one of the server's GMs, who needs nobody's leave.
    table.channel = play.south
    await table.public(warden, "encounter start", title="The Ford")
    for name in ("Dara", "Ulf"):
        await table.public(warden, "encounter enrol", member=players[name], character=name)
    assert "one at a time" in await table.private(table.ada, "join", character="Ada")
    await play.begin(warden)
    await table.public(warden, "gm state", who="Dara", state="dead")
    await table.public(warden, "gm wound", who="Ulf", where="right forearm")
    await play.win(warden)
    await play.check(Dara=({}, 50, True), Ulf=({"right_arm inhibited": 1}, 50, False))

    table.channel = play.north
    await play.win(host)
    stump = {"left_arm missing": 1}
    await play.check(
        Ada=(stump, 50, False),
        Bram=({"left_leg inhibited": 3}, 50, False),
        Cato=({}, 30, False),
        Imp=({"left_leg inhibited": 4}, 50, False),
    )
    await play.make_mischief()

    # A day heals one injury and a litre, for those in the host's charge.
    await table.public(host, "gm rest", days=1)
    await play.check(
        Bram=({"left_leg inhibited": 2}, 50, False), Cato=({}, 40, False), Imp=({"left_leg inhibited": 3}, 50, False)
    )
    assert "charge" in await table.private(host, "gm rest", member=players["Dara"], restore=True)
    assert "sparring" in text_of(await table.public(host, "encounter undo"))
    await play.win(host)
    await play.check()
    await table.restart()

    await table.public(host, "encounter start", title="The Tower")
    await table.public(host, "encounter party")
    await table.public(imp, "leave")
    await table.public(players["Ulf"], "join", character="Ulf")
    assert "died" in await table.private(players["Dara"], "join", character="Dara")
    assert len((await table.who("Bram")).wounds) == 2 and (await table.who("Cato")).resources["blood"] == 40
    await play.begin(host)
    await table.public(host, "gm wound", who="Ulf", where="right forearm")
    await table.public(host, "gm state", who="Cato", state="dead")
    await play.make_mischief()
    await play.win(host)
    await play.check(Cato=({}, 40, True), Ulf=({"right_arm inhibited": 2}, 50, False))

    table.channel = table.guild.create_text_channel("camp")
    await table.public(warden, "gm rest", days=30)
    await play.check(Bram=FIT, Ulf=FIT, Imp=FIT)
    await table.public(warden, "gm rest", character="Dara", restore=True)
    await play.check(Dara=FIT)

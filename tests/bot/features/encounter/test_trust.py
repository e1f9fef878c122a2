"""What a member with no permissions can and cannot do to others, on a server where wounds are carried."""

import discord
import pytest

from bot.db.carried import carried_by
from tests.support.table import channel_text, labels, text_of

DAY = 24 * 3600


@pytest.fixture
async def owner(table):
    owner = table.member("Owner", manage_guild=True)
    await table.private(owner, "gm server", carry=True)
    return owner


async def record(table, member, name):
    return await carried_by(table.bot.database, table.guild.id, member.id, name)


async def lose_an_arm(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="left hand", kind="severed")
    await table.public(table.gm, "encounter end")
    return await record(table, table.ada, "Ada")


def elsewhere(table, name="spare"):
    home, table.channel = table.channel, table.guild.create_text_channel(name)
    return home


async def pings_of(table, member, *commands, **options):
    """Counted as they come, since a later edit of the message forgets them."""
    return sum([member.id in table.pinged(await table.public(table.gm, each, **options)) for each in commands])


async def test_nobody_heals_their_own_character(table, owner):
    maimed = await lose_an_arm(table)
    await table.run(table.ada, "encounter start", private=True)
    assert "Nobody in your charge" in await table.private(table.ada, "gm rest", restore=True)
    assert "their own character" in await table.private(table.ada, "gm rest", restore=True, member=table.ada)
    await table.public(table.ada, "encounter open")
    assert "sparring" in text_of(await table.public(table.ada, "join", character="Ada"))
    await table.public(table.ada, "encounter add", creature="Bandit")
    await table.public(table.ada, "encounter begin", ambush="Party")
    await table.public(table.ada, "gm heal", who="Ada", wound="all")
    await table.public(table.ada, "encounter end")
    assert await record(table, table.ada, "Ada") == maimed


async def test_a_co_gm_edits_neither_their_own_character_nor_one_that_has_not_accepted_them(table, owner):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="left leg")
    await table.public(table.gm, "gm appoint", member=table.ada)
    assert "their own character" in await table.private(table.ada, "gm heal", who="Ada", wound="all")
    assert "charge of Bram" in await table.private(table.ada, "gm state", who="Bram", state="dead")
    assert "charge of Bram" in await table.private(table.ada, "gm status", who="Bram", status="Poison", when="round 2")
    await table.public(table.gm, "gm wound", who="Ada", where="right leg")
    assert "their own character" in await table.private(table.ada, "encounter undo")
    await table.public(table.ada, "gm place", who="Bram", at="A1")
    await table.private(table.bram, "character gms", accept=table.ada)
    await table.public(table.ada, "gm wound", who="Bram", where="left leg")


async def test_a_stranger_can_only_invite_and_learns_nothing(table, owner):
    await table.private(table.ada, "character create", name="Hidden One", archetype="Ada", description="A spy.")
    await lose_an_arm(table)
    await table.public(table.stranger, "encounter start")
    seen = await table.suggested(table.stranger, "encounter enrol", "character", member=table.ada)
    for options in ({}, {"character": "Hid"}, {"character": "Nobody"}):
        invited = await table.public(table.stranger, "encounter enrol", member=table.ada, **options)
        seen.append(text_of(invited))
    party = await table.public(table.stranger, "encounter party")
    assert "Hidden" not in str(seen) and not (await table.state()).roster
    assert not table.pinged(invited) and not table.pinged(party)
    assert not await table.suggested(table.stranger, "gm rest", "character")
    await table.public(table.stranger, "encounter end")
    assert not await table.suggested(table.stranger, "aid", "target")
    assert "Ada" not in await table.private(table.stranger, "aid")


async def test_an_invitation_is_taken_up_in_two_taps_and_acceptance_can_be_taken_back(table, owner):
    await table.private(table.ada, "character create", name="Ulf", archetype="Ada", description="A spy.")
    await table.public(table.gm, "encounter start")
    invited = await table.public(table.gm, "encounter enrol", member=table.ada, side="Foes")
    await table.choose(table.ada, await table.ada.click(invited.response, label="Join"), "Join as", "Ulf")
    ulf = await table.who("Ulf")
    assert (ulf.side, ulf.sparring) == ("Foes", False)
    log = await table.run(table.gm, "encounter log", format="json")
    assert b"A spy" not in await log.response.attachments[0].read()
    await table.public(table.gm, "encounter end")

    await table.choose(table.ada, await table.run(table.ada, "character gms"), "Take back", "Number 1")
    await table.public(table.gm, "encounter start")
    invited = await table.public(table.gm, "encounter enrol", member=table.ada)
    await table.ada.click(invited.response, label="Accept as GM")
    assert "Ulf joins" in text_of(await table.public(table.gm, "encounter enrol", member=table.ada))


async def test_whoever_leaves_is_not_enrolled_or_pinged_again(table, owner):
    await table.ambush()
    await table.public(table.ada, "leave")
    assert "Join" in labels(await table.public(table.gm, "encounter enrol", member=table.ada, character="Cato"))
    assert await pings_of(table, table.ada, "encounter undo") == 0 and "Ada" in await table.waiting()
    await table.restart()
    assert await pings_of(table, table.ada, "encounter pause", "encounter resume") == 0
    assert await pings_of(table, table.bram, "encounter pause", "encounter resume") == 1


async def test_someone_given_a_part_unasked_is_not_pinged_until_they_take_it_up(table):
    await table.gather()
    assert "has not chosen" in text_of(await table.public(table.gm, "gm hand-over", who="Bandit 1", to=table.stranger))
    assert await pings_of(table, table.stranger, "encounter begin", ambush="Foes") == 0
    assert await pings_of(table, table.stranger, *("encounter pause", "encounter resume") * 3) == 0
    await table.public(table.stranger, "move", to="J1")
    await table.public(table.gm, "encounter pause")
    assert table.stranger.id in table.pinged(await table.public(table.gm, "encounter resume"))


async def test_an_abandoned_preparation_lapses_and_is_kept_for_its_gm(table, monkeypatch):
    monkeypatch.setattr("bot.features.encounter.store.MAX_SAVED", 0)  # even for one who has no room left
    await table.run(table.stranger, "encounter start", title="Squat", private=True)
    await table.run(table.stranger, "encounter add", creature="Wolf")
    await table.env.advance_time(2 * DAY)
    assert "3 idle days" in await table.private(table.gm, "encounter start")
    await table.env.advance_time(1.1 * DAY)
    await table.public(table.gm, "encounter start", title="Mine")
    assert "Squat" in await table.suggested(table.stranger, "encounter start", "preset")
    assert "Squat" not in channel_text(table)


async def test_an_encounter_that_never_began_takes_no_undo_away_and_one_that_began_does(table, owner):
    await lose_an_arm(table)
    fought = (await table.session()).id
    for command in ("encounter start", "encounter end") * 2:
        await table.public(table.stranger, command)
    log = await table.run(table.gm, "encounter log", format="json", encounter="#1")
    assert b'"seed"' not in await log.response.attachments[0].read()
    await table.public(table.gm, "encounter undo")
    assert (await table.session()).id == fought and await record(table, table.ada, "Ada") is None
    await table.public(table.gm, "encounter end")
    await table.ambush()
    assert await table.bot.encounters.snapshot(fought) is None


async def test_a_character_is_in_one_fight_at_a_time_sparring_aside(table, owner):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="left leg")
    home = elsewhere(table)
    await table.public(table.bram, "encounter start")
    assert "one at a time" in await table.private(table.ada, "join", character="Ada")
    assert "sparring" in text_of(await table.public(table.bram, "join", character="Bram"))

    second, table.channel = table.channel, home
    await table.public(table.ada, "leave")
    table.channel = second
    await table.public(table.ada, "join", character="Ada")
    assert len((await table.who("Ada")).wounds) == 1
    assert "unable to rest" in await table.private(table.gm, "gm rest", character="Ada")
    table.channel = home
    assert "**sparring** for Ada" in text_of(await table.public(table.gm, "encounter undo"))


async def test_an_undo_never_loses_a_rest(table, owner):
    await lose_an_arm(table)
    await table.public(table.gm, "gm rest", days=3)
    rested = await record(table, table.ada, "Ada")
    assert "**sparring** for Ada" in text_of(await table.public(table.gm, "encounter undo"))
    for command in ("encounter undo", "encounter end"):
        await table.public(table.gm, command)
    assert await record(table, table.ada, "Ada") == rested


async def test_a_server_limits_who_starts_encounters_and_where(table, owner):
    role = table.guild.create_role("Hosts", permissions=discord.Permissions.none())
    host = table.guild.add_member(table.env.create_user("Host"), roles=[role])
    assert "Manage Server" in await table.private(table.stranger, "gm server", starters=role)
    await table.private(owner, "gm server", starters=role, place=table.channel)
    assert "limits who" in await table.private(table.stranger, "encounter start")
    await table.public(host, "encounter start")
    elsewhere(table)
    assert "limits where" in await table.private(host, "encounter start")
    await table.public(owner, "encounter start")


async def test_an_undo_does_not_take_back_a_character_who_has_changed_hands(table, owner):
    await table.private(owner, "character create", name="Ulf", archetype="Ada")
    await table.public(table.gm, "encounter start")
    await table.public(owner, "join", character="Ulf")
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.public(table.gm, "encounter end")
    await table.run(owner, "character give", character="Ulf", member=table.bram)
    assert "**sparring** for Ulf" in text_of(await table.public(table.gm, "encounter undo"))


async def take_back(table, player):
    await table.choose(player, await table.run(player, "character gms"), "Take back", "Number 1")


async def test_a_fight_of_ones_own_making_is_sparring_whoever_is_left_in_charge(table, owner):
    await table.public(table.ada, "encounter start")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.ada, "gm appoint", member=table.bram)
    await table.public(table.ada, "gm appoint", member=table.ada, gm=False)
    assert "sparring" in text_of(await table.public(table.ada, "join", character="Ada"))


async def test_a_former_gm_cannot_mark_a_character_by_undoing_an_ending(table, owner):
    maimed = await lose_an_arm(table)
    await take_back(table, table.ada)
    await table.public(table.gm, "encounter undo")
    await table.public(table.gm, "gm state", who="Ada", state="dead")
    await table.public(table.gm, "encounter end")
    assert await record(table, table.ada, "Ada") == maimed


async def test_a_private_preparation_holds_nobody_until_it_is_opened(table, owner):
    await table.private(table.ada, "character gms", accept=table.gm)
    await table.run(table.gm, "encounter start", private=True)
    await table.run(table.gm, "encounter enrol", member=table.ada, character="Ada")
    home = elsewhere(table)
    await table.public(owner, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    table.channel = home
    assert "one at a time" in await table.private(table.gm, "encounter open")


async def test_only_a_companion_with_an_approved_sheet_gives_first_aid(table, owner):
    await table.ambush()
    await table.public(table.gm, "encounter enrol", member=table.stranger, side="Foes")
    await table.public(table.stranger, "join", character="Cato", side="Foes")
    await table.public(table.gm, "gm wound", who="Ada", where="left leg")
    await table.public(table.gm, "encounter end")
    assert "Ada" not in await table.suggested(table.stranger, "aid", "target")
    await table.private(owner, "gm server", approval=True)
    await table.run(table.bram, "character create", name="Doc", archetype="Ada", mnd=100)
    assert "approv" in await table.private(table.bram, "aid", target="Ada", as_="Doc")
    await table.public(table.bram, "aid", target="Ada", as_="Bram")


async def test_a_fight_that_nobody_else_plays_in_lapses_too(table):
    await table.public(table.stranger, "encounter start")
    await table.public(table.stranger, "join", character="Ada")
    await table.public(table.stranger, "encounter add", creature="Wolf")
    await table.public(table.stranger, "encounter begin", ambush="Party")
    await table.public(table.stranger, "encounter pause")
    await table.env.advance_time(31 * DAY)
    await table.public(table.gm, "encounter start")

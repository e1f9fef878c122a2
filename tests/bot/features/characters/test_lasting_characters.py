import json

from bot.db import portraits
from bot.features.characters.store import gifts, roster
from rules.model.commands import GiveWound, SetResource, SetState
from rules.session.session import Caller
from tests.support.table import channel_text, controls_of, labels, text_of

HURT = (
    GiveWound(who=0, location="left_leg", part="thigh", severity="inhibited", grade=0),
    SetResource(who=0, resource="blood", value=30),
)
DEAD = SetState(who=0, state="dead")


async def server_with(table, **settings):
    owner = table.member("Owner", manage_guild=True)
    await table.private(owner, "gm server", **settings)
    return owner


async def fight(table, character, *edits):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character=character)
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "encounter begin", ambush="Party")
    for command in edits:
        await table.bot.referee.submit(table.channel.id, Caller(table.gm.id), lambda _, command=command: command)
    if (await table.state()).phase != "ended":
        await table.public(table.gm, "encounter end")


async def make(table, member, name, **changes):
    return await table.run(member, "character create", name=name, archetype="Ada", **changes)


async def names(table, member):
    return [sheet.name for sheet in await roster.characters(table.bot.database, table.guild.id, member.id)]


async def press(member, thing, label):
    button = next(each for each in controls_of(thing) if each.get("label", "").startswith(label))
    return await member.click(getattr(thing, "response", thing), custom_id=button["custom_id"])


def notices(table):
    return [each for each in table.channel.history() if not each.flags.ephemeral and "Read" in labels(each)]


async def test_what_she_carries_now_is_shown_to_her_and_her_gm_but_not_to_a_stranger(table):
    await server_with(table, carry=True)
    await fight(table, "Ada", *HURT)
    for command, options in (("status", {}), ("status", {"who": "Ada"}), ("character show", {"character": "Ada"})):
        told = await table.private(table.ada, command, **options)
        assert "Fit after 2 days" in told and "Blood 3 L" in told and "thigh" in told
    await table.public(table.gm, "gm rest", days=1)
    assert "Blood 4 L" in await table.private(table.gm, "status", who="Ada")
    assert "Blood 4 L" in await table.private(table.gm, "character show", character="Ada", member=table.ada)
    watched = await table.private(table.stranger, "status", who="Ada")
    assert "Blood 3 L" in watched and "how the last fight here ended" in watched
    assert "do not have charge" in await table.private(
        table.stranger, "character show", character="A", member=table.ada
    )
    assert await table.suggested(table.stranger, "character show", "character", member=table.ada) == []
    assert await table.suggested(table.gm, "character show", "character", member=table.ada) == ["Ada"]
    await table.public(table.gm, "encounter start")
    first, *_ = await table.ada.autocomplete(table.channel, "join", "character", "")
    assert first["name"] == "Ada · fit after 1 day of rest"
    await table.public(table.ada, "join", character="Ada")
    assert "In a fight now" in await table.private(table.ada, "character show", character="Ada")
    assert "in a fight" in await table.private(table.ada, "character give", character="Ada", member=table.bram)


async def test_an_offer_changes_nothing_until_it_is_taken_and_brings_wounds_and_portrait(table):
    await server_with(table, carry=True)
    await make(table, table.ada, "Zed")
    await portraits.put(table.bot.database, table.guild.id, table.ada.id, "character:zed", b"face")
    await fight(table, "Zed", *HURT, GiveWound(who=0, location="left_arm", part="hand", severity="missing"))
    offer = await table.public(table.ada, "character give", character="Zed", member=table.bram)
    assert not table.pinged(offer) and await names(table, table.bram) == []
    assert "Zed" in await table.private(table.bram, "character list")
    assert "offers you" in await table.private(table.bram, "character show", character="zed")
    assert "not for you" in text_of(await press(table.stranger, offer, "Take"))
    assert "Left hand lost for good" in text_of(await press(table.bram, offer, "Take"))
    assert (await names(table, table.ada), await names(table, table.bram)) == ([], ["Zed"])
    assert await portraits.get(table.bot.database, table.guild.id, table.bram.id, "character:zed") == b"face"
    await table.public(table.gm, "encounter start")
    assert "given to another" in await table.private(table.gm, "encounter party")


async def test_joining_takes_up_an_offer_but_not_over_a_ready_made_one_that_was_played(table):
    await fight(table, "Ada")
    await make(table, table.stranger, "Ada", str=1)
    await table.public(table.stranger, "character give", character="Ada", member=table.ada)
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    assert await names(table, table.ada) == []
    await table.public(table.stranger, "character give", character="Ada", member=table.bram)
    await table.public(table.bram, "join", character="ada")
    assert (await table.who("Ada 2")).sheet.stat("str") == 1
    assert "Ada 2" in text_of(await table.public(table.bram, "check", stat="str", as_="Ada"))


async def test_death_stays_with_a_name_through_renames_gifts_deletions_and_imports(table):
    async def is_dead(name):
        return "died" in await table.private(table.ada, "join", character=name)

    await server_with(table, carry=True)
    await make(table, table.ada, "Ada")
    await fight(table, "Ada", DEAD)
    await table.public(table.gm, "encounter start")
    await table.private(table.ada, "character edit", character="Ada", name="Zed")
    assert await is_dead("Ada") and await is_dead("Zed")
    await press(table.bram, await table.public(table.ada, "character give", character="Zed", member=table.bram), "Take")
    await make(table, table.ada, "Yew")
    assert "stay with that name" in await table.private(table.ada, "character edit", character="Yew", name="Zed")
    await table.private(table.ada, "character import", file=("zed.csv", b"name,STR\nZed,60"))
    assert await is_dead("Zed")
    await table.private(table.ada, "character delete", character="Zed")
    assert "stay with that name" in await table.private(table.ada, "character edit", character="Yew", name="zed")
    await make(table, table.stranger, "Zed")
    await table.public(table.stranger, "character give", character="Zed", member=table.ada)
    assert await is_dead("Zed")


async def test_another_body_sheds_no_wound(table):
    await server_with(table, carry=True)
    await fight(table, "Ada", *HURT)
    fangs = {"dp": 50, "damage": 2, "hands": 0}
    file = "ada.json", json.dumps({"name": "Ada", "body": "wyvern", "weapon": fangs}).encode()
    assert "Added" in await table.private(table.ada, "character import", file=file)
    await table.public(table.gm, "encounter start")
    assert "another body" in await table.private(table.ada, "join", character="Ada")


async def test_offers_are_capped_can_be_withdrawn_and_never_go_to_a_bot(table, monkeypatch):
    monkeypatch.setattr(gifts, "MAX_OFFERS", 1)
    await table.public(table.ada, "character give", character="Dara", member=table.bram)
    assert "offers waiting" in await table.private(table.ada, "character give", character="Edda", member=table.bram)
    await table.choose(table.ada, await table.run(table.ada, "character list"), "Withdraw", "Dara")
    await table.public(table.ada, "character give", character="Edda", member=table.bram)
    await table.choose(table.bram, await table.run(table.bram, "character list"), "Take", "Edda")
    assert await names(table, table.bram) == ["Edda"]
    file = "bot.csv", f"name,player\nCog,{table.bot.user.id}".encode()
    assert "is a bot" in await table.private(table.ada, "character import", file=file)


async def test_a_roster_goes_to_its_players_and_the_rest_stays_with_the_importer(table):
    owner = table.member("Owner", manage_guild=True)
    table.member("Twin"), table.member("twin"), table.member("Anna")
    await make(table, table.bram, "Had")
    players = {"A": "@ann", "B": f"<@!{table.bram.id}>", "C": table.bram.id, "D": "Nobody", "E": "Twin", "F": "Owner"}
    rows = "".join(f"{name},{player},60\n" for name, player in (players | {"Had": "Bo"}).items())
    told = await table.private(owner, "character import", file=("party.csv", f"Name,Player,STR\n{rows}".encode()))
    assert [await names(table, each) for each in (table.ada, table.bram, owner)] == [
        ["A"],
        ["B", "C", "Had"],
        ["D", "E", "F", "Had"],
    ]
    assert all(words in told for words in ("no member", "several members", "already has", "/character give"))
    file = "party.json", json.dumps([{"name": "G", "player": table.ada.id}]).encode()
    assert "Offered 1" in await table.private(table.stranger, "character import", file=file)
    assert await names(table, table.ada) == ["A"]


async def test_a_sheet_waits_until_a_gm_approves_the_very_one_that_they_saw(table):
    await make(table, table.bram, "Old")
    owner = await server_with(table, approval=True)
    await table.public(table.gm, "encounter start")
    await table.private(table.bram, "character edit", character="Old", name="Older", description="Grey.")
    await table.public(table.bram, "join", character="Older")
    made = await make(table, table.ada, "Zed", str=97)
    await table.choose(table.ada, made, "Add", "Brace")
    (notice,) = notices(table)
    assert "STR" not in channel_text(table) and not table.pinged(notice)
    assert "approval" in await table.private(table.ada, "join", character="Zed")
    for label in ("Read", "Approve"):
        assert "Only the server's GMs" in text_of(await press(table.gm, notice, label))
    assert "has changed" in text_of(await press(owner, notice, "Approve"))
    read = await table.choose(owner, await table.run(owner, "character list"), "Read", "Zed")
    assert "STR 97" in text_of(read)
    await press(owner, read, "Approve")
    await table.public(table.ada, "join", character="Zed")


async def test_a_gms_gift_needs_no_approval_and_turning_it_off_frees_the_rest(table):
    owner = await server_with(table, approval=True)
    await table.public(table.gm, "encounter start")
    await make(table, owner, "Boon")
    await table.public(owner, "character give", character="Boon", member=table.bram)
    await table.public(table.bram, "join", character="Boon")
    await make(table, table.stranger, "Zed")
    await table.public(table.stranger, "character give", character="Zed", member=table.ada)
    assert "approval" in await table.private(table.ada, "join", character="Zed")
    assert str(table.ada.id) in text_of(notices(table)[-1])
    for approval in (False, True):
        await table.private(owner, "gm server", approval=approval)
    await table.public(table.ada, "join", character="Zed")

"""/pack, and fights under house rules, through the real bot."""

import asyncio
from unittest import mock

import pytest

from bot.db.connection import Database
from bot.db.house_rules import Layer, active_pack, add_pack, layers_of
from rules.tools.house_rules import MAX_BYTES
from tests.support.paths import EXAMPLES
from tests.support.table import text_of

WINTER = (EXAMPLES / "long_winter.toml").read_text("utf-8")
ECHO = """
[conditions.echo]
name = "Echo"
listeners = [
  { trigger = "on_event", event = "card_played", when = { test = "event_names", name = "defend" }, effects = [
    { do = "emit", name = "ping" },
  ] },
  { trigger = "on_event", event = "signal", when = { test = "event_names", name = "ping" }, effects = [
    { do = "emit", name = "pong" },
  ] },
  { trigger = "on_event", event = "signal", when = { test = "event_names", name = "pong" }, effects = [
    { do = "emit", name = "ping" },
  ] },
]
"""


@pytest.fixture
def admin(table):
    return table.member("Admin", manage_guild=True)


async def upload(table, member, text, filename="house.toml"):
    return await table.private(member, "pack add", file=(filename, text.encode()))


async def rules_of(table):
    return await active_pack(table.bot.database, table.guild.id)


async def test_a_bottom_pack_leaves_the_servers_own_rules_the_last_word(table, admin):
    await upload(table, admin, "parts.arm.hand.sensitivity = 4\nconditions.prone.hit = -40")
    earlier = 'format = 3\nbottom = true\nclear = ["conditions.prone", "cards.stand_up"]\n'
    await upload(table, admin, earlier + "parts.arm.hand.sensitivity = 2\nnumbers.aimed = -5", "earlier.toml")
    pack = await rules_of(table)
    assert (pack.parts["arm"]["hand"].multipliers, pack.conditions["prone"].hit) == ((4, 4), -40)
    assert pack.numbers.aimed == -5


async def test_the_long_winter_is_played_with_no_python(table, admin):
    assert 'Added "Long Winter"' in await upload(table, admin, WINTER)
    await table.restart()
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    assert await table.suggested(table.gm, "encounter add", "creature", "rime") == ["Rime Serpent"]
    await table.public(table.gm, "encounter add", creature="Rime Serpent")
    await table.public(table.gm, "encounter begin", ambush="Party")
    aims = set(await table.suggested(table.ada, "attack", "aim", target="Rime Serpent"))
    head = {"head", "skull", "muzzle", "right eye", "left eye", "right ear", "left ear", "throat"}
    assert aims == head | {"coils", "torso", "spine", "belly"} | {"tail", "tail root", "tail tip"}
    await table.public(table.ada, "attack", target="Rime Serpent", aim="tail")
    events = (await table.bot.encounters.log((await table.session()).id))[-1].entry.events
    assert next(event for event in events if event.kind == "attack_rolled").location == "tail"
    assert (await table.session()).pack.conditions["distracted"].at == {"pain": 2}


async def test_the_cold_brings_frostbite_and_a_shiver_that_must_be_played(table, admin):
    await upload(table, admin, WINTER)
    await upload(table, admin, 'numbers.starting_gap = 2\ncharacters.ada.deck = ["rime_breath"]')
    await table.ambush()
    asked = await table.run(table.ada, "play-card", card="Rime Breath", target="Bram")
    await table.ada.click(asked.response, label="Yes, do it anyway")
    assert "Frostbitten" in text_of(table.prompt)
    assert "Shiver must be played first" in await table.private(table.bram, "defend")
    await table.public(table.bram, "play-card", card="Shiver")
    bram = await table.who("Bram")
    assert bram.resources["chill"] == 3
    assert "shiver" not in bram.hand + bram.draw + bram.discards
    await table.public(table.bram, "defend")


async def test_rules_that_trigger_each_other_forever_are_stopped(table, admin):
    await upload(table, admin, ECHO)
    await table.ambush()
    step = (await table.session()).step
    assert "Echo keep triggering one another" in await table.private(table.ada, "defend")
    assert (await table.session()).step == step
    await table.public(table.ada, "pass")


async def test_a_running_encounter_keeps_its_pack(table, admin):
    await upload(table, admin, WINTER)
    await table.ambush()
    assert "Removed" in await table.private(admin, "pack remove", name="long winter")
    await table.restart()
    await table.public(table.gm, "encounter add", creature="Rime Serpent")
    assert "rime_serpent" not in (await rules_of(table)).creatures


async def test_only_a_manager_changes_packs_and_anyone_lists_them(table, admin):
    assert "Manage Server" in await upload(table, table.gm, WINTER)
    assert "core rules" in await table.private(table.ada, "pack list")
    await upload(table, admin, 'name = "**@everyone**"\nnumbers.aimed = -10')
    assert "Manage Server" in await table.private(table.gm, "pack remove", name="**@everyone**")
    assert "\\*\\*@\u200beveryone\\*\\*" in await table.private(table.ada, "pack list")
    assert await table.suggested(admin, "pack remove", "name") == ["**@everyone**"]


async def test_the_same_name_replaces_a_pack_where_it_lies(table, admin):
    await upload(table, admin, "numbers.aimed = -10", "first.toml")
    await upload(table, admin, "numbers.aimed = -5", "second.toml")
    assert "Replaced" in await upload(table, admin, "numbers = { aimed = 0, off_hand = 0 }", "First.toml")
    numbers = (await rules_of(table)).numbers
    assert (numbers.aimed, numbers.off_hand) == (-5, 0)


async def test_a_pack_that_a_later_one_needs_stays(table, admin):
    await upload(table, admin, WINTER)
    await upload(table, admin, 'creatures.wolf.deck = ["rime_breath"]', "wolves.toml")
    assert '"wolves" needs "Long Winter"' in await table.private(admin, "pack remove", name="Long Winter")
    assert '"wolves" would not work' in await upload(table, admin, 'name = "Long Winter"\nnumbers.aimed = 0')
    assert "Choose from: Long Winter, wolves" in await table.private(admin, "pack remove", name="Summer")
    assert "rime_serpent" in (await rules_of(table)).creatures


async def test_a_wrong_pack_saves_nothing(table, admin):
    assert "creatures.wolf.weapon: there is no weapon" in await upload(table, admin, 'creatures.wolf.weapon = "x"')
    with mock.patch("discord.Attachment.read") as read:
        assert "256,000 bytes" in await upload(table, admin, "#" * (MAX_BYTES + 1))
    read.assert_not_called()
    assert await layers_of(table.bot.database, table.guild.id) == []


async def test_packs_added_at_once_all_count_up_to_the_limit(table, admin):
    layers = [Layer(f"Pack {n}", "Long. " * 130, f"numbers.aimed = {n}".encode()) for n in range(10)]
    for some in (layers[:3], *([layer] for layer in layers[3:])):
        await asyncio.gather(*(add_pack(table.bot.database, table.guild.id, layer) for layer in some))
    assert "10 of 10 packs" in await table.private(table.ada, "pack list")
    assert "can have 10 packs" in await upload(table, admin, WINTER)


async def test_packs_that_the_core_rules_outgrew_are_named_and_can_be_removed(table, admin):
    for position, name in enumerate(("old", "older")):
        row = (table.guild.id, name, name, position, "", name, b"numbers.retired = 1")
        await table.bot.database.change("INSERT INTO house_rules VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
    assert '"old" no longer fits' in await table.private(table.gm, "encounter start")
    for name in ("older", "old"):
        assert "Removed" in await table.private(admin, "pack remove", name=name)
    await table.public(table.gm, "encounter start")


async def test_other_servers_and_other_databases_keep_their_own_rules(table, admin, tmp_path):
    await upload(table, admin, "numbers.aimed = -10")
    other = Database(tmp_path / "other.db")
    await other.open()
    try:
        await add_pack(other, table.guild.id, Layer("house", "", b"numbers.aimed = -5"))
        assert (await active_pack(other, table.guild.id)).numbers.aimed == -5
    finally:
        await other.close()
    assert (await rules_of(table)).numbers.aimed == -10
    assert (await active_pack(table.bot.database, table.guild.id + 1)).numbers.aimed == -20


async def stored_by_release_1(table, *packs):
    rows = [
        (table.guild.id, str(position), name, position, "", Layer(name, "", text.encode()).digest, text.encode())
        for position, (name, text) in enumerate(packs)
    ]
    await table.bot.database.write(lambda db: db.executemany("INSERT INTO house_rules VALUES (?,?,?,?,?,?,?)", rows))


async def test_a_ladder_out_of_order_is_refused_now_but_a_stored_one_works_and_can_be_put_right(table, admin):
    muddled = "conditions.distracted.at.pain = 7"
    await stored_by_release_1(table, ("Old", muddled))
    assert (await rules_of(table)).conditions["distracted"].at == {"pain": 7}
    assert "Distracted (7) must come before Suffering (6)" in await upload(table, admin, muddled, "Old.toml")
    assert "Added" in await upload(table, admin, "numbers.aimed = -10")
    assert "Added" in await upload(table, admin, "conditions.distracted.at.pain = 2", "mend.toml")


async def test_a_stored_nameless_weapon_gives_way_to_one_that_has_its_new_name(table):
    pike = 'weapons.long_pike = { name = "Pike", dp = 55, damage = 5 }'
    await stored_by_release_1(table, ("A", "weapons.pike = { dp = 50, damage = 4 }"), ("B", pike))
    weapons = (await rules_of(table)).weapons
    assert (weapons["long_pike"].name, weapons["pike"].name) == ("Pike", "Pike 2")


async def test_stored_names_that_now_fold_alike_stay_apart(table, admin):
    twins = 'creatures.a.name = "Rene"\ncreatures.b.name = "René"'
    await stored_by_release_1(table, ("Cafe", twins), ("Café", "numbers.aimed = -5"))
    assert "Added" in await upload(table, admin, "numbers.off_hand = 0")
    assert "could be Cafe, Café" in await table.private(admin, "pack remove", name="Cafè")
    assert 'Removed "Café"' in await table.private(admin, "pack remove", name="Café")
    assert {"a", "b"} <= (await rules_of(table)).creatures.keys()


async def test_the_gm_role_changes_packs_as_the_help_says(table, admin):
    role = table.guild.create_role("Storytellers")
    await table.private(admin, "gm server", role=role)
    teller = table.guild.add_member(table.env.create_user("Teller"), roles=[role])
    assert "Added" in await upload(table, teller, "numbers.aimed = -10")
    assert "GM role" in await table.private(table.ada, "help", topic="house rules")

import pytest

from rules.content.sheet import Sheet
from tests.support.sheets import save_sheets
from tests.support.table import text_of


async def test_a_member_joins_with_their_own_character_before_a_ready_made_one(table):
    own = [Sheet(name="Bram", stats={"str": 11}), Sheet(name="Adalbert"), Sheet(name="Catori")]
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, own)
    await table.public(table.gm, "encounter start")
    assert await table.suggested(table.ada, "join", "character", "ada") == ["Ada", "Adalbert"]
    assert await table.suggested(table.bram, "join", "character", "ada") == ["Ada"]
    assert "no character called" in await table.private(table.bram, "join", character="Adalbert")
    for typed in ("bram", "ADA", "cat"):
        await table.public(table.ada, "join", character=typed)
    assert [who.name for who in (await table.state()).roster] == ["Bram", "Ada", "Catori"]
    assert (await table.who("Bram")).sheet.stat("str") == 11
    assert "as option" in await table.private(table.ada, "leave")


async def test_a_player_leaves_and_can_take_nobody_else_out(table):
    await table.ambush()
    assert "no character" in await table.private(table.stranger, "leave")
    assert "no character" in await table.private(table.gm, "leave")
    await table.private(table.ada, "leave", as_="Bram")
    await table.public(table.ada, "leave")
    assert await table.waiting() == ["Bram"]
    assert "Ada" not in [who.name for who in (await table.state()).roster]


async def test_a_caster_casts_and_pays_the_strain(table):
    await table.gather()
    await table.public(table.stranger, "join", character="Edda")
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert "Firebolt" in await table.suggested(table.stranger, "cast", "spell")
    assert "Bandit 1" in await table.suggested(table.stranger, "cast", "target", spell="Firebolt")
    assert await table.suggested(table.ada, "cast", "spell", as_="Edda") == []
    assert "knows no spells" in await table.private(table.ada, "cast", spell="Firebolt", target="Bandit 1")
    assert "Choose from: Firebolt" in await table.private(table.stranger, "cast", spell="Attack", target="Bandit 1")
    told = text_of(await table.public(table.stranger, "cast", spell="fire", target="Bandit 1", say="Burn!"))
    assert "casts **Firebolt** and burns Bandit 1" in told and "Burn!" in told
    assert (await table.who("Edda")).resources["trauma"] == (await table.session()).pack.spells["firebolt"].strain


async def test_any_other_action_is_told_in_words_with_an_optional_check(table):
    await table.ambush()
    assert "Name the stat" in await table.private(table.ada, "act", text="I leap", difficulty=10)
    assert "+40" in await table.private(table.ada, "act", text="I leap", stat="agl", difficulty=41)
    assert "Choose from" in await table.private(table.ada, "act", text="I leap", stat="luck")
    agility = (await table.who("Ada")).sheet.stat("agl")
    told = text_of(await table.public(table.ada, "act", text="I *leap*", stat="Agility", difficulty=-10))
    assert "I *leap*" in told and f"against {agility - 10}" in told
    assert await table.waiting() == ["Bram"]


async def test_a_spare_weapon_is_taken_up(table):
    await table.ambush()
    assert await table.suggested(table.ada, "change-weapon", "weapon") == ["Dagger", "Fists"]
    assert "Choose from: Dagger" in await table.private(table.ada, "change-weapon", weapon="crossbow")
    await table.public(table.ada, "change-weapon", weapon="DAGGER")
    assert (await table.who("Ada")).sheet.weapon == "dagger"


@pytest.mark.parametrize(("command", "status"), [("surrender", "surrendered"), ("flee", "fled")])
async def test_a_way_out_of_the_fight(table, command, status):
    await table.ambush()
    assert "Enough!" in text_of(await table.public(table.gm, command, say="Enough!", as_="Ada"))
    assert (await table.who("Ada")).status == status
    assert await table.waiting() == ["Bram"]

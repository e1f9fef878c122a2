from bot.db.carried import patients
from bot.db.servers import Server, save_server
from rules.model.commands import GiveWound, SetResource, SetState
from rules.model.settings import TableSettings
from rules.session.session import Caller
from tests.support.table import text_of


async def edit(table, command):
    await table.bot.referee.submit(table.channel.id, Caller(table.gm.id), lambda _: command)


async def hard_fight(table, *more, carry=True):
    """Ada ends it with an injured leg, 3 L of blood and 40% pain."""
    await save_server(table.bot.database, table.guild.id, Server(settings=TableSettings(carry=carry)))
    await table.ambush()
    await edit(table, GiveWound(who=0, location="left_leg", part="thigh", severity="inhibited", grade=0))
    for command in (
        SetResource(who=0, resource="blood", value=30),
        SetResource(who=0, resource="pain", value=4),
        *more,
    ):
        await edit(table, command)
    await table.public(table.gm, "encounter end")


async def ada_in_the_next_fight(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    return await table.who("Ada")


async def test_characters_start_fresh_unless_the_server_carries_wounds(table):
    await hard_fight(table, carry=False)
    assert "carry" in await table.private(table.gm, "gm rest", days=1)
    assert (await ada_in_the_next_fight(table)).wounds == ()


async def test_wounds_follow_their_own_character_into_the_next_fight(table):
    await hard_fight(table)
    await table.restart()
    ada = await ada_in_the_next_fight(table)
    assert [wound.effect for wound in ada.wounds] == ["grazed_leg"]
    assert (ada.resources["blood"], ada.resources["pain"]) == (30, 2)
    assert "unable to rest" in await table.private(table.gm, "gm rest", days=1, character="Ada")
    await table.public(table.stranger, "join", character="Ada")
    assert (await table.who("Ada 2")).wounds == ()


async def test_an_encounter_that_never_began_halves_nothing(table):
    await hard_fight(table)
    await ada_in_the_next_fight(table)
    await table.public(table.gm, "encounter end")
    assert (await ada_in_the_next_fight(table)).resources["pain"] == 2


async def test_carried_wounds_hinder_a_check_between_fights(table):
    await hard_fight(table)
    assert "left leg injuries −5" in text_of(await table.public(table.ada, "check", stat="agl", as_="Ada"))


async def test_the_gm_calls_a_rest_and_is_told_what_healed(table):
    await hard_fight(table)
    assert "Nobody in your charge" in await table.private(table.ada, "gm rest", days=1)
    assert "1 to 365" in await table.private(table.gm, "gm rest", days=0)
    assert await table.suggested(table.gm, "gm rest", "character") == ["Ada", "Bram"]
    told = text_of(await table.public(table.gm, "gm rest", days=1, member=table.ada))
    assert "Healed: left leg (1 injury), blood 3 L → 4 L, pain 20% → 0%" in told and "Bram" not in told
    ada = await ada_in_the_next_fight(table)
    assert (ada.wounds, ada.resources["blood"], ada.resources["pain"]) == ((), 40, 0)


async def test_only_the_gms_word_brings_back_a_limb_or_a_life(table):
    severed = GiveWound(who=1, location="left_arm", part="upper_arm", severity="missing")
    await hard_fight(table, severed, SetState(who=0, state="dead"))
    told = text_of(await table.public(table.member("Owner", manage_guild=True), "gm rest", days=100))
    assert "**Ada** is dead" in told and "left arm (severed)" in told
    await table.public(table.gm, "encounter start")
    assert "died in an earlier fight" in await table.private(table.ada, "join", character="Ada")
    assert "Healed: life" in text_of(await table.public(table.gm, "gm rest", restore=True))
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.bram, "join", character="Bram")
    assert [who.wounds for who in (await table.state()).roster] == [(), ()]


async def test_undoing_an_ending_takes_back_what_it_saved(table):
    await hard_fight(table)
    await table.public(table.gm, "encounter undo")
    assert await patients(table.bot.database, table.guild.id) == []


async def test_leaving_before_the_end_sheds_no_wound(table):
    await hard_fight(table)
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "leave")
    await table.public(table.gm, "encounter end")
    assert len((await ada_in_the_next_fight(table)).wounds) == 1


async def carrying(table):
    await table.private(table.member("Owner", manage_guild=True), "gm server", carry=True)


async def test_leaving_does_not_bring_the_dead_back(table):
    await carrying(table)
    await table.ambush()
    await table.public(table.gm, "gm state", who="Bram", state="dead")
    await table.public(table.bram, "leave")
    await table.public(table.gm, "encounter end")
    await table.public(table.gm, "encounter start")
    assert "died" in await table.private(table.bram, "join", character="Bram")


async def test_death_outlasts_a_new_name_taken_in_the_middle_of_the_fight(table):
    await carrying(table)
    await table.private(table.ada, "character create", name="Zed", archetype="Ada")
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Zed")
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.private(table.ada, "character edit", character="Zed", name="Zed II")
    await table.public(table.gm, "gm state", who="Zed", state="dead")
    await table.public(table.gm, "encounter start")
    assert "died" in await table.private(table.ada, "join", character="Zed II")
    assert "died" in await table.private(table.gm, "encounter party")

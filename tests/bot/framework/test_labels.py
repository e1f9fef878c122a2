"""A Discord client may send a suggestion's label in place of its value."""

from bot.features import load_features
from bot.features.characters.sheets.fields import LISTS, items_of
from bot.features.encounter import store as saved
from bot.features.help.command_text import leaves
from bot.framework.context import Context
from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.session.campaign import Patient
from tests.support.paths import EXAMPLES
from tests.support.sheets import save_sheets
from tests.support.table import text_of

PACK = EXAMPLES / "long_winter.toml"


async def labels(table, member, command, option, typed="", /, **filled):
    return {
        each["value"]: each["name"]
        for each in await member.autocomplete(table.channel, command, option, typed, **filled)
    }


async def give(table, member, *names, text=""):
    await save_sheets(table.bot.database, table.guild.id, member.id, [Sheet(name=name, text=text) for name in names])


async def a_fight_with_something_to_suggest_everywhere(table, monkeypatch):
    """The GM's own Wren is to act, with cards, spells and a spare weapon, beside a dying friend and a foe."""
    gm, pack = table.member("Owner", manage_guild=True), core_pack()
    caster = next(sheet for sheet in pack.characters.values() if sheet.spells)
    kit = {"name": "Wren", "text": "Talks. " * 30, "deck": ["feint"] * 6, "spare_weapons": ["dagger"]}
    await save_sheets(table.bot.database, table.guild.id, gm.id, [Sheet(**caster.model_dump() | kit)])
    await saved.save(table.bot.database, table.guild.id, gm.id, Sheet(name="Rat"))
    await table.run(gm, "pack add", file=(PACK.name, PACK.read_bytes()))
    await table.public(gm, "encounter start")
    await table.public(gm, "join", character="Wren")
    await table.public(table.bram, "join", character="Bram")
    await table.public(gm, "encounter add", creature="Bandit", at="H8")
    await table.public(gm, "encounter add", creature="Cart", at="F8")
    await table.public(gm, "gm place", who="Wren", at="G8")
    await table.public(gm, "gm place", who="Bram", at="G7")
    await table.public(gm, "gm map", door="A1-A2")
    await table.public(gm, "encounter begin", ambush="Party")
    await table.public(gm, "gm wound", who="Bram", where="torso", kind="critical")

    async def patients(*_):
        return [Patient(gm.id, "Wren", table.channel.id)]

    monkeypatch.setattr("bot.features.campaign.commands.patients", patients)
    return gm


async def test_every_option_takes_a_label_as_its_value(table, monkeypatch):
    gm, received, noted = await a_fight_with_something_to_suggest_everywhere(table, monkeypatch), [], 0
    table.bot.throttle.allows = lambda *_: True

    async def handler(interaction, **arguments):
        received.append((arguments, vars(interaction.namespace)))
        await Context.of(interaction).tell("Seen.")

    required = {"who": "Bram", "member": gm, "card": "Feint", "spell": "Firebolt", "action": "Attack"}
    required |= {"target": "Bandit", "state": "dead"}
    for command in leaves(load_features()):
        name = command.qualified_name
        monkeypatch.setattr(command, "_callback", handler)
        assert all(choice.name == str(choice.value) for each in command.parameters for choice in each.choices), name
        others = {
            each.display_name: required.get(each.display_name, "x") for each in command.parameters if each.required
        }
        values, shown = {}, {}
        for option in (each.display_name for each in command.parameters if each.autocomplete):
            offered = await labels(table, gm, name, option, **{key: v for key, v in others.items() if key != option})
            assert offered, f"/{name} suggests nothing for {option}"
            values[option] = (
                others[option]
                if others.get(option) in offered
                else max(offered, key=lambda v: len(offered[v]) - len(v))
            )
            shown[option] = offered[values[option]]
        if shown != values:
            noted += sum(shown[option] != values[option] for option in values)
            await table.run(gm, name, **others | shown)
            arguments, namespace = received.pop()
            renamed = {each.display_name: each.name for each in command.parameters}
            for option, value in values.items():
                for got in (arguments[renamed[option]], namespace[option]):
                    assert (items_of(got) == [value]) if option in LISTS else (got == value), (name, option)
    assert noted > 50


async def test_a_label_counts_while_it_is_typed_in_another_option_and_when_its_note_is_stale(table):
    await table.gather()
    await table.public(table.gm, "encounter begin", ambush="Party")
    label = (await labels(table, table.gm, "gm wound", "who"))["Bandit 1"]
    assert await table.suggested(table.gm, "gm wound", "who", label) == ["Bandit 1"]
    assert await table.suggested(table.gm, "gm wound", "who", "Bandit 1 ·") == ["Bandit 1"]
    assert "head" in await table.suggested(table.gm, "gm wound", "where", who=label)
    await table.public(table.gm, "gm wound", who=label, where="torso")
    assert (await labels(table, table.gm, "gm wound", "who"))["Bandit 1"] != label
    await table.public(table.gm, "gm wound", who=label, where="left arm")
    assert len((await table.who("Bandit 1")).wounds) == 2


async def test_a_name_may_hold_the_mark_that_starts_a_note(table):
    await give(table, table.ada, "Kit", "Kit · the Bold", text="the Bold")
    offered = await labels(table, table.ada, "character show", "character")
    for name in ("Kit", "Kit · the Bold"):
        for typed in (name, offered[name]):
            assert (await table.private(table.ada, "character show", character=typed)).count("the Bold") == (
                1 + ("Bold" in name)
            )
    await table.private(table.ada, "character delete", character=offered["Kit · the Bold"])
    for again in (offered["Kit · the Bold"], "Kit · the Old"):
        assert "Deleted" not in await table.private(table.ada, "character delete", character=again)
    assert await table.suggested(table.ada, "character show", "character") == ["Kit"]


async def test_someone_who_is_not_on_offer_is_not_taken_for_another(table):
    await table.gather(count=1)
    await table.public(table.gm, "encounter add", creature="Bandit", name="Bandit · chief")
    await table.public(table.gm, "encounter remove", who="Bandit · chief")
    assert "any more" in await table.private(table.gm, "encounter remove", who="Bandit · chief · unhurt")


async def test_prose_and_new_names_keep_the_mark(table):
    await table.gather()
    assert "Rain · then hail" in text_of(await table.public(table.gm, "gm narrate", text="Rain · then hail"))
    await table.public(table.gm, "gm place", who="Bandit 1", side="Foes · second wave")
    assert (await table.who("Bandit 1")).side == "Foes · second wave"

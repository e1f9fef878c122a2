"""The GM's desk, by its buttons and forms alone."""

import discord
from discord import app_commands

from bot.features.desk.actions import ACTIONS, Action, Field
from tests.support.table import channel_text, labels, menu_of, text_of


def tracker(table):
    return next(each for each in reversed(table.channel.history()) if each.pinned)


def fields_of(opened):
    return {each["component"]["custom_id"]: each["component"] for each in opened.modal["components"]}


def filled_in(opened):
    """What a form holds as it opens."""
    held = {
        name: field.get("value") or [each["value"] for each in field.get("options", []) if each.get("default")]
        for name, field in fields_of(opened).items()
    }
    return {name: value for name, value in held.items() if value}


class Desk:
    def __init__(self, table, shown):
        self.table, self.shown = table, shown

    @classmethod
    async def open(cls, table, message=None):
        return cls(table, await table.gm.click(message or tracker(table), label="GM"))

    def _redrawn(self, result):
        assert result.response.id == self.shown.response.id
        self.shown = result
        return text_of(result)

    async def form(self, label):
        return await self.table.gm.click(self.shown.response, label=label)

    async def press(self, label):
        return self._redrawn(await self.form(label))

    async def send(self, opened, /, **values):
        fields = fields_of(opened)
        for name, value in values.items():
            if "options" in fields[name] and isinstance(value, str):
                values[name] = [value]
        return self._redrawn(await self.table.gm.submit_modal(opened, filled_in(opened) | values))

    async def fill(self, label, /, **values):
        return await self.send(await self.form(label), **values)

    async def choose(self, label, menu="Choose a combatant"):
        return self._redrawn(await self.table.choose(self.table.gm, self.shown, menu, label))


async def test_a_fight_with_a_goal_and_a_wave_is_run_with_one_typed_command(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    refused = await table.ada.click(tracker(table), label="GM")
    assert refused.ephemeral and f"<@{table.gm.id}>" in text_of(refused) and not labels(refused)

    desk = await Desk.open(table)
    assert desk.shown.ephemeral
    assert "Goblin" in await desk.fill("Add foes", creature="Goblin", at="n9", boxes=["Hide its numbers"])
    await desk.fill("Terrain", terrain="Water", squares="H1:H3")
    assert "Hold on" in await desk.fill("Goal", side="Party", when="round 9", text="Hold on")
    await desk.press("Cue")
    assert "Wolf" in await desk.fill("Wave", creature_typed="wolf", count="2", at="N1", when="round 2")
    await desk.fill("Settings", fate="2", boxes=["I run the NPCs myself", "Blows can kill and maim"])
    before = (await table.state()).settings
    await desk.fill("Deadlines", deadline="2d")
    assert (await table.state()).settings == before.model_copy(update={"deadline_hours": 48})
    assert (before.npcs, before.fate, before.order) == ("manual", 2, "blocks") and (await table.who("Goblin")).hidden
    assert "Wolf" not in channel_text(table)

    await desk.fill("Begin", ambush="Party")
    assert table.pinged(table.prompt) == {table.ada.id}
    await desk.fill("Narrate", text="The reeds stir.")
    assert channel_text(table).count("The reeds stir.") == 1
    await table.restart()
    while (await table.state()).round < 2:
        await desk.fill("Skip")
    assert await table.who("Wolf 2")

    await table.private(table.bram, "join", character="Bram")
    assert "moved on" not in await desk.press("Refresh")
    await desk.press("Joins (1)")
    assert "Bram" in await desk.press("Let in Bram") and await table.who("Bram")
    await desk.press("Pause")
    await desk.press("Resume")
    await table.public(table.ada, "say", text="Wolves!")
    assert "moved on" in await desk.press("Undo")
    await desk.press("End")
    assert (await table.state()).phase == "running"
    await desk.press("Yes, end")
    assert (await table.state()).phase == "ended"

    await table.public(table.gm, "encounter start")
    step = (await table.session()).step
    assert "earlier encounter" in text_of(await desk.form("Undo")) and (await table.session()).step == step


async def test_private_preparation_keeps_a_mistaken_form_and_sets_every_kind_of_cue(table):
    desk = await Desk.open(table, (await table.run(table.gm, "encounter start", private=True)).response)
    entered = {"creature": ["Bandit"], "count": "two", "at": "C4", "boxes": ["Hide its numbers"]}
    assert "whole number" in await desk.fill("Add foes", **entered)
    await table.restart()
    again = await desk.form("Try again…")
    assert filled_in(again) == entered
    assert "Bandit 2" in await desk.send(again, count="2")

    words = "*A horn.*\n\n" + "Far off. " * 300 + "Then near."
    await desk.press("Cue")
    await desk.fill("Narration", text=words, when="teatime")
    again = await desk.form("Try again…")
    assert filled_in(again)["text"] == words
    await desk.send(again, when="round 2")
    for kind, values in {
        "Map change": {"terrain": "Fire", "squares": "A1"},
        "Status": {"who": "Foes", "status_typed": "prone", "ticks": "2 turns"},
        "Pause": {},
    }.items():
        await desk.press("Cue")
        assert "Cue set" in await desk.fill(kind, when="Bandit 1 is down", **values)
    await desk.press("Cue")
    await desk.choose(r"^4\.", "Drop")
    await desk.press("Back")
    cues = (await table.state()).cues
    assert len(cues) == 3 and cues[0].command.text == words and cues[2].command.ticks == 4
    assert "is saved" in await desk.fill("Save", name="Ford")
    offer = await desk.form("How dangerous is it?")
    assert offer.ephemeral and offer.response.id != desk.shown.response.id
    assert not channel_text(table)
    await desk.press("Open to players")
    assert "Bandit 2" in text_of(tracker(table))


async def test_any_of_a_crowd_can_be_edited_from_their_page(table):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    for _ in range(3):
        await desk.fill("Add foes", creature="Bandit", count="20")
    await desk.choose("More")
    await desk.choose("More")
    assert "Bandit 60" in await desk.choose("Bandit 60")

    await desk.fill("Wound", where_typed="left hand", kind="flesh wound")
    assert (await table.who("Bandit 60")).wounds
    await desk.fill("Heal", wound="all")
    await desk.fill("Set", resource="Pain", value="10%")
    assert "Prone" in await desk.fill("Status", status_typed="Prone")
    await desk.fill("Place", side_typed="Rebels")
    await desk.fill("Give", item_typed="bandage", count="2")
    await desk.fill("Hand over", to=[table.bram])
    await desk.press("Hide")
    who = await table.who("Bandit 60")
    assert (who.side, who.owner, who.hidden, len(who.wounds)) == ("Rebels", table.bram.id, True, 0)
    assert who.kit.count("bandage") >= 2 and who.resources["pain"] > 0
    await desk.press("Remove")
    await desk.press("No")
    await desk.press("Remove")
    await desk.press("Yes, remove")
    assert len((await table.state()).roster) == 59 and menu_of(desk.shown, "Choose a combatant")


async def test_secrets_gifts_and_requests_are_for_the_gms_of_the_moment(table):
    await table.ambush()
    await table.public(table.gm, "gm appoint", member=table.bram)
    for _ in range(5):
        await table.private(table.ada, "roll", dice="20x d100", reason="trapdoor", secret=True)
    await table.private(table.ada, "check", stat="per", reason="tripwire", secret=True)
    cat = table.member("Cat")
    await table.private(cat, "join", character="Ada")
    desk = await Desk.open(table)
    assert "tripwire" in text_of(desk.shown) and text_of(desk.shown).count(" rolled ") == 5
    await desk.press("Joins (1)")
    assert "Refused" in await desk.press("Refuse") and "The GM said no" in channel_text(table)

    await desk.choose("Ada")
    await desk.fill("Give", item_typed="spear")
    await desk.fill("Give", item_typed="Silver key", count="3")
    await desk.fill("Give", item="Silver key", count="-1")
    await desk.fill("Place", initiative="999")
    ada = await table.who("Ada")
    assert ada.held == {"weapon:spear": 1, "keepsake:Silver key": 2} and ada.initiative == 999

    form = await desk.form("Wound")
    await table.public(table.bram, "gm appoint", member=table.gm, gm=False)
    step = (await table.session()).step
    assert "Only this encounter's GM" in await desk.send(form, where_typed="head")
    shown = await desk.press("Back")
    assert f"<@{table.bram.id}>" in shown and not labels(desk.shown) and (await table.session()).step == step
    assert "tripwire" not in shown + channel_text(table)


async def test_an_option_that_takes_a_file_becomes_an_upload(table, monkeypatch):
    async def upload(interaction: discord.Interaction, file: discord.Attachment):
        received.append(await file.read())

    received = []
    table.bot.tree.add_command(app_commands.Command(name="upload", description="Take a file", callback=upload))
    monkeypatch.setitem(ACTIONS, "upload", Action("Upload", "upload", (Field("file", "File"),)))
    await table.public(table.gm, "encounter start")
    await (await Desk.open(table)).fill("Upload", file=("map.txt", b"..#.."))
    assert received == [b"..#.."]


async def test_a_new_gm_finds_the_ready_made_encounters_the_foes_and_the_way_back_to_the_desk(table):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    creatures = [each["value"] for each in fields_of(await desk.form("Add foes"))["creature"]["options"]]
    assert "Bandit" in creatures and {"Villager", "Cart", "Idol"}.isdisjoint(creatures[:10])
    await desk.press("Ready-made encounters")
    assert "is laid out" in await desk.choose(".", "Choose an encounter")
    await desk.press("GM")
    assert "Begin" in labels(desk.shown) and "Ready-made encounters" not in labels(desk.shown)

    assert "GM" not in labels(await table.run(table.ada, "status"))
    desk = await Desk.open(table, (await table.run(table.gm, "status")).response)
    await desk.fill("Terrain", terrain="Water", squares="a1 to a2")
    assert {(0, 0), (0, 1)} <= (await table.session()).scene.ground.keys()
    await desk.press("Map")
    await desk.fill("Upload", file=("map.png", b"no picture"))
    assert "Try again…" in labels(desk.shown)

"""Three linked fights under the rules of examples/frontier.toml."""

from tests.support.paths import EXAMPLES
from tests.support.table import text_of


async def hold_up(table, foe):
    """June, with Doc beside her and a foe beside both, has the first turn."""
    gm = table.gm
    await table.public(gm, "encounter start")
    await table.public(gm, "encounter settings", npcs="manual")
    await table.public(table.ada, "join", character="June")
    await table.public(table.bram, "join", character="Doc")
    await table.public(gm, "encounter add", creature=foe, at="H5")
    for name, square in ("June", "G5"), ("Doc", "G6"):
        await table.public(gm, "gm place", who=name, at=square)
    await table.public(gm, "encounter begin", ambush="Party")


async def win(table, foe):
    return (await table.public(table.gm, "gm state", who=foe, state="surrendered")).response


async def test_loot_a_raised_skill_and_a_lost_hand_last_through_three_fights(table):
    gm, ann, bo, owner = table.gm, table.ada, table.bram, table.member("Owner", manage_guild=True)
    await table.private(owner, "pack add", file=("frontier.toml", (EXAMPLES / "frontier.toml").read_bytes()))
    await table.private(owner, "gm server", carry=True)

    await hold_up(table, "Sharpshooter")
    await table.public(gm, "gm give", who="Sharpshooter", item="dollars", count=200)
    await table.public(gm, "gm wound", who="Doc", where="left hand", kind="severed")
    panel = await ann.click(await win(table, "Sharpshooter"), label="Loot")
    for thing in "Rifle", "dollars":
        panel = await table.choose(ann, panel, "Take…", thing)
    await table.choose(ann, panel, "Hand over…", "×100 to Doc")
    await table.public(gm, "character edit", character="June", member=ann, rws=85)
    await table.public(gm, "gm rest", days=7)

    await hold_up(table, "Gang Boss")
    await table.public(gm, "gm give", who="Gang Boss", item="shotgun")
    await table.public(gm, "gm hide", who="Gang Boss")
    seen = await table.private(ann, "status", who="Gang Boss")
    assert "Revolver" in seen and "shots" not in seen and "Shotgun" not in seen
    await table.run(gm, "gm hide", who="Gang Boss", hidden=False)
    await table.public(ann, "change-weapon", weapon="Rifle")
    assert "1 of 1" in await table.private(ann, "status", who="June")
    panel = await bo.click(await win(table, "Gang Boss"), label="Loot")
    await table.choose(bo, panel, "Take…", "Dynamite")
    await table.private(ann, "character edit", character="June", weapon="rifle")

    await hold_up(table, "Outlaw")
    june, doc = await table.who("June"), await table.who("Doc")
    assert (june.sheet.weapon, june.sheet.stat("rws")) == ("rifle", 85)
    assert june.belongings == {"keepsake:dollars": 100, "weapon:revolver": 1}
    assert doc.belongings == {"keepsake:dollars": 100, "item:dynamite": 1} and "dynamite" in doc.kit
    assert "left hand: severed" in text_of(await win(table, "Outlaw"))

    await table.private(owner, "pack remove", name="Frontier")
    assert "dynamite" in (await table.private(bo, "character show", character="Doc")).lower()
    await table.public(gm, "gm give", who="Doc", item="dynamite", count=-1)

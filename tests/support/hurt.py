"""Scenes for the hurt and the downed, at the real bot's table."""

from unittest import mock

from rules.util.dice import ScriptedDice
from tests.support.paths import EXAMPLES


async def add_old_rules(table):
    pack = "rules-0.2.toml", (EXAMPLES / "rules-0.2.toml").read_bytes()
    assert "Added" in await table.private(table.member("Admin", manage_guild=True), "pack add", file=pack)


async def side_by_side(table):
    """Ada and Bram are to act, side by side and with no kit, near a foe who cannot."""
    await table.gather(count=1)
    for name, square in (("Ada", "E5"), ("Bram", "E6"), ("Bandit", "G5")):
        await table.public(table.gm, "gm place", who=name, at=square)
        kit = (await table.who(name)).kit
        for item in set(kit):
            await table.public(table.gm, "gm give", who=name, item=item, count=-kit.count(item))
    await table.public(table.gm, "gm status", who="Bandit", status="Paralysis")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def next_round(table):
    """Everyone passes until a new round has begun."""
    was = (await table.state()).round
    while (await table.state()).round == was:
        await table.public(table.gm, "pass", as_=(await table.waiting())[0])


def rolling(*faces):
    """Each step's first d100s are these."""
    return mock.patch("rules.resolver.Dice", lambda seed: ScriptedDice(seed, faces))

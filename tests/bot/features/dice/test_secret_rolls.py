"""Rolls that only the roller and the GMs see."""

from bot.features.dice.store import MAX_KEPT, MAX_LINE, secret_lines
from tests.support.table import channel_text


async def test_a_secret_roll_leaves_no_mark_but_a_line_for_the_gms(table):
    assert "only you can" in await table.private(table.ada, "roll", dice="d6", secret=True)
    await table.ambush()
    await table.public(table.gm, "gm status", who="Ada", status="Inspiration")
    before, database = await table.session(), table.bot.database
    told = await table.private(table.ada, "check", stat="per", reason="**trapdoor**", secret=True)
    assert "trapdoor" in told and "Inspiration" not in told
    assert "not yours" in await table.private(table.bram, "check", stat="per", as_="Ada", secret=True)
    (line,) = await secret_lines(database, before.id)
    assert f"below {(await table.who('Ada')).sheet.stat('per')}" in line and r"\*\*trapdoor" in line

    for _ in range(MAX_KEPT):
        await table.private(table.bram, "roll", dice="20x d100", reason="trapdoor " * 30, secret=True)
    lines = await secret_lines(database, before.id)
    assert len(lines) == MAX_KEPT and line not in lines and max(map(len, lines)) <= MAX_LINE
    assert (await table.session()).step == before.step and "trapdoor" not in channel_text(table)

    await table.bram.click((await table.run(table.bram, "data delete")).response, label="Delete for good")
    assert await secret_lines(database, before.id) == []

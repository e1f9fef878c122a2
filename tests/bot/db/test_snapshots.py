from bot.db.snapshots import RUN
from bot.features.privacy.redaction import redact
from bot.features.privacy.store import NOBODY


async def test_undo_goes_back_through_several_runs_even_after_an_erasure(table):
    await table.ambush()
    await table.public(table.ada, "defend")
    earlier = []
    for step in range(2 * RUN):
        earlier.append((await table.state()).paused)
        await table.public(table.gm, "encounter resume" if step % 2 else "encounter pause")
    await redact(table.bot.database, (await table.session()).id, table.ada.id)

    for paused in reversed(earlier):
        await table.public(table.gm, "encounter undo")
        assert (await table.state()).paused == paused
    await table.public(table.gm, "encounter undo")
    assert sorted(await table.waiting()) == ["Ada", "Bram"]
    assert (await table.who("Ada")).owner == NOBODY

"""What the first and last posts of a fight say agrees with what happens."""

import re

from rules.tools.simulation import Tally, count
from tests.support.table import channel_text, text_of


async def test_the_turn_order_keeps_a_wave_secret_and_a_simulation_counts_rounds_as_the_ending_does(table):
    await table.gather(count=1)
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.run(table.gm, "encounter add", creature="Wolf", when="round 1")
    await table.run(table.gm, "gm goal", side="Party", when="survive 2 rounds")
    start = await table.state()
    order, rest = re.search(
        r"(?s)Turn order:(.*?)\n(.*)", text_of(await table.public(table.gm, "encounter begin"))
    ).groups()
    assert "Bandit" in order and "Wolf" not in order and "**Wolf** joins" in rest

    while waiting := await table.waiting():
        await table.public(table.gm, "pass", as_=waiting[0])
    session, tally = await table.session(), Tally()
    count(session.pack, tally, start, session.encounter, [])
    assert "It lasted 2 rounds." in channel_text(table) and tally.rounds == {2: 1}

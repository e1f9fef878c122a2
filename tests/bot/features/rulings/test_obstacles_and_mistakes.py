"""The ruling panel says what stands in the way, and outlives a mistake."""

import pytest

from bot.framework.context import Context
from tests.bot.features.rulings.test_rulings import plead, press
from tests.support.table import channel_text, labels, text_of


async def moved(table, held):
    return await table.choose(table.gm, await press(table, held, "Rule", "Moved"), "Contest", "No check")


async def test_the_panel_and_the_result_name_what_stops_a_push(table):
    await plead(table)
    await table.public(table.gm, "gm map", terrain="pit", squares="A1")
    await table.public(table.gm, "gm place", who="Bandit 1", at="B1")
    for square, promise, result in (
        ("B2", "stays put, as the edge of the map is in the way", "is cornered"),
        ("C1", "driven at a pit, and falls out of the fight unless they pass AGL", "at the edge of the pit"),
    ):
        panel = await moved(table, await table.public(table.gm, "gm place", who="Ada", at=square))
        assert promise in text_of(panel)
        await press(table, panel, "So be it")
        assert result in channel_text(table)
        await table.public(table.gm, "encounter undo")


async def test_a_mistake_leaves_the_panel_and_the_words_for_a_second_try(table):
    panel = await table.choose(table.gm, await moved(table, await plead(table)), "How far", "To a square")
    box = await press(table, panel, "So be it…")
    refused = await table.gm.submit_modal(box, {"square": "Z99", "text": "He *reels*."})
    assert refused.response.ephemeral and refused.response.id != panel.response.id
    assert "So be it…" in labels(panel) and "No check" in text_of(panel)
    box = await press(table, refused, "Try again…")
    assert "He *reels*." in str(box.modal)
    await table.gm.submit_modal(box, {"square": "A1", "text": "He *reels*."})
    assert (await table.who("Bandit 1")).at == (0, 0)


@pytest.mark.parametrize("slow", [False, True])
async def test_a_refused_press_leaves_any_private_panel(table, monkeypatch, slow):
    panel = await press(table, await plead(table), "Rule", "Status")
    before = text_of(panel), labels(panel)
    if slow:
        submit = Context.submit

        async def deferring(ctx, *arguments, **options):
            ctx._defer()
            await submit(ctx, *arguments, **options)

        monkeypatch.setattr(Context, "submit", deferring)
    refused = await press(table, panel, "Roll it")
    assert (text_of(panel), labels(panel)) == before
    answer = refused.followups[0] if slow else refused.response
    assert answer.ephemeral and "Choose the status first" in text_of(answer)

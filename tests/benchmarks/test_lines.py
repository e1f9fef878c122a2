"""The count of the lines that a fight leaves in the channel."""

from types import SimpleNamespace

import discord
import pytest

from benchmarks import lines
from benchmarks.phone import own_lines


def test_a_message_is_counted_as_a_phone_shows_it():
    words = discord.Embed(description="She goes in low.").set_author(name="Ada")
    result = discord.Embed(title="Round 2", description=f"**{'x' * 40}** y\n\n-# {'x' * 40} \\*y_z").set_footer(
        text="*"
    )
    message = SimpleNamespace(content="<@123456789012345678>, your turn. Due <t:1:R>.", embeds=[words, result])
    assert own_lines(message, {123456789012345678: "Bram"}) == [
        "@Bram, your turn. Due in 24 hours.",
        "Round 2",
        f"{'x' * 40} y",
        "",
        "x" * 40,
        "*y_z",
        "*",
    ]


async def test_a_whole_fight_is_counted_with_one_tracker_and_without_the_notice_of_its_pin():
    (fight,) = await lines.play(1, 1, None, edits_fail=True)
    commands_to_set_up = 5  # four joins and begin; the start was all prompt, and is deleted
    assert len(fight.messages) == commands_to_set_up + 1 + fight.actions
    assert fight.turns > 0


@pytest.mark.parametrize(("left", "status"), [(75, 0), (76, 1)])
def test_it_fails_above_seven_and_a_half_lines_an_action(monkeypatch, left, status):
    async def play(fights, seed, detail, edits_fail):
        return [lines.Remains([["a line"] * (200 if edits_fail else left)], actions=10, turns=20)]

    monkeypatch.setattr(lines, "play", play)
    assert lines.main([]) == status

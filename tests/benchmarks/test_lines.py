"""The count of the lines that a fight leaves in the channel."""

from types import SimpleNamespace

import discord
import pytest

from benchmarks import lines
from benchmarks.phone import own_lines
from benchmarks.phrases import commonest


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
    assert len(fight.sentences) > fight.actions / 2 and not any("Bandit" in each for each in fight.sentences)


def test_a_phrase_is_two_words_that_are_not_both_little_and_counts_once_in_a_sentence():
    told = ["Closing in, _ cuts _ in the _", "Closing in, closing in", "_ is in the _", "_ hits _ in the _"]
    assert commonest(told) == ("closing in", 0.5)


@pytest.mark.parametrize(("others", "status"), [(19, 0), (18, 1)])
def test_it_fails_if_a_phrase_is_in_more_than_one_sentence_in_twenty(monkeypatch, others, status):
    async def play(fights, seed, detail, edits_fail):
        return [lines.Remains([["a line"]], actions=1, turns=1, sentences=["_ lets fly", *["_ passes"] * others])]

    monkeypatch.setattr(lines, "play", play)
    assert lines.main([]) == status


@pytest.mark.parametrize(("left", "status"), [(90, 0), (91, 1)])
def test_it_fails_above_nine_lines_an_action(monkeypatch, left, status):
    async def play(fights, seed, detail, edits_fail):
        return [lines.Remains([["a line"] * (200 if edits_fail else left)], actions=10, turns=20, sentences=[])]

    monkeypatch.setattr(lines, "play", play)
    assert lines.main([]) == status

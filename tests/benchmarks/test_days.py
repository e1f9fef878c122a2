"""The model behind the figures in docs/pace.md."""

import statistics
from random import Random

import pytest

from benchmarks import days
from benchmarks.people import DAY, Habits


def test_a_wait_lasts_half_a_day_and_three_in_a_hundred_last_four_more():
    habits, waits = Habits(Random(1)), []
    for _ in range(40_000):
        habits.leave(0)
        habits.note(0, awaited=True)
        habits.note(0, awaited=True)  # the same wait, so no second chance of an absence
        waits.append(habits.next_look / DAY)
    assert statistics.fmean(waits) == pytest.approx(0.5 + 0.03 * 4, abs=0.015)
    assert sum(wait >= 4 for wait in waits) / len(waits) == pytest.approx(0.03, abs=0.003)


async def test_the_baseline_is_all_played_by_hand():
    (fight,) = await days.play(days.BASELINE, 1, seed=1)
    assert fight.days > 0 and set(fight.turns) == {"person"}


async def test_a_seed_gives_the_same_fights_with_some_turns_queued():
    first, again = [await days.play(days.DEFAULTS, 1, seed=2) for _ in range(2)]
    assert first == again and first[0].turns["orders"] and first[0].turns["person"]


@pytest.mark.parametrize(("quickened", "status"), [(5, 0), (5.1, 1)])
def test_it_fails_above_a_quarter(monkeypatch, quickened, status):
    async def play(style, fights, seed):
        return [days.Result(20 if style is days.BASELINE else quickened, 6, days.Counter(person=1))] * fights

    monkeypatch.setattr(days, "play", play)
    assert days.main(["--quick"]) == status

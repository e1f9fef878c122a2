from dataclasses import replace

import pytest

from rules.model.commands import Pause, Resume
from rules.model.settings import TableSettings
from rules.session.clock import HOUR, Clock, wind
from tests.support.scenes import duel


@pytest.mark.parametrize(
    ("deadline_hours", "left", "given"), [(24, 60, HOUR), (1, 60, HOUR / 2), (24, 5 * HOUR, 5 * HOUR)]
)
def test_a_resume_gives_back_the_time_that_was_left_but_never_too_little(deadline_hours, left, given):
    running = replace(duel().encounter, settings=TableSettings(deadline_hours=deadline_hours))
    paused = replace(running, paused="gm")
    stopped = wind(Clock(due=1000 + left), running, paused, Pause(), 1000)
    assert wind(stopped, paused, running, Resume(), 90_000).due == 90_000 + given

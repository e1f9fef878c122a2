"""The bot without its waits for Discord's rate limit and for a fair share, for trials and tests on simcord.

How long those waits are depends on real time, and simcord moves its own clock by them. So even a wait of a microsecond
makes two runs with one seed differ.
"""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from unittest import mock

from bot.app import Fleshwound, create_bot
from bot.delivery.errands import Pace


def quick_bot(database: Path, pictures: bool = False) -> Fleshwound:
    bot = create_bot(database, pictures=pictures)
    bot.sender.pace = Pace(math.inf)
    return bot


def without_rests() -> AbstractContextManager[object]:
    return mock.patch("bot.basics.lanes.REST_PUT_OFF", math.inf)

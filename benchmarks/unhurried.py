"""The bot without its wait for Discord's rate limit, for trials and tests on simcord.

How long those waits are depends on real time, and simcord moves its own clock by them. So even a wait of a microsecond
makes two runs with one seed differ.
"""

import math
from pathlib import Path

from bot.app import Fleshwound, create_bot
from bot.delivery.rate_limits import Pace


def quick_bot(database: Path, pictures: bool = False) -> Fleshwound:
    bot = create_bot(database, pictures=pictures)
    bot.sender.pace = Pace(math.inf)
    return bot

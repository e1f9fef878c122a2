"""Spaces out logins, however often the bot is restarted. Discord resets a token that connects 1,000 times in a day."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

log = logging.getLogger(__name__)

SECONDS_REMEMBERED = 3600
# The least seconds since the last login, by how many are remembered. The last allows 288 a day, and each shard counts.
GAPS = (0, 30, 60, 60, 120, 120, 300)
_TIMES = TypeAdapter(list[float])


async def wait_to_log_in(database: Path) -> None:
    """Wait until the bot may connect, and note the login in a file beside the database."""
    file, now = Path(f"{database}.logins"), time.time()
    recent = []
    with suppress(OSError, ValidationError):
        noted = _TIMES.validate_json(await asyncio.to_thread(file.read_bytes))
        # A time may be in the future, if the clock has been set back.
        recent = [min(at, now) for at in noted if at > now - SECONDS_REMEMBERED]
    seconds = max(recent, default=0) + GAPS[min(len(recent), len(GAPS) - 1)] - now
    if seconds > 0:
        log.warning("The bot connected a moment ago. It waits %.0f s, so that Discord keeps its token.", seconds)
        await asyncio.sleep(seconds)
    try:
        await asyncio.to_thread(file.write_bytes, _TIMES.dump_json([*recent, time.time()]))
    except OSError as error:
        log.warning("Cannot write %s (%s), so the bot waits %d s before it connects.", file, error.strerror, GAPS[-1])
        await asyncio.sleep(GAPS[-1])

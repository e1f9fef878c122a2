"""What the two long-running modes, Discord and the local table, need from the process."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Coroutine

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def start_logging(level: str) -> None:
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # discord.py warns of its missing voice libraries at every start, and this bot has no use for them.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())


def run_until_stopped(work: Coroutine[object, object, None]) -> None:
    """Run `work`. A stop signal cancels it, so that it cleans up; a second one ends the process at once."""
    with asyncio.Runner() as runner, contextlib.ExitStack() as handlers:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def stop(*_: object) -> None:
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            loop.call_soon_threadsafe(task.cancel)

        # Windows has no loop.add_signal_handler.
        for number in STOP_SIGNALS:
            handlers.callback(signal.signal, number, signal.signal(number, stop))
        with contextlib.suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

"""The trials with many live fights. Each runs in a new process, which holds little besides the bot."""

import asyncio
import os
from bisect import bisect_left
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from itertools import cycle, takewhile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, process_time

from benchmarks.memory import MOST_BYTES, family_pss
from benchmarks.speed.figures import Figure, count, ms, percentile
from benchmarks.speed.rig import Reply, Rig, Typed, running
from benchmarks.speed.standin import FIGHTS_IN_A_SERVER
from bot.delivery.retries import now
from rules.session.clock import Clock
from rules.session.record import CLOCK

ROUND_TRIP = 0.05  # seconds, for each of Discord's answers
AT_ONCE = 64
COMMANDS_AMID_DEADLINES = 5  # a second
RATE_LIMIT = 50


@dataclass(frozen=True)
class Scale:
    live: int
    bystanders: int  # further fights, in which people play on while the deadlines are served
    seconds: float  # of each steady load
    idle_seconds: float


FULL, QUICK = Scale(10_000, 2_000, 15, 5), Scale(120, 40, 1, 0.5)


@dataclass(frozen=True)
class Plan:
    trial: str
    database: Path
    scale: Scale
    script: list[Typed]  # one attack in each fight, shuffled
    started_at: float

    def bot(self, *, pictures: bool, delay: float = ROUND_TRIP) -> AbstractAsyncContextManager[Rig]:
        return running(self.database, pictures=pictures, delay=delay, servers=len(self.script) // FIGHTS_IN_A_SERVER)


def _memory(when: str) -> Figure:
    used = family_pss(os.getpid())
    name, bound = f"Memory with the workers (PSS), after {when}", f"under {MOST_BYTES / 1e6:.0f} MB"
    return Figure(name, f"{used / 1e6:.0f} MB", bound, used < MOST_BYTES, timed=False)


async def _arriving(rig: Rig, script: Iterable[Typed], per_second: float) -> list[Reply]:
    """Open loop: commands come at random moments fixed beforehand, whether or not earlier ones have been answered."""
    chance, due, asked = Random(1), perf_counter(), []
    for typed in script:
        due += chance.expovariate(per_second)
        await asyncio.sleep(due - perf_counter())
        asked.append(asyncio.create_task(rig.ask(typed, due=due)))
    return await asyncio.gather(*asked)


def _busy(name: str, since: float, seconds: float) -> Figure:
    return Figure(f"CPU time: {name}", f"{(process_time() - since) / seconds:.0%} of one core")


def _latency(name: str, replies: Sequence[Reply], limit_ms: int) -> Figure:
    times, unserved = [reply.seconds for reply in replies], sum(not reply.served for reply in replies)
    slow = percentile(times, 99)
    value = f"{ms(slow)} (median {ms(median(times))}, slowest {ms(max(times))} of {len(times):,})"
    if unserved:
        value += f"; {unserved} refused or deferred"
    return Figure(name, value, f"under {limit_ms:,} ms", 1000 * slow < limit_ms and not unserved)


async def start(plan: Plan) -> list[Figure]:
    async with plan.bot(pictures=True, delay=0) as rig:
        took = rig.set_up_at - plan.started_at
        await asyncio.sleep(1)  # the scheduler looks once at what is owed and what is due
        rig.session.calls.clear()
        async with rig.statements() as statements:
            began = process_time()
            await asyncio.sleep(plan.scale.idle_seconds)
            spent = process_time() - began
        work, idle = len(statements) + len(rig.session.calls), f"Idle for {plan.scale.idle_seconds} s"
        return [
            Figure("Process start to the end of `setup_hook`", f"{took:.2f} s", "at most 3 s", took <= 3),
            count(f"{idle}: SQL statements and Discord calls", work, "0", work == 0),
            Figure(f"{idle}: CPU time", ms(spent)),
        ]


async def throughput(plan: Plan) -> list[Figure]:
    async with plan.bot(pictures=False) as rig:
        script = iter(plan.script[: len(plan.script) // 2])

        async def keep_asking() -> list[Reply]:
            return [await rig.ask(typed) for typed in script]

        began, cpu = perf_counter(), process_time()
        replies = [reply for each in await asyncio.gather(*(keep_asking() for _ in range(AT_ONCE))) for reply in each]
        await asyncio.gather(*rig.bot.handler_tasks)
        rate = sum(reply.served for reply in replies) / (perf_counter() - began)
        value = f"{rate:.0f} ({ms((process_time() - cpu) / len(replies))} of CPU each, over {len(replies):,})"
        return [Figure("Actions a second, without pictures", value)]


async def load(plan: Plan) -> list[Figure]:
    async with plan.bot(pictures=False) as rig:
        cpu, name = process_time(), "50 actions a second, without pictures"
        replies = await _arriving(rig, plan.script[: int(50 * plan.scale.seconds)], 50)
        return [_latency(f"99th percentile at {name}", replies, 250), _busy(name, cpu, plan.scale.seconds)]


async def pictures(plan: Plan) -> list[Figure]:
    async with plan.bot(pictures=True) as rig:
        cpu, name = process_time(), "20 actions a second, with pictures"
        replies = await _arriving(rig, plan.script[: int(20 * plan.scale.seconds)], 20)
        await rig.settle()
        drawn = sum(call.pictures for call in rig.session.calls)
        return [
            _latency(f"99th percentile at {name} ({drawn:,} drawn)", replies, 250),
            _busy(name, cpu, plan.scale.seconds),
            _memory(name),
        ]


async def autocomplete(plan: Plan) -> list[Figure]:
    """While others attack, with pictures, in other fights."""
    attacks = int(5 * plan.scale.seconds)
    kinds = cycle([("attack", "target"), ("attack", "aim"), ("move", "to"), ("attack", "as")])
    typing = [
        replace(typed, command=command, options={"as": typed.options["as"], option: ""}, focused=option)
        for typed, (command, option) in zip(plan.script[attacks : 11 * attacks], kinds, strict=False)
    ]
    async with plan.bot(pictures=True) as rig:
        _, replies = await asyncio.gather(_arriving(rig, plan.script[:attacks], 5), _arriving(rig, typing, 50))
        offered = [reply for reply in replies if reply.served]  # a few have nowhere to go, or may not aim
        return [_latency("Autocomplete: 99th percentile at 50 a second, amid 5 actions a second", offered, 50)]


async def deadlines(plan: Plan) -> list[Figure]:
    bystanders, overdue = plan.script[plan.scale.live :], {typed.channel for typed in plan.script[: plan.scale.live]}
    async with plan.bot(pictures=True) as rig:
        bot, calls, moment = rig.bot, rig.session.calls, now() + 0.5 + len(overdue) / 2500
        rows = [(moment, CLOCK.dump_json(Clock(due=moment)).decode(), channel) for channel in overdue]
        change = "UPDATE encounters SET wake_at = ?, clock = ? WHERE channel = ?"
        await bot.database.write(lambda connection: connection.executemany(change, rows).close())
        bot.scheduler.wake(moment)
        calls.clear()
        await asyncio.sleep(moment - now())
        began = perf_counter()

        async def all_posted() -> None:
            query = (
                "SELECT 1 FROM encounters WHERE wake_at <= ? "
                "UNION ALL SELECT 1 FROM outbox WHERE request IS NULL LIMIT 1"
            )
            async with asyncio.timeout(60 + len(overdue) / 10):
                while await bot.database.rows(query, moment):  # noqa: ASYNC110
                    await asyncio.sleep(0.5)

        serving = asyncio.create_task(all_posted())
        replies = await _arriving(rig, takewhile(lambda _: not serving.done(), bystanders), COMMANDS_AMID_DEADLINES)
        await serving
        limited = [call.at for call in calls if not call.is_reply]
        busiest = max(bisect_left(limited, at + 1) - place for place, at in enumerate(limited))
        posts = [call for call in calls if call.method == "POST" and not call.is_reply]
        told = len({int(call.path.split("/")[1]) for call in posts} & overdue)
        [(expired,)] = await bot.database.rows("SELECT count(*) FROM steps WHERE user IS NULL AND at >= ?", moment)
        name, once = f"{len(overdue):,} deadlines at once", told == len(posts) == expired == len(overdue)
        return [
            count(f"{name}: played and posted", told, "each once", once),
            Figure(f"{name}: until the last is posted", f"{posts[-1].at - began:.0f} s"),
            count(f"{name}: most requests in any one second", busiest, f"at most {RATE_LIMIT}", busiest <= RATE_LIMIT),
            _latency(f"{name}: 99th percentile of commands meanwhile", replies, 250),
            _memory(name),
        ]


TRIALS: dict[str, Callable[[Plan], Coroutine[None, None, list[Figure]]]] = {
    trial.__name__: trial for trial in (start, throughput, load, pictures, autocomplete, deadlines)
}

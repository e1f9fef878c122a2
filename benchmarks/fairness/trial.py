"""One case, in a process of its own: a server does its worst while other servers play."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time
from typing import Any
from unittest.mock import patch

from benchmarks.fairness.cases import Case, cases, requests
from benchmarks.speed import fights
from benchmarks.speed.figures import ms, percentile
from benchmarks.speed.rig import Rig, Typed, running
from benchmarks.speed.standin import FIGHTS_IN_A_SERVER, channel_of, server_of, snowflakes
from benchmarks.worst_cases import LONGEST_HOLD, SLOWEST_FOR_OTHERS, Figures, lateness
from bot import workers
from rules.combat.fight import STEP_WORK, TURN_WORK
from rules.model.commands import PLAYERS, Add, Start
from rules.session.session import Caller
from rules.util import work

ACTIONS = 100  # by other servers
OTHERS_A_SECOND = 10
BURST = 12  # requests in the same instant


@dataclass
class Result:
    callback: float = 0  # the most CPU time that one callback of the event loop took
    during: str = ""
    lag: float = 0  # the latest that a timer ran, which also counts a thread that kept the interpreter
    others: list[float] = field(default_factory=list)
    slowest: float = 0  # of the worst server's own requests, to its last message
    units_on_the_loop: int = 0  # the most in one job that ended there
    units: int = 0
    heaviest: str = ""
    doing: str = ""


def _with_its_work(job: Callable[..., Any], *arguments: Any) -> tuple[Any, int]:
    with work.metered() as meter:
        return job(*arguments), meter.spent


@contextmanager
def _watching(result: Result) -> Iterator[None]:
    run, metered, in_a_worker = asyncio.Handle._run, work.metered, workers.run

    def timed(handle: asyncio.Handle) -> None:
        began = thread_time()
        run(handle)
        if (took := thread_time() - began) > result.callback:
            result.callback, result.during = took, result.doing

    @contextmanager
    def counted(meter: work.Meter | None = None) -> Iterator[work.Meter]:
        with metered(meter) as used:
            yield used  # a job that is interrupted is counted in its worker
            note(used.spent)
            result.units_on_the_loop = max(result.units_on_the_loop, used.spent)

    async def counted_in_a_worker(key: Hashable, job: Callable[..., Any], *arguments: Any, **options: bool) -> Any:
        answer, units = await in_a_worker(key, _with_its_work, job, *arguments, **options)
        note(units)
        return answer

    def note(units: int) -> None:
        if units > result.units:
            result.units, result.heaviest = units, result.doing

    with (
        patch.object(asyncio.Handle, "_run", timed),
        patch.object(work, "metered", counted),
        patch.object(workers, "run", counted_in_a_worker),
    ):
        yield


async def _play_elsewhere(rig: Rig, script: list[Typed], result: Result) -> None:
    async def ask(typed: Typed, due: float) -> None:
        result.others.append((await rig.ask(typed, due=due)).seconds)

    began = perf_counter()
    async with asyncio.TaskGroup() as asking:
        for number, typed in enumerate(script):
            await asyncio.sleep((due := began + number / OTHERS_A_SECOND) - perf_counter())
            asking.create_task(ask(typed, due))


async def _do_the_worst(rig: Rig, result: Result, until: asyncio.Future[Any]) -> None:
    """At least once through all its requests."""

    async def ask(command: str, options: dict[str, str], focused: str | None) -> None:
        result.doing, began = " ".join(filter(None, (":".join(command.split(":")[:2]), focused))), perf_counter()
        await rig.ask(Typed(channel_of(0), fights.gm_of(0), command, options, focused))
        async with rig.bot.referee.lock(channel_of(0)), workers.queue(server_of(channel_of(0))):  # it may have deferred
            result.slowest = max(result.slowest, perf_counter() - began)

    await ask("encounter begin", {}, None)
    if (first := await fights.current(rig, 0)).encounter.turns:
        actor = {"as": first.encounter.combatants[first.encounter.turns[0].who].name}
        result.doing, hand = "a burst of hand", Typed(channel_of(0), fights.gm_of(0), "hand", actor, None)
        await asyncio.gather(*(rig.ask(hand) for _ in range(BURST)))
    while True:
        for request in requests(session := await fights.current(rig, 0)):
            await ask(*request)
        if until.done() and not session.encounter.paused:
            return
        if session.encounter.phase == "ended":
            await ask("encounter undo", {}, None)


async def _trial(case: Case, folder: Path, actions: int) -> Result:
    result, pack, gm, channel = Result(), case.pack, fights.gm_of(0), channel_of(0)
    async with running(folder / "fairness.db", pictures=True, paced=False) as rig:
        rig.bot.throttle.allows = lambda *_: True  # type: ignore[method-assign]  # as if it had many members
        script = []
        for fight in range(FIGHTS_IN_A_SERVER, FIGHTS_IN_A_SERVER + actions):
            if fights.is_live(session := await fights.begin(rig, fight)):
                script.append(fights.as_typed(session, fights.next_move(session)))
        start = Start(title="Worst", gm=gm, seed=1, preset=case.preset)
        await rig.bot.referee.start(server_of(channel), channel, Caller(gm), pack, start, next(snowflakes))
        sheet = case.preset.groups[0].creature
        assert not isinstance(sheet, str)
        await fights.submit(
            rig, 0, Add(sheet=sheet.model_copy(update={"name": "Hero"}), side=PLAYERS, npc=False, owner=gm)
        )
        with _watching(result):
            async with lateness() as late:
                await _do_the_worst(rig, result, asyncio.create_task(_play_elsewhere(rig, script, result)))
                await rig.settle()
        result.lag = late.seconds
    return result


def run(name: str, quick: bool) -> Figures:
    """A quick run goes once through the requests, while no other server plays."""
    logging.basicConfig(level=logging.WARNING)
    with TemporaryDirectory() as folder:
        result = asyncio.run(_trial(cases()[name], Path(folder), 0 if quick else ACTIONS))
    units, on_the_loop = result.units, result.units_on_the_loop
    counted = [
        ("Most work in a job", f"{units:,} ({result.heaviest})", 0 < units <= 1.1 * (STEP_WORK + TURN_WORK)),
        ("Most work on the loop", f"{on_the_loop:,}", on_the_loop <= 2 * workers.UNITS_ON_THE_LOOP),
    ]
    if quick:
        return counted
    slow = percentile(result.others, 99)
    return [
        *counted,
        ("Longest callback", f"{ms(result.callback)} ({result.during})", result.callback < LONGEST_HOLD),
        ("Worst delay", ms(result.lag), result.lag < LONGEST_HOLD),
        ("Others' 99th percentile", ms(slow), slow < SLOWEST_FOR_OTHERS),
        ("Its own slowest", f"{result.slowest:.1f} s", True),
    ]

"""What a long fight, a large fight and a finished fight cost."""

from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.speed import fights
from benchmarks.speed.figures import Figure, ms
from benchmarks.speed.rig import Rig, running
from benchmarks.trials import PARTY
from rules.content.preset import Group, Preset
from rules.model.commands import ATTACK, DEFEND, PLAYERS, Play, Undo
from rules.model.settings import TableSettings

LATE_ROUND = 100
THE_SAME = 1.2  # as much as medians of the same work differ from run to run
FEW, MANY = 6, 60
MAX_KB = 200


def _brawl(npcs: int, players: int) -> Preset:
    """Two even sides of bandits, drawn up within a move of each other."""
    half = (npcs + players) // 2
    groups = [Group(creature="bandit", count=half, at="N10")]
    if half > players:
        groups.append(Group(creature="bandit", name="Ally", count=half - players, side=PLAYERS, at="K10"))
    return Preset(name="Brawl", width=26, height=20, groups=groups)


async def _attack(rig: Rig, fight: int) -> float | None:
    """The time of the attack that is next in this fight, if an attack is next."""
    session = await fights.current(rig, fight)
    if not fights.is_live(session) or (play := fights.next_move(session)).card != ATTACK:
        return None
    return (await rig.play(fights.as_typed(session, play))).seconds


def _ratio(name: str, larger: list[float], smaller: list[float], limit: float) -> Figure:
    more, less = median(larger), median(smaller)
    return Figure(
        name, f"{more / less:.2f} × ({ms(more)} against {ms(less)})", f"at most {limit} ×", more <= limit * less
    )


async def rounds(folder: Path, quick: bool) -> list[Figure]:
    """The two fights have a file each, so that the long log weighs on the long fight alone."""
    preset, last_round, early, late = _brawl(4, 4), 5 if quick else LATE_ROUND, [], []
    async with running(folder / "long.db", paced=False) as long, running(folder / "new.db", paced=False) as new:
        session = await fights.begin(long, 0, fights.BY_HAND, preset)
        while session.encounter.round < last_round:
            session = await fights.submit(long, 0, Play(actor=session.encounter.turns[0].who, card=DEFEND))
        for sample in range(5 if quick else 100):
            await fights.begin(new, sample, fights.BY_HAND, preset, seed=0)
            for rig, fight in ((long, 0), (new, sample)):  # an undo brings fresh dice: the same for both
                await _attack(rig, fight)
                await fights.submit(rig, fight, Undo(seed=sample))
            early.append(await _attack(new, sample))
            late.append(await _attack(long, 0))
            await fights.submit(long, 0, Undo(seed=sample))
    name = f"An attack in round {last_round}, against round 1"
    return [_ratio(name, [each for each in late if each], [each for each in early if each], THE_SAME)]


async def _sizes(rig: Rig, name: str, settings: TableSettings, samples: int, first: int, most: int) -> Figure:
    times: dict[int, list[float]] = {FEW: [], MANY: []}
    numbers = count(first)
    while min(map(len, times.values())) < samples:
        for size, taken in times.items():
            await fights.begin(rig, fight := next(numbers), settings, _brawl(size - 1, 1), PARTY[:1])
            if seconds := await _attack(rig, fight):
                taken.append(seconds)
    return _ratio(f"{MANY} combatants against {FEW}: {name}", times[MANY], times[FEW], most)


async def combatants(folder: Path, quick: bool) -> list[Figure]:
    samples = 2 if quick else 40
    async with running(folder / "large.db", paced=False) as rig:
        return [
            await _sizes(rig, "an attack alone", fights.BY_HAND, samples, 0, 3),
            await _sizes(rig, "an attack, then a turn for every other combatant", fights.DEFAULTS, samples, 10_000, 25),
        ]


async def _bytes_used(rig: Rig) -> int:
    query = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    [(used,)] = await rig.bot.database.rows(query)
    return int(used)


async def disk(folder: Path, quick: bool) -> list[Figure]:
    figures, numbers = [], count()
    async with running(folder / "finished.db", paced=False) as rig:
        await fights.begin(rig, next(numbers))  # stores the pack, which all fights share
        for name, settings in (("NPCs on their own", fights.DEFAULTS), ("NPCs run by hand", fights.BY_HAND)):
            sizes = []
            for _ in range(3 if quick else 20):
                before, fight = await _bytes_used(rig), next(numbers)
                session = await fights.begin(rig, fight, settings)
                while fights.is_live(session):
                    session = await fights.submit(rig, fight, fights.next_move(session))
                if session.encounter.phase == "ended":
                    sizes.append(((await _bytes_used(rig) - before) / 1000, session.step))
            (largest, steps), middle = max(sizes), median(size for size, _ in sizes)
            value = f"median {middle:.0f} KB; largest of {len(sizes)}, {largest:.0f} KB in {steps} steps"
            figures.append(
                Figure(f"A finished fight on disk: {name}", value, f"under {MAX_KB} KB", largest < MAX_KB, False)
            )
    return figures

"""Follows every way in which a run of blows can fall. It sees only plain numbers, so its results can be cached."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rules.combat import wound_rule
from rules.combat.wound_rule import Mark, Roll, Site, Verdict
from rules.util import work
from rules.util.terms import Severity

CASES_FOLLOWED = 2400  # shared among the damage rolls of one play, which is what bounds the work
FEWEST_CASES = 8
CLOSELY_FOLLOWED = 6  # damage rolls in one play; with more, pooling can cost over two points
NEGLIGIBLE = 1e-6
SEVERED = Mark(flesh_wounds=0, injuries=0, critical=True, severed=True)  # how it came to that no longer matters
STUMP = SEVERED._replace(severed=False)


class Odds(NamedTuple):
    """The chances of at least one hit, of a wound worse than a flesh wound, and of the target going down."""

    hit: float
    injure: float
    drop: float

    def times(self, chance: float) -> "Odds":
        return Odds(self.hit * chance, self.injure * chance, self.drop * chance)


class Toll(NamedTuple):
    chance: float
    pain: int
    trauma: int


class Harm(NamedTuple):
    """What a wound of one severity and grade costs, over the parts that it can fall on."""

    hindrance: int  # to later endurance checks
    tolls: tuple[Toll, ...]


Harms = dict[tuple[Severity, int | None], Harm]  # by severity and grade


@dataclass(frozen=True, slots=True)
class Place:
    """What damage rolls of one strength can do to one location."""

    site: Site
    rolls: tuple[tuple[Roll, int], ...]  # each with its faces of the d100
    harms: Harms = field(hash=False)
    stump: "Place | None" = None  # takes later hits once the part that is aimed at is severed; or else the core does


class Volley(NamedTuple):
    """One to-hit roll and its damage rolls. The tuples go by location; a place is None if it cannot be struck."""

    shares: tuple[float, ...]
    hits: tuple[float, ...]
    places: tuple[Place | None, ...]
    speed: int


class Victim(NamedTuple):
    """A target as plain numbers. `pain` and `trauma` are how much more of each makes them collapse."""

    pain: int
    trauma: int
    endurance: int
    check_range: tuple[int, int]
    marks: tuple[Mark, ...]
    core: int
    fate: int = 0
    breaks_at: int | None = None  # the injuries that destroy an object


class Case(NamedTuple):
    """One way in which the victim may still be standing. `pain` and `trauma` are what is left before they collapse."""

    injured: bool
    pain: int
    trauma: int
    endurance: int
    marks: tuple[Mark, ...]
    fate: int = 0


Cases = dict[Case, float]
Standing = tuple[bool, int, tuple[Mark, ...], int]  # a case, but for its pain and trauma
Rooms = dict[tuple[int, int], float]  # the chance of each pain and trauma left


class Result(NamedTuple):
    chance: float
    tolls: tuple[Toll, ...]
    mark: Mark
    hindrance: int = 0
    injures: bool = True
    fells: bool = False
    verdict: Verdict = Verdict("minor")


UNTOUCHED = Result(1, (Toll(1, 0, 0),), SEVERED, injures=False)  # a roll at a limb that has just been severed


def chance_under(target: int) -> float:
    """Return the chance that a d100 comes up below the target."""
    return min(max(target - 1, 0), 100) / 100


@lru_cache(maxsize=512)
def _results(place: Place, mark: Mark, endures: float) -> list[Result]:
    """Return what one damage roll can do to a location, by the wound rule."""
    chances: dict[Verdict, float] = defaultdict(float)
    for roll, faces in place.rolls:
        ruling = wound_rule.judge(place.site, mark, roll)
        chances[ruling.passed] += faces / 100 * (endures if ruling.stake else 1)
        if ruling.stake:
            chances[ruling.failed] += faces / 100 * (1 - endures)
    results = []
    for verdict, chance in chances.items():
        harm, after = place.harms[verdict.severity, verdict.grade], wound_rule.marked(mark, verdict)
        injures, fells = verdict.severity != "minor", wound_rule.fells(place.site, verdict)
        after = SEVERED if after.severed else after
        results.append(Result(chance, harm.tolls, after, harm.hindrance, injures, fells, verdict))
    return [result for result in results if result.chance]


def _pooled(cases: Cases, most: int) -> Cases:
    """Reduce the cases to about `most`, by letting one stand for each run of similar unlikely ones."""
    if len(cases) <= most:
        return cases
    slight = sum(cases.values()) / most
    kept = {case: chance for case, chance in cases.items() if chance >= slight}
    unlikely = sorted((case, chance) for case, chance in cases.items() if 0 < chance < slight)
    # The injured are pooled apart from the others, or a first injury could be counted twice.
    for injured in (False, True):
        rest = [(case, chance) for case, chance in unlikely if case.injured == injured]
        if not rest:
            continue
        whole = sum(chance for _, chance in rest)
        share = whole / ceil(whole / slight)
        gathered = share / 2
        for case, chance in rest:
            gathered += chance
            while gathered >= share:
                kept[case] = kept.get(case, 0) + share
                gathered -= share
    return kept


def _remarked(cases: Cases, at: int, mark: Mark) -> Cases:
    found: Cases = defaultdict(float)
    for case, chance in cases.items():
        found[case._replace(marks=(*case.marks[:at], mark, *case.marks[at + 1 :]))] += chance
    return found


class _Accumulator:
    """Adds up the chances to injure and to drop, while following the cases in which the victim still stands."""

    def __init__(self, victim: Victim, most: int) -> None:
        self.victim, self.most = victim, most
        self.injure = self.drop = 0.0

    def volley(self, cases: Cases, volley: Volley, *, last: bool) -> Cases:
        after: Cases = defaultdict(float)
        struck: dict[tuple[int, bool], Cases] = defaultdict(lambda: defaultdict(float))
        rolled = [(at, share) for at, share in enumerate(volley.shares) if share]
        stumps = {at: place.stump for at, place in enumerate(volley.places) if place and place.stump}
        for case, chance in _pooled(cases, self.most).items():
            for at, share in rolled:
                at = self.victim.core if case.marks[at].severed and at not in stumps else at
                hit = volley.hits[at]
                after[case] += chance * share * (1 - hit)
                if hit:
                    struck[at, case.marks[at].severed][case] += chance * share * hit
        for (at, on_stump), hits in struck.items():
            most, place = max(FEWEST_CASES, int(self.most * volley.shares[at])), volley.places[at]
            if on_stump:
                hits, place = _remarked(hits, at, STUMP), stumps[at]
            for left in reversed(range(volley.speed)):
                if place and sum(hits.values()) > NEGLIGIBLE:
                    hits = self._damage_roll(_pooled(hits, most), at, place, after, last=last and not left)
            for case, chance in (_remarked(hits, at, SEVERED) if on_stump else hits).items():
                after[case] += chance
        return after

    def _damage_roll(self, cases: Cases, at: int, place: Place, spared: Cases, *, last: bool) -> Cases:
        """Return the cases after one damage roll. Those that differ only in pain and trauma are worked together.

        Cases that fate spares the rest of the hit are added to `spared`.
        """
        work.spend(len(cases))  # no step reads the odds, so it does not matter that a cached result counts nothing
        before: dict[Standing, Rooms] = defaultdict(dict)
        for (injured, pain, trauma, endurance, marks, fate), chance in cases.items():
            before[injured, endurance, marks, fate][pain, trauma] = chance
        after: dict[Standing, Rooms] = defaultdict(lambda: defaultdict(float))
        (lowest, highest), breaks_at = self.victim.check_range, self.victim.breaks_at
        for (injured, endurance, marks, fate), rooms in before.items():
            whole, endures = sum(rooms.values()), chance_under(min(highest, max(lowest, endurance)))
            last_straw = breaks_at is not None and sum(each.injuries for each in marks) + 1 >= breaks_at
            results = [UNTOUCHED] if marks[at].severed else _results(place, marks[at], endures)
            for share, tolls, mark, hindrance, injures, fells, verdict in results:
                fated = fate > 0 and wound_rule.tempts_fate(place.site, verdict, collapses=True)
                always = fated and wound_rule.tempts_fate(place.site, verdict, collapses=False)
                saved = 0.0
                for room, chance in rooms.items() if fated else ():
                    part = share * chance if always else _take({room: chance}, share, tolls, None)
                    spared[Case(injured, *room, endurance, marks, fate - 1)] += part
                    saved += part
                if always:
                    continue
                if injures and not injured:
                    self.injure += share * whole - saved
                if fells or (injures and last_straw):
                    self.drop += share * whole
                    continue
                left = None
                if not last:
                    left = after[injured or injures, endurance + hindrance, (*marks[:at], mark, *marks[at + 1 :]), fate]
                collapse = _take(rooms, share, tolls, left)
                self.drop += 0 if fated else collapse
        return {
            Case(injured, pain, trauma, endurance, marks, fate): chance
            for (injured, endurance, marks, fate), rooms in after.items()
            for (pain, trauma), chance in rooms.items()
        }


def _take(rooms: Rooms, share: float, tolls: tuple[Toll, ...], left: Rooms | None) -> float:
    """Return the chance of collapsing under a wound, and add the cases that stay standing to `left`."""
    collapse = 0.0
    for (pain, trauma), chance in rooms.items():
        chance *= share
        for part, more_pain, more_trauma in tolls:
            if more_pain >= pain or more_trauma >= trauma:
                collapse += part * chance
            elif left is not None:
                left[pain - more_pain, trauma - more_trauma] += part * chance
    return collapse


@lru_cache(maxsize=512)
def compute_odds(victim: Victim, volleys: tuple[Volley, ...], most: int = CASES_FOLLOWED) -> Odds:
    accumulator = _Accumulator(victim, max(FEWEST_CASES, most // sum(volley.speed for volley in volleys)))
    cases: Cases = {Case(False, victim.pain, victim.trauma, victim.endurance, victim.marks, victim.fate): 1.0}
    untouched = 1.0
    for number, volley in enumerate(volleys, 1):
        cases = accumulator.volley(cases, volley, last=number == len(volleys))
        untouched *= 1 - sum(share * hit for share, hit in zip(volley.shares, volley.hits, strict=True))
    hit = 1 - untouched
    return Odds(hit, min(hit, accumulator.injure), min(hit, accumulator.drop))  # pooling can overshoot a little


INJURY = 0.25  # the worth of an injury, where dropping the target is 1
CLEARLY_MORE = 0.025  # the margin by which an aim must beat an unaimed blow; above the error of the odds


def best_aim(unaimed: Odds, aimed: Mapping[str, Odds]) -> str | None:
    """The location where a blow does most, if that is clearly more than unaimed. Of equals, the first.

    It sees nothing but these odds, so advice from blurred odds gives away no more than they do.
    """
    better = [at for at, odds in aimed.items() if _worth(odds) >= _worth(unaimed) + CLEARLY_MORE]
    return max(better, key=lambda at: _worth(aimed[at]), default=None)


def _worth(odds: Odds) -> float:
    return odds.drop + INJURY * odds.injure

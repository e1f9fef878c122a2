"""Follows every way in which a run of blows can fall. It sees only plain numbers, so its results can be cached."""

from collections import defaultdict
from functools import lru_cache
from math import ceil
from typing import NamedTuple

CASES_FOLLOWED = 2400  # shared among the damage rolls of one play, which is what bounds the work
FEWEST_CASES = 8
NEGLIGIBLE = 1e-6


class Odds(NamedTuple):
    """The chances of at least one hit, of a wound worse than a flesh wound, and of the target going down."""

    hit: float
    injure: float
    drop: float

    def times(self, chance: float) -> "Odds":
        return Odds(self.hit * chance, self.injure * chance, self.drop * chance)


class Mark(NamedTuple):
    """What a location has taken."""

    flesh_wounds: int
    injuries: int
    critical: bool
    severed: bool


Toll = tuple[float, int, int]  # a chance, with the pain and trauma that it brings


class Harm(NamedTuple):
    """One result of a damage roll, with its tolls for each severity that it could turn out to have."""

    chance: float
    penetrates: bool
    critical: bool  # by its degrees
    may_knock_out: bool
    hindrance: int  # to later endurance checks
    injury: tuple[Toll, ...]
    broken: tuple[Toll, ...]
    missing: tuple[Toll, ...]


class Place(NamedTuple):
    """What damage rolls of one strength can do to one location."""

    vital: bool
    critical_at: int
    flesh_wounds_to_injury: int
    flesh_wound: tuple[Toll, ...]
    harms: tuple[Harm, ...]


class Volley(NamedTuple):
    """One to-hit roll and its damage rolls. The tuples go by location; a place is None if it cannot be struck."""

    shares: tuple[float, ...]
    hits: tuple[float, ...]
    places: tuple[Place | None, ...]
    speed: int


class Victim(NamedTuple):
    """`pain` and `trauma` are how much more of each makes them collapse."""

    pain: int
    trauma: int
    endurance: int
    check_range: tuple[int, int]
    marks: tuple[Mark, ...]
    core: int


Case = tuple[bool, int, int, int, tuple[Mark, ...]]  # injured yet; pain and trauma to go; endurance; marks
Cases = dict[Case, float]


class Result(NamedTuple):
    chance: float
    tolls: tuple[Toll, ...]
    mark: Mark
    hindrance: int = 0
    injures: bool = True
    fells: bool = False


def chance_under(target: int) -> float:
    """Of a d100 coming up lower."""
    return min(max(target - 1, 0), 100) / 100


def _results(place: Place, mark: Mark, endures: float) -> list[Result]:
    """The branches of `wounds.damage_roll`."""
    results = []
    for harm in place.harms:
        chance, hindrance = harm.chance, harm.hindrance
        if not harm.penetrates and mark.flesh_wounds + 1 < place.flesh_wounds_to_injury:
            results.append(Result(chance, place.flesh_wound, Mark(mark.flesh_wounds + 1, *mark[1:]), injures=False))
            continue
        flesh_wounds, injuries = mark.flesh_wounds if harm.penetrates else 0, mark.injuries + 1
        if not mark.critical and (harm.critical or injuries >= place.critical_at):
            kept = 1 if place.vital else endures
            broken, severed = Mark(flesh_wounds, injuries, True, False), Mark(0, 0, True, True)
            results.append(Result(chance * kept, harm.broken, broken, hindrance, fells=place.vital))
            results.append(Result(chance * (1 - kept), harm.missing, severed, hindrance))
        else:
            awake, after = endures if harm.may_knock_out else 1, Mark(flesh_wounds, injuries, mark.critical, False)
            results.append(Result(chance * awake, harm.injury, after, hindrance))
            results.append(Result(chance * (1 - awake), harm.injury, after, hindrance, fells=True))
    return [result for result in results if result.chance]


def _pooled(cases: Cases, most: int) -> Cases:
    """About `most` cases: a run of unlikely ones that are much alike is stood for by one of them."""
    if len(cases) <= most:
        return cases
    slight = sum(cases.values()) / most
    kept = {case: chance for case, chance in cases.items() if chance >= slight}
    # The injured are pooled apart from the others, or a first injury could be counted twice.
    for injured in (False, True):
        rest = sorted(item for item in cases.items() if 0 < item[1] < slight and item[0][0] == injured)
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


class _Reckoning:
    """Adds up the chances to injure and to drop, while following the cases in which the victim still stands."""

    def __init__(self, victim: Victim, most: int) -> None:
        self.victim, self.most = victim, most
        self.injure = self.drop = 0.0

    def volley(self, cases: Cases, volley: Volley, *, last: bool) -> Cases:
        after: Cases = defaultdict(float)
        struck: dict[int, Cases] = defaultdict(lambda: defaultdict(float))
        rolled = [(at, share) for at, share in enumerate(volley.shares) if share]
        for case, chance in _pooled(cases, self.most).items():
            for at, share in rolled:
                at = self.victim.core if case[4][at].severed else at
                hit = volley.hits[at]
                after[case] += chance * share * (1 - hit)
                if hit:
                    struck[at][case] += chance * share * hit
        for at, hits in struck.items():
            most, place = max(FEWEST_CASES, int(self.most * volley.shares[at])), volley.places[at]
            for left in reversed(range(volley.speed)):
                if place and sum(hits.values()) > NEGLIGIBLE:
                    hits = self._damage_roll(_pooled(hits, most), at, place, last=last and not left)
            for case, chance in hits.items():
                after[case] += chance
        return after

    def _damage_roll(self, cases: Cases, at: int, place: Place, *, last: bool) -> Cases:
        after: Cases = defaultdict(float)
        known: dict[tuple[Mark, int], list[Result]] = {}
        lowest, highest = self.victim.check_range
        for case, chance in cases.items():
            injured, pain, trauma, endurance, marks = case
            if marks[at].severed:
                after[case] += chance
                continue
            if (key := (marks[at], endurance)) not in known:
                known[key] = _results(place, marks[at], chance_under(min(highest, max(lowest, endurance))))
            for share, tolls, mark, hindrance, injures, fells in known[key]:
                share *= chance
                if injures and not injured:
                    self.injure += share
                if fells:
                    self.drop += share
                    continue
                marked = marks if last else (*marks[:at], mark, *marks[at + 1 :])
                for part, more_pain, more_trauma in tolls:
                    if more_pain >= pain or more_trauma >= trauma:
                        self.drop += share * part
                    elif not last:
                        hurt = injured or injures, pain - more_pain, trauma - more_trauma, endurance + hindrance, marked
                        after[hurt] += share * part
        return after


@lru_cache(maxsize=512)
def reckon(victim: Victim, volleys: tuple[Volley, ...]) -> Odds:
    reckoning = _Reckoning(victim, max(FEWEST_CASES, CASES_FOLLOWED // sum(volley.speed for volley in volleys)))
    cases: Cases = {(False, victim.pain, victim.trauma, victim.endurance, victim.marks): 1.0}
    untouched = 1.0
    for number, volley in enumerate(volleys, 1):
        cases = reckoning.volley(cases, volley, last=number == len(volleys))
        untouched *= 1 - sum(share * hit for share, hit in zip(volley.shares, volley.hits, strict=True))
    hit = 1 - untouched
    return Odds(hit, min(hit, reckoning.injure), min(hit, reckoning.drop))  # pooling can overshoot a little

"""What wound a damage roll makes. The resolver rolls by this rule; the odds and the tactics count by it.

It sees only plain numbers and rolls nothing. `wounds` reads those numbers off a combatant, and has the rest of what
all three share: a wound's effect and artery in `graded_wound`, and its pain and trauma in `toll`.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from rules.model.events import Critical
from rules.util.terms import RANK, Severity

MODERATE, SEVERE = 1, 2
GRADES = (None, 0, MODERATE, SEVERE)  # of a wound effect, where 0 is minor

Stake = Literal["limb", "consciousness"]


class Site(NamedTuple):
    """The fixed facts about a location that the wound rule needs."""

    vital: bool
    knockout: bool
    critical_at: int
    critical_degrees: int
    flesh_wounds_to_injury: int
    grade_excesses: tuple[int, int, int]
    subduing: bool = False  # the blow is meant to, or the fight is not lethal


class Mark(NamedTuple):
    """The wounds that a location has taken so far."""

    flesh_wounds: int
    injuries: int
    critical: bool
    severed: bool


UNMARKED = Mark(flesh_wounds=0, injuries=0, critical=False, severed=False)


class Roll(NamedTuple):
    """A damage roll. It has no excess if it did not come under the DP."""

    degrees: int
    excess: int | None


SHALLOW = Roll(degrees=0, excess=None)


class Verdict(NamedTuple):
    severity: Severity
    grade: int | None = None
    merged: bool = False  # an injury made of flesh wounds
    knocked_out: bool = False


class Ruling(NamedTuple):
    """The verdicts for a passed and a failed endurance check. With no `stake` there is no check, and they are equal."""

    passed: Verdict
    failed: Verdict
    stake: Stake | None = None
    critical: Critical | None = None


@lru_cache(maxsize=4096)
def judge(site: Site, mark: Mark, roll: Roll, *, standing: bool = True) -> Ruling:
    merged = roll.excess is None
    if merged and mark.flesh_wounds + 1 < site.flesh_wounds_to_injury:
        return _certain(Verdict("minor"))
    grade = None if roll.excess is None else GRADES[sum([roll.excess >= least for least in site.grade_excesses])]
    if critical := _critical(site, mark, roll):
        if site.subduing:
            severe = Verdict("disabled", SEVERE, merged, knocked_out=site.vital and standing)
            return Ruling(severe, severe, critical=critical)
        broken = Verdict("broken", grade, merged)
        if site.vital:
            return Ruling(broken, broken, critical=critical)
        return Ruling(broken, Verdict("missing", grade, merged), "limb", critical)
    injury = Verdict("disabled" if grade == SEVERE else "inhibited", grade, merged)
    if site.knockout and grade == SEVERE and standing:
        return Ruling(injury, injury._replace(knocked_out=True), "consciousness")
    return _certain(injury)


def _critical(site: Site, mark: Mark, roll: Roll) -> Critical | None:
    if mark.critical:
        return None
    if roll.degrees > site.critical_degrees:
        return "degrees"
    return "count" if mark.injuries + 1 >= site.critical_at else None


def _certain(verdict: Verdict) -> Ruling:
    return Ruling(verdict, verdict)


def is_critical(severity: Severity) -> bool:
    return RANK[severity] >= RANK["broken"]


def fells(site: Site, verdict: Verdict) -> bool:
    """Return whether a wound puts its victim down, whatever their pain and trauma."""
    return verdict.knocked_out or (site.vital and is_critical(verdict.severity))


def tempts_fate(site: Site, verdict: Verdict, *, collapses: bool) -> bool:
    """Return whether a point of fate cancels this wound. `collapses` says if its pain or trauma would drop them."""
    is_injury = verdict.severity != "minor" and not verdict.merged
    return is_injury and (is_critical(verdict.severity) or fells(site, verdict) or collapses)


@lru_cache(maxsize=1024)
def marked(mark: Mark, verdict: Verdict) -> Mark:
    """Return a location's mark with this wound added."""
    if verdict.severity == "minor":
        return mark._replace(flesh_wounds=mark.flesh_wounds + 1)
    return Mark(
        flesh_wounds=0 if verdict.merged else mark.flesh_wounds,
        injuries=mark.injuries + 1,
        critical=mark.critical or is_critical(verdict.severity),
        severed=mark.severed or verdict.severity == "missing",
    )

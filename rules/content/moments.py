"""The moments that cues and goals wait for, and how they are typed.

They go by names and not by ids, since they may be about someone who has yet to arrive.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Annotated, Literal, assert_never

from pydantic import Field

from rules.content.tables import Resource
from rules.util.grid import blocks, parse_squares
from rules.util.names import find, fold, plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, Data

LAST_ROUND = 999
MAX_REPEATS = 20  # of a cue that comes again and again
NOT_FOR_A_GOAL = 'A goal is met once, so it cannot repeat. Try "round 5" or "in 3 rounds".'
EXAMPLES = (
    'Try "round 3", "Ada reaches H1:H10", "all Party reach A1:B10", "Abbot is down", "Foes are down", '
    '"Abbot pain 50", "Abbot is hit" (first blood), "Abbot is wounded", "Door 2 opens", '
    '"2 rounds after Guard is alerted" or "every round".'
)

_ROUND = re.compile(
    r"(?:(?:at|on|in) )?(?:the )?(?:(?:start|beginning|top) of )?(?:the )?"
    r"(?:(?:round|r) ?#?([0-9]{1,9})|([0-9]{1,9})(?:st|nd|rd|th) round)(?: begins| starts)?",
    re.IGNORECASE,
)
_END_OF_ROUND = re.compile(
    r"(?:at )?(?:the )?end of round ?([0-9]{1,9})|round ?([0-9]{1,9}) (?:ends|is over)", re.IGNORECASE
)
_DOWN = re.compile(
    r"(.+?)(?:'s)? (?:(?:is|are|was|were|has|have|goes|go|gets?|falls?|drops?|lies?) )?(?:all )?(?:been )?"
    r"(?:(?:(?:knocked|taken|cut|struck|brought|wiped|passes|pass) )?(?:down|out)(?: of the fight)?|"
    r"downed|defeated|beaten|destroyed|broken|breaks?|falls?|fell|fallen|felled|drops?|collapses?|unconscious|"
    r"incapacitated|dies?|died|dead|dying|death|killed|slain|perish(?:es)?)",
    re.IGNORECASE,
)
_DEATH_OF = re.compile(r"(?:(?:at|on) )?(?:the )?(?:death|defeat|fall) of (.+)", re.IGNORECASE)
_PLURAL = re.compile(r" (?:are|were|have|die|fall)\b", re.IGNORECASE)
_REACHES = re.compile(r"(.+) (?:reach(?:es)?|enters?|(?:gets?|moves?) to) (.+)", re.IGNORECASE)
_SPENT = re.compile(r"(.+?)(?: at| reaches| ?>=| ?≥)? ?\b([0-9]{1,9}) ?%?", re.IGNORECASE)
_SHARE_FIRST = re.compile(r"(?: is)?(?: at| reaches| has)? ([0-9]{1,9}) ?% ([^0-9]+)$", re.IGNORECASE)  # "at 50% pain"
_IS = r"(?:'s)? (?:(?:is|are|was|were|has|have|gets?|becomes?) )?(?:been )?(?:first )?"
_HURT = re.compile(
    rf"(.+?){_IS}(?:(wounded|injured|hurt|(?:takes?|suffers?) an? (?:wound|injury))|"
    r"hit|struck|damaged|takes? (?:a hit|damage))",
    re.IGNORECASE,
)
_ALERTED = re.compile(
    rf"(.+?){_IS}(?:alert(?:ed)?|aware|awake(?:ned|ns?|s)?|(?:wakes?|woken)(?: up)?|notices?|no longer unaware|"
    r"stops? being unaware|(?:raises?|sounds?) (?:the |an )?alarm)",
    re.IGNORECASE,
)
_OPENS = re.compile(
    rf"(?:the )?door ?#?([0-9]{{1,9}})?{_IS}(?:(?:forced|broken|kicked) open|open(?:s|ed)?|forced)|"
    r"(?:(?:some|any)(?:one|body) opens|opening(?: of)?) (?:the )?door ?#?([0-9]{1,9})?",
    re.IGNORECASE,
)
_NUMBERS = {
    **dict(zip(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), count(1))),
    **{"a": 1, "the": 1, "next": 1, "other": 2, "second": 2, "third": 3, "fourth": 4, "fifth": 5},
}
_ROUNDS = rf"(?:([0-9]{{1,9}}|{'|'.join(_NUMBERS)})(?:st|nd|rd|th)? ?)?(?:more )?(?:round|turn)s?"
_EVERY = re.compile(rf"(?:(?:at )?(?:the )?start of )?(?:every|each) {_ROUNDS}", re.IGNORECASE)
_AFTER = re.compile(rf"(?:in )?{_ROUNDS} after (.+)", re.IGNORECASE)
_FROM_NOW = re.compile(
    r"(?:in |after |(?:survive|last|hold(?: out| on)?) (?:for )?|"
    rf"(?=next |[0-9a-z]+ (?:more )?(?:rounds|round from|round later))){_ROUNDS}"
    r"(?: from now| later|'?s?'? time)?",
    re.IGNORECASE,
)
_ALL = re.compile(r"(?:(all|(?:the )?whole)|any(?:one)?) (?:of |in )?(.+)", re.IGNORECASE)


AS_A_SIDE = " (side)"  # follows the name of a side, to tell it from a combatant of the same name


class Subject(Data):
    """A combatant, or a whole side."""

    name: str
    is_side: bool = False


class AtRound(Data):
    kind: Literal["round"] = "round"
    round: int


class Reaches(Data):
    kind: Literal["reaches"] = "reaches"
    subject: Subject
    squares: str
    everyone: bool = False


class IsDown(Data):
    kind: Literal["down"] = "down"
    subject: Subject


class Spent(Data):
    """The moment when this share of a resource is used up. For a side, any one member's counts."""

    kind: Literal["spent"] = "spent"
    subject: Subject
    resource: str
    percent: int


class IsHurt(Data):
    """The moment of a first wound in this fight, or with `injured` of one that is worse than a flesh wound."""

    kind: Literal["hurt"] = "hurt"
    subject: Subject
    injured: bool
    everyone: bool = False


class IsAlerted(Data):
    kind: Literal["alerted"] = "alerted"
    subject: Subject
    everyone: bool = False


class Opens(Data):
    kind: Literal["opens"] = "opens"
    door: int


Personal = Reaches | IsDown | Spent | IsHurt | IsAlerted  # the moments that have a subject


class After(Data):
    kind: Literal["after"] = "after"
    rounds: int
    moment: Annotated[Personal | Opens, Field(discriminator="kind")]


class Every(Data):
    kind: Literal["every"] = "every"
    rounds: int


Moment = Annotated[AtRound | Personal | Opens | After | Every, Field(discriminator="kind")]
# Finds whom a name means. The flag says that a side is likelier, where one shares its name with a combatant.
SubjectFinder = Callable[[str, bool], Subject]


def trigger_of(moment: Moment) -> Moment:
    """Return a moment without its delay."""
    return moment.moment if isinstance(moment, After) else moment


def subjects_of(moment: Moment) -> list[Subject]:
    trigger = trigger_of(moment)
    return [trigger.subject] if isinstance(trigger, Personal) else []


def parse_moment(typed: str, subject_named: SubjectFinder, resources: Mapping[str, Resource], now: int = 1) -> Moment:
    """Read a moment. "In 2 rounds" counts from the round `now`."""
    text = " ".join(plain_punctuation(typed).split()).strip("\"'`.!")
    if found := _EVERY.fullmatch(text):
        return Every(rounds=_count(found[1]))
    if (found := _FROM_NOW.fullmatch(text)) and not _ROUND.fullmatch(text):
        return _at_round(now + _count(found[1]))
    delay = 0
    while found := _AFTER.fullmatch(text):
        delay, text = delay + _count(found[1]), found[2]
    moment = _undelayed(text, subject_named, resources)
    if isinstance(moment, AtRound):
        return _at_round(moment.round + delay)
    return After(rounds=delay, moment=moment) if delay else moment


def _count(typed: str | None) -> int:
    rounds = _NUMBERS.get(typed.casefold()) or int(typed if typed.isdigit() else 0) if typed else 1
    if not 1 <= rounds <= LAST_ROUND:
        raise Refusal("limit", f'A count of rounds is from 1 to {LAST_ROUND}, as in "in 2 rounds".')
    return rounds


def _at_round(number: int) -> AtRound:
    if not 1 <= number <= LAST_ROUND:
        raise Refusal("limit", f'A round is from 1 to {LAST_ROUND}, as in "round 3".')
    return AtRound(round=number)


def _undelayed(
    text: str, subject_named: SubjectFinder, resources: Mapping[str, Resource]
) -> AtRound | Personal | Opens:
    text = re.sub("^(?:when|once|after|if) ", "", text, flags=re.IGNORECASE)
    if found := _ROUND.fullmatch(text):
        return _at_round(int(found[1] or found[2]))
    if found := _END_OF_ROUND.fullmatch(text):
        return _at_round(int(found[1] or found[2]) + 1)
    if found := _OPENS.fullmatch(text):
        if not (number := found[1] or found[2]):
            raise Refusal("invalid", 'Name the door by its number on the map, as in "Door 2 opens".')
        return Opens(door=int(number))
    if found := _HURT.fullmatch(text):
        subject, everyone = _one_or_all(found[1], subject_named, likely_side=bool(_PLURAL.search(text)))
        return IsHurt(subject=subject, injured=bool(found[2]), everyone=everyone)
    if found := _ALERTED.fullmatch(text):
        subject, everyone = _one_or_all(found[1], subject_named, likely_side=bool(_PLURAL.search(text)))
        return IsAlerted(subject=subject, everyone=everyone)
    found = _SPENT.fullmatch(_SHARE_FIRST.sub(r" \2 \1", text))
    if found and (spent := _spent(found[1], int(found[2]), subject_named, resources)):
        return spent
    if found := _REACHES.fullmatch(text):
        subject, everyone = _one_or_all(found[1], subject_named, likely_side=False)
        if squares := parse_squares(_as_blocks(found[2])):
            return Reaches(subject=subject, squares=blocks(squares), everyone=everyone)
    if found := _DEATH_OF.fullmatch(text) or _DOWN.fullmatch(text):
        return IsDown(subject=_one_or_all(found[1], subject_named, likely_side=bool(_PLURAL.search(text)))[0])
    raise Refusal("invalid", f'"{text[:MAX_NAME]}" is not a moment that I know. {EXAMPLES}')


def _one_or_all(typed: str, subject_named: SubjectFinder, *, likely_side: bool) -> tuple[Subject, bool]:
    if not (found := _ALL.fullmatch(typed)):
        return subject_named(typed, likely_side), False
    with suppress(Refusal):
        if fold((namesake := subject_named(typed, likely_side)).name) == fold(typed):  # such as the All Mother
            return namesake, False
    subject = subject_named(found[2], True)
    return subject, subject.is_side and bool(found[1])


def _as_blocks(typed: str) -> str:
    """Rewrite loosely typed squares for `parse_squares`: "H 1 to H10 or A4" becomes "H1 to H10 A4"."""
    closed_up = re.sub(r"(?i)\b([a-z]) (?=[0-9])", r"\1", typed)
    return re.sub("(?i) or ", " ", closed_up)


def _spent(typed: str, percent: int, subject_named: SubjectFinder, resources: Mapping[str, Resource]) -> Spent | None:
    words = typed.split()
    for start in range(1, len(words)):
        for key, resource in resources.items():
            if fold(" ".join(words[start:])) in (fold(key), fold(resource.name)):
                if not 1 <= percent <= 100:
                    raise Refusal("limit", f'A share is from 1 to 100 per cent, as in "Abbot {fold(key)} 50".')
                subject = subject_named(" ".join(words[:start]).removesuffix("'s"), False)
                return Spent(subject=subject, resource=key, percent=percent)
    return None


def finder(names: list[str], sides: list[str], *, strangers: bool = False) -> SubjectFinder:
    """Build a lookup of combatants and sides. With `strangers`, an unknown name means someone yet to join."""

    def subject_named(typed: str, likely_side: bool) -> Subject:
        people, teams = [Subject(name=each) for each in names], [Subject(name=each, is_side=True) for each in sides]
        known = teams + people if likely_side else people + teams
        bare = re.sub("^the ", "", typed.strip(), flags=re.IGNORECASE)
        for wanted in (fold(typed), fold(bare)):
            if whole := [each for each in known if fold(each.name) == wanted]:
                return whole[0]
        if marked := [each for each in teams if fold(each.name + AS_A_SIDE) == fold(bare)]:
            return marked[0]
        if strangers and not _ALL.fullmatch(typed):
            return Subject(name=typed.strip(), is_side=likely_side)
        return find(bare, ((each.name, each) for each in known), "combatant or side")

    return subject_named


def as_typed(moment: Moment) -> str:
    """Write a moment as text that `parse_moment` reads back."""
    match moment:
        case AtRound():
            return f"round {moment.round}"
        case Reaches(everyone=True):
            return f"all {moment.subject.name} reach {moment.squares}"
        case Reaches():
            return f"{moment.subject.name} reaches {moment.squares}"
        case IsDown():
            return f"{moment.subject.name} {'are' if moment.subject.is_side else 'is'} down"
        case Spent():
            return f"{moment.subject.name} {moment.resource} {moment.percent}"
        case IsHurt() | IsAlerted():
            state = "alerted" if isinstance(moment, IsAlerted) else "wounded" if moment.injured else "hit"
            verb = "are" if moment.subject.is_side else "is"
            return f"{'all ' if moment.everyone else ''}{moment.subject.name} {verb} {state}"
        case Opens():
            return f"Door {moment.door} opens"
        case After():
            return f"{moment.rounds} round{'s' if moment.rounds > 1 else ''} after {as_typed(moment.moment)}"
        case Every():
            return f"every {moment.rounds} rounds" if moment.rounds > 1 else "every round"
        case _:
            assert_never(moment)

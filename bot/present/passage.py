"""One passage of the story: a sentence about one subject, and what it changed in whom."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from bot.basics.text import plain
from bot.present.describe import amount_text, level_text
from bot.present.wording import WORDING, line
from rules.basics.terms import RANK, Severity
from rules.model.scene import Scene
from rules.model.state import Combatant

BLEEDING = ""  # in place of a resource's id, for the rate


class Gauge(NamedTuple):
    """Stands for its reading as the step ends."""

    resource: str


@dataclass(slots=True)
class Changes:
    wounds: list[Severity] = field(default_factory=list)
    artery: bool = False
    gauges: dict[Gauge, None] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)

    def wound_words(self) -> str:
        counts = sorted(Counter(self.wounds).items(), key=lambda item: -RANK[item[0]])
        found = [WORDING.severities[kind] if n == 1 else f"{n} {WORDING.plurals[kind]}" for kind, n in counts]
        return ", ".join(found + [line("artery")] * self.artery)

    def other_words(self, scene: Scene, who: Combatant, *, numbers: bool) -> list[str]:
        gauges = (
            sorted(self.gauges, key=lambda gauge: gauge.resource != BLEEDING)
            if who.standing and who.role != "object"
            else []
        )
        return [*filter(None, (_reading(scene, who, gauge, numbers) for gauge in gauges)), *self.others]


def _reading(scene: Scene, who: Combatant, gauge: Gauge, numbers: bool) -> str:
    if gauge.resource == BLEEDING:
        amount = amount_text(scene.pack.resources["blood"], scene.bleeding(who)) * numbers
        return line("bleeding", amount=amount).strip() * bool(scene.bleeding(who))
    resource = scene.pack.resources[gauge.resource]
    if numbers:
        return f"{plain(resource.name.lower())} {level_text(resource, who.resources[gauge.resource])}"
    scale = WORDING.draining if resource.starts_full else WORDING.filling
    return f"{plain(resource.name.lower())} {scale[ceil(scene.used(who, gauge.resource) * (len(scale) - 1))]}"


@dataclass(slots=True)
class Passage:
    """With no `who`, its one clause is a whole sentence."""

    who: int | None = None
    opening: str = ""
    clauses: list[str] = field(default_factory=list)
    victim: int | None = None
    names_another: bool = False
    blows: int = 0
    notes: list[str] = field(default_factory=list)  # the card, or that it was a free attack
    rolls: list[str] = field(default_factory=list)
    changes: dict[int, Changes] = field(default_factory=dict)

    def of(self, who: int) -> Changes:
        return self.changes.get(who) or self.changes.setdefault(who, Changes())

    def sentence(self, scene: Scene) -> str:
        """Without its full stop."""
        *first, last = self.clauses
        if self.who is None:
            return last.removesuffix(".")
        plain_enough = (
            len(first) == 1 and self.blows < 2 and not any(" and " in each or "," in each for each in self.clauses)
        )
        joint = "" if not first else " and " if plain_enough else ", then "
        return f"{self.opening}{plain(scene.combatants[self.who].name)} {', '.join(first)}{joint}{last}"

    def lines(self, scene: Scene, *, reveal: bool = False) -> list[str]:
        """A blow with its roll takes lines of its own. Anything else runs on from its sentence."""
        listed: dict[int, list[str]] = {}
        for each, changes in self.changes.items():
            who = scene.combatants[each]
            found = changes.other_words(scene, who, numbers=reveal or not who.hidden)
            listed[each] = [*filter(None, [changes.wound_words()]), *found]
        lines = []
        if self.clauses:
            subject = self.victim if self.victim is not None or self.names_another else self.who
            details = [] if subject is None else listed.pop(subject, [])
            sentence, rolls = self.sentence(scene), ", ".join(self.notes + self.rolls)
            if self.rolls and details and self.victim is not None:
                lines = [f"{sentence}.", " · ".join([rolls, *details])]
            elif rolls and sentence.endswith(")"):
                lines = [f"{sentence}: {' · '.join([rolls, *details])}."]
            elif rolls or details:
                lines = [sentence + f" ({rolls})" * bool(rolls) + f": {' · '.join(details)}" * bool(details) + "."]
            else:
                lines = [self.clauses[0] if self.who is None else f"{sentence}."]
        alike: dict[str, list[str]] = {}
        for each, details in listed.items():
            if details:
                alike.setdefault(" · ".join(details), []).append(plain(scene.combatants[each].name))
        return lines + [f"{', '.join(names)}: {details}." for details, names in alike.items()]

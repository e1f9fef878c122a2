"""The paragraphs of a summary, and the draft that collects them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bot.render.describe import gauge_readings
from bot.render.events.view import EventView
from bot.render.wording import WORDING, line
from rules.model.events import CardPlayed
from rules.util.terms import RANK, Severity

MOST_CLAUSES = 3  # in one sentence


@dataclass(frozen=True)
class Speech:
    """A person's own words, not yet escaped. With no `who`, they are the GM's narration."""

    who: int | None
    text: str


@dataclass(slots=True)
class Changes:
    """What a paragraph changed in one combatant."""

    wounds: list[Severity] = field(default_factory=list)
    artery: bool = False
    gauges: list[str] = field(default_factory=list)  # resource ids, or BLEEDING; each is read as the step ends
    notes: list[str] = field(default_factory=list)

    def words(self, view: EventView, who: int) -> list[str]:
        """Return the wounds, worst first, then the gauges, then the notes."""
        counts = sorted(Counter(self.wounds).items(), key=lambda item: -RANK[item[0]]) if self.wounds else []
        wounds = [WORDING.severities[kind] if n == 1 else f"{n} {WORDING.plurals[kind]}" for kind, n in counts]
        if self.artery:
            wounds.append(line("artery"))
        gauges = gauge_readings(view.scene, view.combatants[who], self.gauges, numbers=view.shows_numbers(who))
        return [*filter(None, [", ".join(wounds)]), *gauges, *self.notes]


@dataclass(slots=True)
class Paragraph:
    """One sentence about `who`, with its rolls and what it changed. With no `who`, its one clause is the sentence."""

    who: int | None = None
    opening: str = ""  # goes before the name, such as "Closing in, "
    clauses: list[str] = field(default_factory=list)
    victim: int | None = None
    names_another: bool = False  # if so, changes listed with no name could be taken for theirs
    blows: int = 0
    labels: list[str] = field(default_factory=list)  # the card's name, or "free attack"
    rolls: list[str] = field(default_factory=list)
    changes: defaultdict[int, Changes] = field(default_factory=lambda: defaultdict(Changes))

    def has_room(self, who: int | None, victim: int | None) -> bool:
        """Return whether another clause, by `who` and against `victim`, can join this sentence."""
        if who is None or who != self.who or len(self.clauses) >= MOST_CLAUSES or "," in self.clauses[-1]:
            return False
        return self.victim == victim or (self.victim is None and not self.changes)

    def lines(self, view: EventView) -> list[str]:
        """Return the sentence, and then a line for each group of others who changed alike."""
        changed = {who: changes.words(view, who) for who, changes in self.changes.items()}
        lines = []
        if self.clauses:
            subject = self.victim if self.victim is not None or self.names_another else self.who
            lines = self._with_details(view, [] if subject is None else changed.pop(subject, []))
        alike: dict[str, list[str]] = {}
        for who, details in changed.items():
            if details:
                alike.setdefault(" · ".join(details), []).append(view.name(who))
        return lines + [f"{', '.join(names)}: {details}." for details, names in alike.items()]

    def _with_details(self, view: EventView, details: list[str]) -> list[str]:
        """Add rolls and changes to the sentence. Those of a rolled blow that did harm get a line of their own."""
        sentence, rolls = self._sentence(view), ", ".join(self.labels + self.rolls)
        if self.rolls and details and self.victim is not None:
            return [f"{sentence}.", " · ".join([rolls, *details])]
        if not (rolls or details) and self.who is None:
            return [self.clauses[0]]
        if rolls and sentence.endswith(")"):
            details = [rolls, *details]
        elif rolls:
            sentence += f" ({rolls})"
        return [f"{sentence}: {' · '.join(details)}." if details else f"{sentence}."]

    def _sentence(self, view: EventView) -> str:
        *first, last = self.clauses
        if self.who is None:
            return last.removesuffix(".")
        simple = len(first) == 1 and self.blows < 2 and not any(" and " in each or "," in each for each in self.clauses)
        joint = "" if not first else " and " if simple else ", then "
        return f"{self.opening}{view.name(self.who)} {', '.join(first)}{joint}{last}"


class Draft:
    """A summary as it is being written. The options are those of `summarise`."""

    def __init__(self, view: EventView, figures: bool, shared: bool) -> None:
        self.view, self.figures, self.shared = view, figures, shared
        self.parts: list[Speech | Paragraph] = []
        self.play: CardPlayed | None = None  # the latest in this turn
        self.card_name = ""  # that play's
        self.card_named = False  # whether the summary has named it yet
        self.opening = ""  # for the actor's next sentence
        self.new_actor()

    def new_paragraph(self) -> None:
        self.paragraph = Paragraph()
        self.parts.append(self.paragraph)

    def new_actor(self) -> None:
        """Start a paragraph, and mark it as the place before which the actor's speech goes."""
        self.speech_at = len(self.parts)
        self.new_paragraph()

    def add_clause(self, who: int | None, clause: str, victim: int | None = None) -> None:
        """Add a clause to the current sentence, or start a paragraph with it."""
        if not self.paragraph.has_room(who, victim):
            self.new_paragraph()
        paragraph, play = self.paragraph, self.play
        if play and who == play.who and not paragraph.clauses:
            paragraph.opening, self.opening = self.opening, ""
        paragraph.who, paragraph.victim = who, victim
        paragraph.clauses.append(clause)
        if play and play.other not in (None, who) and self.view.name(play.other) in clause:
            paragraph.names_another = True

    def add_roll(self, roll: int, target: int, who: int, other: int | None) -> None:
        """Show a roll, unless its numbers are hidden or an NPC made it in a play that no person chose."""
        automatic = self.play and self.play.driver != "person" and self.view.combatants[who].npc
        if self.figures and not automatic and self.view.shows_numbers(who, other):
            self.paragraph.rolls.append(line("roll", roll=roll, target=target))

"""A summary's parts. A paragraph is one deed, the sentences that say what came of it, and then its numbers."""

from collections import defaultdict
from dataclasses import dataclass, field

from bot.render.describe import BLEEDING, gauge_readings
from bot.render.events.view import EventView
from bot.render.summary.grammar import (
    MOST_CONSEQUENCES,
    THEN,
    continued,
    is_a_state,
    is_simple,
    listed,
    predicates,
    without_target,
)
from bot.render.wording import DECISIVE, WORDING, line
from rules.model.events import Blow, CardPlayed
from rules.util.terms import RANK, Severity

MOST_CLAUSES = 3  # in the sentence of a deed
MOST_IN_BRACKETS = 36  # characters. Longer figures get a line of their own


@dataclass(frozen=True)
class Speech:
    """A person's own words, not yet escaped. With no `who`, they are the GM's narration."""

    who: int | None
    text: str


@dataclass(slots=True)
class Changes:
    """What a paragraph changed in one combatant."""

    cause: str = ""  # a sentence that lacks only their name at its end, such as "The pain catches up with"
    phrases: dict[str, str] = field(default_factory=dict)  # by topic, so that later news replaces earlier
    routine: set[str] = field(default_factory=set)  # the phrases that give way to any other news
    weights: dict[str, int] = field(default_factory=dict)  # of the phrases that may be left to Why? and Status
    given: dict[str, str] = field(default_factory=dict)  # for a phrase, how to say it of whoever brought it on
    worst: dict[str, tuple[float, ...]] = field(default_factory=dict)  # how bad the effect told of each topic is
    receding: set[str] = field(default_factory=set)  # the ladders on which they have come down a rung
    broken: bool = False  # whether their morale is gone
    shed: list[str] = field(default_factory=list)  # the names of duds
    wounds: list[Severity] = field(default_factory=list)
    severed: str = ""  # the part that came off
    bleeds: bool = False  # whether to say so in a word, for want of a gauge
    gauges: list[str] = field(default_factory=list)  # resource ids, or BLEEDING; each is read as the step ends
    eased: set[str] = field(default_factory=set)  # the gauges that got better

    def news(self) -> tuple[str, ...]:
        """Return what is worth telling, the weightiest first."""

        def weight(phrase: str) -> int:
            return 0 if phrase in shed else self.weights.get(phrase, DECISIVE)

        shed = [line("discards", card=listed(list(dict.fromkeys(self.shed))))] if self.shed else []
        told = [each for each in self.phrases.values() if each]
        told = sorted([each for each in told if each not in self.routine] or told[:1], key=weight, reverse=True)
        ranked = enumerate([*told, *shed])
        return tuple(each for place, each in ranked if place < MOST_CONSEQUENCES or weight(each) == DECISIVE)

    def figures(self, view: EventView, who: int, *, alone: bool = False) -> str:
        """Return the worst wounds, and then the gauges. `alone` is for a line of their own, after the name."""
        wounds = []
        if worst := max(self.wounds, key=RANK.__getitem__, default=None):
            count = self.wounds.count(worst)
            one = line("severed", spot=self.severed) if alone and self.severed else WORDING.severities[worst]
            wounds.append(one if count == 1 else f"{count} {WORDING.plurals[worst]}")
        found = [", ".join([*wounds, line("cut")] if self.bleeds else wounds)]
        numbers = view.shows_numbers(who)
        for gauge in sorted(self.gauges, key=lambda each: each != BLEEDING):
            for reading in gauge_readings(view.scene, view.combatants[who], [gauge], numbers=numbers):
                if numbers and gauge in self.eased:
                    size = len(view.pack.resources[gauge].name.split())
                    *name, level = reading.split(" ", size)
                    key = "up_to" if view.pack.resources[gauge].starts_full else "down_to"
                    reading = line(key, gauge=" ".join(name), level=level)
                found.append(reading)
        return " · ".join(filter(None, found))


@dataclass(slots=True)
class Paragraph:
    """What `who` does, and what comes of it. With no `who`, the deed is a whole sentence, or else there is none."""

    runs_on: bool = False  # whether it may share a line with the paragraph before
    who: int | None = None
    company: list[int] = field(default_factory=list)  # others who do the same
    follows: bool = False  # whether it is the next thing that the same person does
    opening: str = ""  # goes before the name, such as "In reply, "
    deed: str = ""
    clauses: int = 0
    victim: int | None = None  # of a blow
    target: int | None = None  # whom the deed names, if it is no blow
    rolls: list[str] = field(default_factory=list)
    changes: defaultdict[int, Changes] = field(default_factory=lambda: defaultdict(Changes))

    @property
    def has_changes(self) -> bool:
        return any(each != Changes() for each in self.changes.values())

    def ends_with_target(self, view: EventView) -> bool:
        """Return whether ", who …" can be added to the deed."""
        other = self.target if self.victim is None else self.victim
        is_someone = other is not None and view.combatants[other].role != "object"
        return is_someone and self.deed.endswith(f" {view.name(other)}")

    def text(self, view: EventView) -> tuple[list[str], list[str]]:
        """Return the sentences, and the lines of figures that go under them. Short figures go in brackets instead."""
        sentences, rolls = self._sentences(view), ", ".join(self.rolls)
        alike = self._figures(view, alone=False)
        brief = " · ".join(filter(None, [rolls, *alike]))
        if not brief:
            return sentences, []
        is_clear = all(people == [self._subject()] for people in alike.values())
        # Rolls and wounds belong to the deed. Gauges alone belong to what is then said of the target.
        is_sequel = self.victim is None and self.target is not None and not rolls and len(sentences) > 1
        at = 1 if is_sequel and sentences[1].startswith(f"{view.name(self.target)} ") else 0
        if sentences and is_clear and len(brief) <= MOST_IN_BRACKETS and sentences[at][-2:] not in (").", "**"):
            sentences[at] = f"{sentences[at].removesuffix('.')} ({brief})."
            return sentences, []
        alike = self._figures(view, alone=True)
        lines = [f"{', '.join(map(view.name, people))}: {figures}" for figures, people in alike.items()]
        return sentences, [" · ".join(filter(None, [rolls, *lines[:1]])), *lines[1:]]

    def _figures(self, view: EventView, *, alone: bool) -> dict[str, list[int]]:
        """Return each set of figures, with those of whom it is true."""
        alike: dict[str, list[int]] = {}
        for who, changes in self.changes.items():
            if figures := changes.figures(view, who, alone=alone):
                alike.setdefault(figures, []).append(who)
        return alike

    def _sentences(self, view: EventView) -> list[str]:
        news = {who: (each.cause, each.news()) for who, each in self.changes.items() if each.cause or each.news()}
        sentences = [self._deed(view, news)] if self.deed else []
        alike: dict[tuple[str, tuple[str, ...], int | None], list[str]] = {}
        for who, (cause, phrases) in news.items():
            alone = None if all(map(is_a_state, phrases)) else who
            alike.setdefault((cause, phrases, alone), []).append(view.name(who))
        for (cause, phrases, _), names in alike.items():
            told = predicates(phrases, plural=len(names) > 1)
            if cause:
                sentences.append(f"{cause} {listed(names)}{line('who', verb=told.pop(0)) if told else ''}.")
            sentences += [f"{listed(names)} {each}." for each in told]
        return sentences

    def _deed(self, view: EventView, news: dict[int, tuple[str, tuple[str, ...]]]) -> str:
        """Return the deed's sentence. News that fits into it is taken out of `news`."""
        if self.who is None:
            return self.deed
        deed, about = self.deed, self._subject()
        cause, phrases = news.get(about, ("", ())) if about is not None else ("", ())
        if about is not None and not cause and len(told := predicates(phrases)) == 1:
            given, start = self.changes[about].given.get(told[0]), without_target(deed, view.name(about))
            if given and start and self.victim is None:
                deed = continued(start, given)
            elif self.ends_with_target(view):
                deed += line("who", verb=told[0])
            elif about == self.who and is_simple(deed) and is_simple(told[0]):
                deed = continued(deed, told[0])
            if deed != self.deed:
                del news[about]
        return f"{self.opening}{listed([view.name(each) for each in (self.who, *self.company)])} {deed}."

    def _subject(self) -> int | None:
        """Return whom figures with no name on them will be taken for."""
        known = (self.victim, self.target, self.who, *self.changes)
        return next((each for each in known if each is not None), None)


class Draft:
    """A summary as it is being written. The options are those of `summarise`."""

    def __init__(self, view: EventView, figures: bool, shared: bool) -> None:
        self.view, self.figures, self.shared = view, figures, shared
        self.parts: list[Speech | Paragraph] = []
        self.on_turn: int | None = None  # whose turn began last in this round
        self.defending: tuple[Paragraph, int] | None = None  # the latest of NPCs who only defend, and its phrase's turn
        self.new_turn()

    def new_turn(self) -> None:
        self.play: CardPlayed | None = None  # the latest in this turn
        self.card_name = ""  # that play's
        self.card_named = False  # whether the summary has named it yet
        self.label = ""  # for the figures of the actor's next deed
        self.opening = ""  # for the actor's next sentence
        self.shielded: set[int | None] = set()  # those for whom, it has been said, another steps in
        self.weapon = ""  # of the actor's last blow
        self.last_blow: Blow | None = None
        self.leaving: int | None = None  # who, it has been said, draws free attacks
        self.caught = 0  # how many have been caught by a blow that was meant for another
        self.wounded: dict[int, Paragraph] = {}  # the current play's last wound to each victim
        self.dodge: Paragraph | None = None  # the latest that tells of one
        self.struck: dict[int, Paragraph] = {}  # the last blow on each victim
        self.new_actor()

    @property
    def serial(self) -> int:
        """Return how often the current card was played before in the fight, so that phrases can take turns."""
        return self.play.serial if self.play else 0

    def new_actor(self) -> None:
        """Start a line, and mark it as the place before which the actor's speech goes."""
        self.speech_at = len(self.parts)
        self.last_deed: tuple[int | None, CardPlayed | None] = None, None  # who did it, and in which play
        self.new_paragraph(runs_on=False)

    def new_paragraph(self, *, runs_on: bool = True) -> None:
        self.paragraph = Paragraph(runs_on)
        self.parts.append(self.paragraph)

    def new_aside(self) -> None:
        """Start a paragraph for what time brings, unless the current one is of that kind."""
        if self.paragraph.deed or any(each.cause or each.wounds for each in self.paragraph.changes.values()):
            self.new_paragraph()

    def add_sentence(self, sentence: str) -> None:
        """Add a whole sentence, on a line of its own."""
        self.new_paragraph(runs_on=False)
        self.paragraph.deed, self.last_deed = sentence, (None, None)

    def add_deed(self, who: int, phrase: str, victim: int | None = None, opening: str = "") -> None:
        """Add something that `who` does to the current sentence, if there is room, or start a paragraph with it."""
        paragraph, play = self.paragraph, self.play
        if play and play.who == who:
            opening, self.opening = self.opening or opening, ""
        if not opening and self.has_room(who, victim):
            is_second_blow = paragraph.victim is not None
            paragraph.deed = paragraph.deed + THEN + phrase if is_second_blow else continued(paragraph.deed, phrase)
        else:
            self.new_paragraph()
            paragraph = self.paragraph
            paragraph.who, paragraph.deed, paragraph.opening = who, phrase, opening
            is_next = self.last_deed[1] is not play or victim in self.struck
            paragraph.follows = self.last_deed[0] == who and is_next and not opening
        paragraph.clauses += 1
        paragraph.victim, self.last_deed = victim, (who, play)
        if play and play.other not in (None, who) and self.view.name(play.other) in phrase:
            paragraph.target = play.other
        if self.label and play and play.who == who:
            paragraph.rolls.insert(0, self.label)
            self.label = ""

    def has_room(self, who: int, victim: int | None) -> bool:
        """Return whether the current paragraph's deed can take in another, which must be of the same play."""
        paragraph = self.paragraph
        if paragraph is not self.parts[-1] or paragraph.who != who or paragraph.clauses >= MOST_CLAUSES:
            return False
        if self.last_deed[1] is not self.play:
            return False
        if paragraph.victim is not None:
            return paragraph.victim == victim and "," not in paragraph.deed
        return is_simple(paragraph.deed) and not paragraph.has_changes

    def add_roll(self, roll: int, target: int, who: int, other: int | None) -> None:
        """Show a roll, unless its numbers are hidden or an NPC made it in a play that no person chose."""
        automatic = self.play and self.play.driver != "person" and self.view.combatants[who].npc
        if self.figures and not automatic and self.view.shows_numbers(who, other):
            self.paragraph.rolls.append(line("roll", roll=roll, target=target))

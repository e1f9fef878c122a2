"""Events as the story that the channel reads: people's words, what happened, and what changed, once."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.basics.text import plain
from bot.present.passage import BLEEDING, Gauge, Passage
from bot.present.telling import Teller
from bot.present.wording import line, mode_of
from rules.basics import work
from rules.basics.grid import square_name
from rules.basics.names import listing
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT, GiveWound, SetCondition
from rules.model.scene import Scene
from rules.play.cards import is_dud
from rules.table.authority import is_told

MOST_CLAUSES = 3


@dataclass(frozen=True)
class Words:
    """A person's own, not yet escaped. With no `who`, they are the GM's narration."""

    who: int | None
    text: str


def narrative(
    scene: Scene, events: Sequence[ev.Event], *, reveal: bool = False, figures: bool = True, shared: bool = False
) -> list[Words | str]:
    """Words, and lines of Markdown. Without `figures` it has no rolls or gauges, and the scene may be a later one.

    A `shared` story is read away from the table, and leaves out how a turn came to be played.
    """
    parts = _Narrator(scene, [event for event in events if is_told(event)], reveal, figures, shared).read()
    shown: set[tuple[int, Gauge]] = set()
    for part in reversed(parts):  # a gauge is read as the step ends, so only its last mention is true
        for who, changes in part.changes.items() if isinstance(part, Passage) else ():
            changes.gauges = {gauge: None for gauge in changes.gauges if figures and (who, gauge) not in shown}
            shown |= {(who, gauge) for gauge in changes.gauges}
    told: list[Words | str] = []
    for part in parts:
        told += part.lines(scene, reveal=reveal) if isinstance(part, Passage) else [part]
    return told


def _comes_of(event: ev.Event, who: int, card: str) -> bool:
    if isinstance(event, ev.CheckRolled):
        return event.who == who and (event.purpose == card or event.occasion in ("stated", "stabilise"))
    return isinstance(event, ev.Blow) and event.who == who


class _Narrator:
    """Gathers events into passages. One that needs no special handling is told as `Teller` tells it."""

    def __init__(self, scene: Scene, events: list[ev.Event], reveal: bool, figures: bool, shared: bool) -> None:
        self.shared = shared
        self.scene, self.pack, self.events, self.figures = scene, scene.pack, events, figures
        self.teller = Teller(scene, events, reveal=reveal, brief=True)
        self.condition_names = {condition.name for condition in self.pack.conditions.values()}
        self.parts: list[Words | Passage] = []
        self.now = self._new()
        self.turn_from = 0  # where in `parts` the present actor's plays begin
        self.play: ev.CardPlayed | None = None
        self.opening = ""  # for the actor's next sentence
        self.card_named = False

    def read(self) -> list[Words | Passage]:
        for index, event in enumerate(self.events):
            work.spend(1)
            if not self._is_change(index, event):
                self._deed(index, event)
        return self.parts

    def _new(self) -> Passage:
        self.now = Passage()
        self.parts.append(self.now)
        return self.now

    def _say(self, who: int | None, clause: str, victim: int | None = None) -> None:
        now = self.now
        goes_on = who is not None and now.who == who and len(now.clauses) < MOST_CLAUSES
        goes_on = goes_on and not any("," in each for each in now.clauses[-1:])
        if not (goes_on and (now.victim == victim if now.changes or now.victim is not None else True)):
            now = self._new()
            now.who = who
        if self.play and who == self.play.who and not now.clauses:
            now.opening, self.opening = self.opening, ""
        now.clauses.append(clause)
        now.victim = victim
        other = self.play.other if self.play else None
        now.names_another |= other is not None and other != who and self.teller.name(other) in clause

    def _roll(self, roll: int, target: int, *parties: int | None) -> None:
        """Only for a roll that a person is behind."""
        roller, chosen = self.scene.combatants[parties[0] or 0], self.play and self.play.driver == "person"
        if self.figures and self.teller.open(*parties) and (chosen or not self.play or not roller.npc):
            self.now.rolls.append(line("roll", roll=roll, target=target))

    def _ahead(self, index: int) -> list[ev.Event]:
        """What follows in the same turn, but for cards coming and going."""
        found: list[ev.Event] = []
        for later in range(index + 1, len(self.events)):
            event = self.events[later]
            if isinstance(event, ev.TurnBegan) or (
                self.play and isinstance(event, ev.CardPlayed) and event.who != self.play.who
            ):
                break
            found.append(event)
        return found

    def _is_change(self, index: int, event: ev.Event) -> bool:
        """Notes it, if it is one."""
        match event:
            case ev.WoundTaken(who):
                changes = self.now.of(who)
                changes.wounds.append(event.severity)
                changes.artery |= bool(event.artery)
                gauges = ["pain", "trauma"] + [BLEEDING] * (bool(event.artery) or event.severity == "missing")
                changes.gauges |= dict.fromkeys(map(Gauge, gauges))
            case ev.WoundEffectApplied(who, effect):
                row, changes = self.pack.wound_effects[effect], self.now.of(who)
                changes.gauges |= dict.fromkeys([Gauge(BLEEDING)] * bool(row.bleeding))
                self._note(who, plain(row.name.lower()))
            case ev.ResourceChanged(who, resource):
                if event.origin in ("rule", "strain"):
                    self.now.of(who).gauges[Gauge(resource)] = None
                if event.amount > 0 and not self.now.clauses and event.cause in self.condition_names:
                    self._note(who, line("tells", condition=plain(event.cause)))
            case ev.ConditionGained(who, name):
                before = self.events[index - 1]
                put_on = isinstance(before, ev.Edited) and isinstance(before.edit, SetCondition) and not before.unbidden
                if self.pack.conditions[name].name != self._card_name() and not put_on:
                    self._note(who, self._gained(name))
            case ev.ConditionLost():
                self._lost(index, event)
            case ev.CardDealt(who, card):
                self.now.of(who).others.append(line("dealt", card=plain(self.pack.playable[card].name)))
            case ev.CardExhausted(who, card):
                if self.teller.tell(index).phrase:
                    self.now.of(who).others.append(line("rid", card=plain(self.pack.playable[card].name)))
            case ev.GuardRaised(who) if self.card_named:
                self.now.of(who).others.append(line("on_guard"))
            case _:
                return False
        return True

    def _card_name(self) -> str:
        return self.pack.playable[self.play.card].name if self.play else ""

    def _note(self, who: int, words: str) -> None:
        if words not in (others := self.now.of(who).others):
            others.append(words)

    def _gained(self, name: str) -> str:
        """One that follows from a resource or a sense is a state; one that is put on may be any noun."""
        condition = self.pack.conditions[name]
        derived = condition.at or condition.below
        return plain(condition.name.lower()) if derived else line("is_under", condition=plain(condition.name))

    def _lost(self, index: int, event: ev.ConditionLost) -> None:
        condition, others = self.pack.conditions[event.condition], self.now.of(event.who).others
        name, before = self._gained(event.condition), self.events[index - 1]
        used_up = isinstance(before, ev.CheckRolled | ev.AttackRolled) and before.who == event.who
        if name in others:
            others.remove(name)
        elif not (used_up or condition.successor or self.teller.replaced(index, event)):
            derived = condition.at or condition.below
            if not derived and not self.card_named:  # time has done it, and not what was last told
                others = self._new().of(event.who).others
            others.append(
                line("no_longer", condition=name) if derived else line("ends", condition=plain(condition.name))
            )

    def _deed(self, index: int, event: ev.Event) -> None:
        match event:
            case ev.TurnBegan():
                self.play, self.opening, self.card_named = None, "", False
                self._new()
                self.turn_from = len(self.parts) - 1
            case ev.CardPlayed():
                self._played(index, event)
            case ev.Moved(pushed=False, led_by=None):
                self._moved(index, event)
            case ev.AttackRolled() | ev.Struck():
                self._blow(index, event)
            case ev.CheckRolled():
                self._check(index, event)
            case ev.Joined(who) if self.scene.combatants[who].cued and not self.scene.combatants[who].role:
                self._arrivals(event)
            case ev.Manoeuvred() | ev.Stabilised():
                pass  # the free attack tells of the one, and the check of the other
            case ev.Bled(who):
                if self.figures:  # a sentence of its own, since it is none of their doing
                    self._new()
                    self._say(who, self.teller.tell(index).phrase)
            case ev.Died(who) if isinstance(self.events[index - 1], ev.Bled):
                self._say(who, line("bleeds_to_death"))
            case _:
                if isinstance(event, ev.WentDown | ev.Died) and event.who in self.now.changes:
                    self.now.of(event.who).others.clear()  # the downed have no use for conditions
                told = self.teller.tell(index)
                if told.say:
                    self.parts.append(Words(told.who, told.say))
                    self._new()
                    self.turn_from = len(self.parts) - 1
                if told.phrase:
                    self._say(told.who, told.phrase)
                if isinstance(event, ev.Edited) and event.unbidden and not told.phrase:
                    self._new()
                elif isinstance(event, ev.Edited) and isinstance(event.edit, GiveWound):
                    self.now.victim = event.edit.who

    def _arrivals(self, event: ev.Joined) -> None:
        """Those whom cues bring for one side in a step are told of together, where the first comes."""
        wave = [each for each in self.events if isinstance(each, ev.Joined) and each.side == event.side]
        if wave[0] is event:
            names = plain(listing(self.scene.combatants[each.who].name for each in wave))
            verb = "joins" if len(wave) == 1 else "join"
            self._say(None, line("arrive", names=names, verb=verb, side=plain(event.side or "")))

    def _played(self, index: int, event: ev.CardPlayed) -> None:
        if self.play and self.play.who != event.who:
            self._new()
            self.turn_from = len(self.parts) - 1
        if event.say:  # ahead of any move that led up to it
            self.parts.insert(self.turn_from, Words(event.who, event.say))
            self.turn_from += 1
        card, self.play = self.pack.playable[event.card], event
        if self.teller.begins_orders(index, event) and not self.shared:
            self.opening = line("on_orders")
        own = []
        for later in self._ahead(index):
            if isinstance(later, ev.CardPlayed):
                break
            own.append(later)
        # A blow or a check says which card it came from.
        told_later = any(_comes_of(each, event.who, card.name) for each in own[:3])
        self.card_named = False
        if is_dud(self.scene, event.card):
            self._say(event.who, line("shakes_off", card=plain(card.name)))
        elif (
            not told_later
            and (phrase := self.teller.play(event, worked=True))
            and not (event.card == ACT and event.say)
        ):
            self._say(event.who, phrase)
            self.card_named = True

    def _moved(self, index: int, event: ev.Moved) -> None:
        """A move that leads straight to a blow only opens its sentence."""
        after = next((each for each in self._ahead(index) if not isinstance(each, ev.CardPlayed)), None)
        square = square_name(event.end)
        if isinstance(after, ev.AttackRolled) and after.who == event.who and not self.opening:
            far = mode_of(self.scene, after) == "ranged"
            self.opening = line("from_square", square=square) if far else line("closing_in")
            if self.now.clauses:
                self._new()
        else:
            runs = self.play and "sprint" in self.pack.playable[self.play.card].tags
            self._say(event.who, line("sprints" if runs else "moves", square=square))

    def _blow(self, index: int, blow: ev.AttackRolled | ev.Struck) -> None:
        self._say(blow.who, self.teller.tell(index).phrase, blow.other)
        self.now.blows += 1
        if isinstance(blow, ev.AttackRolled) and blow.free:
            self.now.notes.append(line("free_attack"))
        elif self.play and self.play.who == blow.who != blow.other and not self.card_named:
            self.now.notes += [plain(self._card_name())] * ("innate" not in self.pack.playable[self.play.card].tags)
            self.card_named = True
        if isinstance(blow, ev.AttackRolled):
            self._roll(blow.roll, blow.needed, blow.who, blow.other)

    def _escapes(self, who: int, verb: str) -> None:
        now = self.now
        if now.clauses and not now.changes and now.clauses[-1].endswith(line("on", other=self.teller.name(who))):
            now.clauses[-1] += line("who", verb=verb)
        else:
            self._say(who, verb)

    def _check(self, index: int, check: ev.CheckRolled) -> None:
        """One whose outcome has words of its own, or that changes nothing, is left to Why?."""
        who, play, card = check.who, self.play, plain(check.purpose)
        own_card = play is not None and play.who == who and check.purpose == self._card_name()
        clause, victim = "", None
        match check.occasion:
            case "stated":
                clause = self.teller.tell(index).phrase
            case "casting" | "card" if play and own_card and not self.card_named:
                failure = "miscasts" if isinstance(self.pack.playable[play.card], Spell) else "fumbles"
                on = "" if play.other in (None, who) else line("on", other=self.teller.name(play.other))
                strikes = [each for each in self._ahead(index)[:2] if isinstance(each, ev.Blow)]
                victim = strikes[0].other if strikes and check.passed else None
                success = self.teller.play(
                    ev.CardPlayed(who, None, play.card, play.driver) if strikes else play, worked=True
                )
                clause, self.card_named = success if check.passed else line(failure, card=card, on=on), True
            case "card" if check.passed and play and play.who != who:
                self._escapes(who, line("resists"))
            case "card" if not check.passed and not (play and check.purpose == self._card_name()):
                self._new()  # a condition's doing, and not that of what was last told
            case "dodging" if check.passed:
                self._escapes(who, line("dodges"))
            case "keep_footing" if check.passed:
                self._say(who, line("keeps_footing"))
            case "stay_alive" if check.passed:
                self._say(who, line("holds_on"))
            case "stabilise":
                saved = next(
                    (each for each in self.events[index + 1 : index + 4] if isinstance(each, ev.Stabilised)), None
                )
                patient = saved.who if saved and check.passed else play.other if play and play.who == who else None
                other = line("the_dying") if patient is None else self.teller.name(patient)
                clause = line("stabilises" if check.passed else "cannot_stabilise", other=other)
        if clause:
            self._say(who, clause, victim)
            self._roll(check.roll, check.target, who, check.opponent)

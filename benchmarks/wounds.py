"""Counts how often wounds come up for the party's characters, and what the party does about them."""

from collections import Counter
from dataclasses import dataclass, field

from benchmarks.trials import Trial
from rules.combat.attacks import AIMED
from rules.content.pack import Pack
from rules.content.references import techniques
from rules.model import events as ev
from rules.model.commands import PLAYERS
from rules.model.state import Combatant, Encounter
from rules.tools.simulation import Tally, count, play_outs
from rules.util.terms import RANK, Severity

BLEEDS, IN_PAIN, DUD, LOST, RUINED = "bleeds", "in pain", "dud", "dead or severed", "dead or critical"
HEAD, JOINTS, LEGS, TORSO, ELSEWHERE = "head", "hands or elbows", "legs", "torso", "elsewhere"
_LASTING: dict[str, Severity] = {LOST: "missing", RUINED: "broken"}


@dataclass
class Wounds:
    tally: Tally = field(default_factory=Tally)
    characters: int = 0  # one for each in each fight
    marks: Counter[str] = field(default_factory=Counter)  # of those characters
    plays: Counter[str] = field(default_factory=Counter)  # the party's, by card
    aims: Counter[str] = field(default_factory=Counter)  # the party's to-hit rolls whose place was freely chosen

    def __add__(self, other: "Wounds") -> "Wounds":
        return Wounds(*(getattr(self, name) + getattr(other, name) for name in vars(self)))

    def most_played(self, pack: Pack) -> tuple[str, int]:
        """The name of the item or technique that was played most, and how often."""
        card = max([*pack.items, *techniques(pack)], key=self.plays.__getitem__)
        return pack.playable[card].name, self.plays[card]


def watch(trial: Trial, fights: int, seed: int) -> Wounds:
    pack, found = trial.pack(), Wounds()
    start = trial.encounter(pack)
    for end, events in play_outs(pack, start, fights, seed):
        count(pack, found.tally, start, end, events)
        party = {who.id for who in end.combatants if who.side == PLAYERS}
        marks = {(who, mark) for who in party for mark in _lasting_marks(end.combatants[who])}
        for event in events:
            if isinstance(event, ev.Personal) and event.who in party:
                marks.add((event.who, _mark(pack, event)))
                if isinstance(event, ev.CardPlayed):
                    found.plays[event.card] += 1
                elif isinstance(event, ev.AttackRolled) and AIMED in dict(event.reasons):
                    found.aims[_region(pack, end, event)] += 1
        found.characters += len(party)
        found.marks.update(mark for _, mark in marks if mark)
    return found


def _lasting_marks(who: Combatant) -> list[str]:
    worst = max([RANK[wound.severity] for wound in who.wounds], default=0)
    return [mark for mark, least in _LASTING.items() if who.status == "dead" or worst >= RANK[least]]


def _mark(pack: Pack, event: ev.Personal) -> str:
    match event:
        case ev.Bled():
            return BLEEDS
        case ev.ConditionGained() if "pain" in pack.conditions[event.condition].at:
            return IN_PAIN
        case ev.CardDealt() if "involuntary" in pack.cards[event.card].tags:
            return DUD
    return ""


def _region(pack: Pack, encounter: Encounter, blow: ev.AttackRolled) -> str:
    kind = pack.bodies[encounter.combatants[blow.other or 0].sheet.body].locations[blow.location].kind
    if kind == "arm" and blow.part in ("hand", "thumb", "fingers", "elbow"):
        return JOINTS
    return {"head": HEAD, "leg": LEGS, "torso": TORSO}.get(kind, ELSEWHERE)

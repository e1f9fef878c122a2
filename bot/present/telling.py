"""Each event in words. This is the one place to extend for a new kind of event."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import assert_never

from bot.basics.text import plain
from bot.present.describe import (
    amount_text,
    condition_effects,
    counted,
    level_text,
    reasons_text,
    signed,
    wound_effect_text,
)
from bot.present.edits import edit_text, undo_text
from bot.present.wording import WORDING, narrate, spot
from rules.basics.grid import square_name
from rules.basics.terms import Reasons, Severity, words
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT, PASS
from rules.model.scene import Scene
from rules.table.authority import is_told


@dataclass(slots=True)
class Told:
    """`phrase` follows the name of `who`, or stands alone without one. A compact telling uses nothing else."""

    who: int | None = None
    phrase: str = ""
    meaning: str = ""  # what the phrase means for play
    numbers: str = ""  # a line of its own, under the phrase
    why: str = ""  # the arithmetic
    say: str = ""
    headline: bool = False


def _against(roll: int, target: int) -> str:
    return f"**{roll}**, {'below' if roll < target else 'not below'} {target}"


def _sum(reasons: Reasons, target: int) -> str:
    raw = sum(amount for _, amount in reasons)
    return reasons_text(reasons) + ("" if raw == target else f"; {raw} counts as {target}")


def severity_text(severity: Severity) -> str:
    text = WORDING.severities[severity]
    return text if severity == "minor" else f"**{text}**"


def wounds_of(events: Sequence[ev.Event], index: int) -> list[ev.WoundTaken]:
    """The wounds given by the blow at this index. A counter-blow may come between them."""
    blow, wounds = events[index], []
    if isinstance(blow, ev.Blow) and blow.worst:
        for event in events[index + 1 :]:
            if isinstance(event, ev.TurnBegan) or (isinstance(event, ev.Blow) and event.other == blow.other):
                break
            if isinstance(event, ev.WoundTaken) and event.who == blow.other:
                wounds.append(event)
    return wounds


class Teller:
    """The scene may be later than the events, so it is asked only for names and definitions."""

    def __init__(
        self,
        scene: Scene,
        events: Sequence[ev.Event],
        *,
        reveal: bool,
        brief: bool = False,
        confidants: Container[int] = (),
    ) -> None:
        self.brief = brief  # only the phrases will be read, so the numbers of blows and wounds are not worked out
        self.scene, self.pack, self.events, self.reveal = scene, scene.pack, events, reveal
        self.confidants = confidants  # the combatants whose secrets the reader shares

    def name(self, who: int | None) -> str:
        return "someone" if who is None else plain(self.scene.combatants[who].name)

    def open(self, *parties: int | None) -> bool:
        """Whether numbers that involve these combatants may be shown."""
        return self.reveal or not any(who is not None and self.scene.combatants[who].hidden for who in parties)

    def tell(self, index: int) -> Told:
        event, pack = self.events[index], self.pack
        if not is_told(event, self.confidants):
            return Told()
        match event:
            case ev.Started():
                return Told()
            case ev.Joined(who):
                return Told(who, f"joins {plain(self.scene.combatants[who].side)}")
            case ev.InitiativeRolled(who, rolls):
                dice = f"{len(rolls)}d{pack.numbers.initiative_die}, one die for each 10 AGL"
                why = f"{self.name(who)}'s initiative: {' + '.join(map(str, rolls)) or 0} = **{sum(rolls)}** ({dice})"
                return Told(why=why if self.open(who) else "")
            case ev.RoundBegan(number):
                return Told(phrase=f"**{round_name(number)}**")
            case ev.TurnBegan() | ev.Signal():
                return Told()
            case ev.CardsDrawn(who, cards):
                return Told(why=f"{self.name(who)} draws {self._cards(cards)}")
            case ev.CardsDiscarded(who, cards, by_card):
                return Told(why=f"{self.name(who)} discards {self._cards(cards)}" * by_card)
            case ev.TurnLost(who, cause):
                return Told(who, f"**loses the turn** ({plain(cause) or 'skipped by the GM'})")
            case ev.CardPlayed():
                return self._card(index, event)
            case ev.Moved(who, _, end, pushed):
                return Told(who, f"{'is pushed' if pushed else 'moves'} to {square_name(end)}")
            case ev.Manoeuvred(who, other, score, held):
                phrase = f"{'fails to slip' if score < held else 'slips'} away from {self.name(other)}"
                if not self.open(who, other):
                    return Told(who, phrase)
                scores = f"manoeuvre {score:.3g} against {held:.3g}"
                basis = "from agility, position and mobility; a lower score gives a free attack"
                return Told(who, phrase, scores, why=f"{self.name(who)} leaves {self.name(other)}: {scores} ({basis})")
            case ev.CheckRolled():
                return self._check(event)
            case ev.AttackRolled() | ev.Struck():
                return self._blow(index, event)
            case ev.DamageRolled():
                return Told(why=self._damage(event) if self.open(event.who, event.other) else "")
            case ev.WoundTaken():
                return Told() if self.brief else self._wound(index, event)
            case ev.WoundEffectApplied(who, effect):
                row = pack.wound_effects[effect]
                return Told(who, f"suffers **{plain(row.name)}**", wound_effect_text(row) if self.open(who) else "")
            case ev.Bled(who, amount, left):
                if not self.open(who):
                    return Told(who, "bleeds")
                lost, rest = amount_text(pack.resources["blood"], amount), level_text(pack.resources["blood"], left)
                return Told(who, f"bleeds {lost} ({rest} left)", why=f"{self.name(who)} bleeds {lost}, leaving {rest}")
            case ev.ResourceChanged():
                return self._resource(event)
            case ev.ConditionGained(who, name):
                condition = pack.conditions[name]
                meaning = condition_effects(pack, condition) if self.open(who) and not self.brief else ""
                return Told(who, f"gains **{plain(condition.name)}**", meaning)
            case ev.ConditionLost(who, name):
                if self._replaced(index, event):
                    return Told()
                return Told(who, f"no longer has {plain(pack.conditions[name].name)}")
            case ev.GuardRaised(who, amount):
                return Told(who, "braces for the next blow", f"{signed(amount)} guard" if self.open(who) else "")
            case ev.WeaponChanged(who, weapon):
                return Told(
                    who, f"takes up the {plain(pack.weapons[weapon].name if weapon in pack.weapons else weapon)}"
                )
            case ev.CardDealt(who, name):
                card = pack.playable[name]
                return Told(who, f"is dealt **{plain(card.name)}**", plain(card.text.rstrip(".")))
            case ev.CardExhausted(who, name):
                played = any(isinstance(e, ev.CardPlayed) and (e.who, e.card) == (who, name) for e in self.events)
                return Told() if played else Told(who, f"is rid of {self._cards([name])}")
            case ev.WentDown(who, how):
                return Told(who, WORDING.downfalls[how])
            case ev.Stabilised(who):
                return Told(who, "is **stabilised**")
            case ev.Died(who):
                return Told(who, "**dies**")
            case ev.LeftFight(who, way):
                return Told(who, WORDING.exits[way])
            case ev.Paused(reason, detail):
                return Told(phrase=f"{WORDING.pauses[reason]} {plain(detail)}".strip())
            case ev.Resumed():
                return Told(phrase="The fight goes on.")
            case ev.DrawOffered(rounds):
                return Told(phrase=f"Nobody has been wounded for {counted(rounds, 'round')}. The GM may call a draw.")
            case ev.Ended(winner, by_gm):
                ending = "The GM ends the encounter." if by_gm else "Nobody is left standing."
                return Told(phrase=f"**Victory for {plain(winner)}.**" if winner else ending)
            case ev.Edited():
                return Told(phrase=edit_text(self.scene, event, reveal=self.reveal))
            case ev.Reminded():
                return Told()
            case ev.DeadlineMissed(who):
                return Told(who, "**runs out of time**")
            case ev.OrdersLapsed(who):
                return Told(who, "cannot follow their orders as things stand, and **waits for a decision**")
            case ev.Presence(user, True):
                return Told(phrase=f"<@{user}> is **away**: their turns play by themselves until they next act.")
            case ev.Presence(user):
                return Told(phrase=f"<@{user}> is **back**, and will be called to their next turn.")
            case ev.Doomed(who):
                return Told(who, "is **about to die**")
            case ev.Undone():
                return Told(phrase=undo_text(self.scene, event))
            case ev.SideMade(side):
                return Told(
                    phrase=f"**{plain(side)}** is a new side, at odds with all others. `/gm place` changes sides."
                )
            case ev.Displaced(who, to):
                return Told(who, f"is moved to {square_name(to)}, the nearest free square")
            case ev.Spoke(who, say):
                return Told(who, say=say)
            case ev.StoodUp(who):
                return Told(who, "is **back on their feet**")
            case ev.StaysOut(who, state):
                return Told(who, WORDING.still[state])
            case _:
                assert_never(event)

    def _cards(self, cards: Iterable[str]) -> str:
        return plain(", ".join(self.pack.playable[card].name for card in cards))

    def _first_of_turn(self, index: int, event: ev.CardPlayed) -> bool:
        mine = (
            e
            for e in reversed(self.events[:index])
            if isinstance(e, ev.CardPlayed | ev.TurnBegan) and e.who == event.who
        )
        earlier = next(mine, None)
        return not (isinstance(earlier, ev.CardPlayed) and earlier.driver == event.driver)

    def _card(self, index: int, event: ev.CardPlayed) -> Told:
        card = self.pack.playable[event.card]
        on = f" on {self.name(event.other)}" if event.other not in (None, event.who) and not card.move else ""
        if "innate" not in card.tags:
            phrase = f"{'casts' if isinstance(card, Spell) else 'plays'} **{plain(card.name)}**{on}"
        else:
            # Most actions are told by what they cause.
            phrase = {PASS: "passes", ACT: "acts"}.get(event.card, "")
            if not phrase and not card.attack and on:
                phrase = f"uses {plain(card.name)}{on}"
        # That a creature has orders is the GM's secret.
        if event.driver == "orders" and self.scene.combatants[event.who].owner and self._first_of_turn(index, event):
            phrase = " and ".join(filter(None, ["follows orders", phrase]))
        return Told(event.who, phrase, say=event.say)

    def _check(self, event: ev.CheckRolled) -> Told:
        purpose = WORDING.occasions[event.occasion].format(purpose=plain(event.purpose)).removeprefix("()")
        check = f"{event.stat.upper()} check {purpose}".strip()
        told = Told(event.who, f"{'passes' if event.passed else 'fails'} the {check}")
        if self.open(event.who):
            roll = f"{_against(event.roll, event.target)} ({_sum(event.reasons, event.target)})"
            told.numbers, told.why = f"Rolled {roll}", f"{self.name(event.who)}'s {check}: {roll}"
        return told

    def _blow(self, index: int, blow: ev.AttackRolled | ev.Struck) -> Told:
        victim = self.scene.combatants[blow.who if blow.other is None else blow.other]
        part = next((wound.part for wound in wounds_of(self.events, index) if wound.severity == blow.worst), None)
        told = Told(blow.who, narrate(self.scene, blow, victim, part), headline=True)
        if isinstance(blow, ev.AttackRolled) and blow.free:
            told.phrase += " (free attack)"
        if self.brief:
            return told
        told.why = f"**{self.name(blow.who)} against {self.name(victim.id)}**, with {plain(blow.weapon)}"
        if not self.open(blow.who, blow.other):
            outcome = blow.outcome if isinstance(blow, ev.AttackRolled) else "hit"
            told.why += f": {outcome}. The GM keeps these numbers hidden."
            return told
        if isinstance(blow, ev.AttackRolled):
            defence = [("their guard", -blow.guard), ("their armour", blow.armour)]
            reasons = [*blow.reasons, *(reason for reason in defence if reason[1])]
            told.numbers = f"To hit {_against(blow.roll, blow.needed)} ({_sum(reasons, blow.needed)})"
            told.why += f"\n{told.numbers}: {blow.outcome}"
            if blow.guard_reasons:
                told.why += f"\nTheir guard is {blow.guard} ({reasons_text(blow.guard_reasons)})"
        chosen = "aimed" if blow.location_roll is None else f"rolled {blow.location_roll}"
        told.why += f"\nLocation: {words(blow.location)} ({chosen})"
        return told

    def _damage(self, event: ev.DamageRolled) -> str:
        numbers, line = self.pack.numbers, f"Damage {_against(event.roll, event.dp)} (DP)"
        if event.excess is None:
            return f"{line}. Part roll {event.part_roll}"
        return (
            f"{line} by {counted(event.degrees, 'degree')} of {numbers.degree}. Part roll {event.part_roll}\n"
            f"Excess **{signed(event.excess).lstrip('+')}** = "
            f"(damage {event.damage} + degrees {event.degrees} − armour {event.armour}) × the location's factor − "
            f"{numbers.armour_threshold:g} × armour. Effects begin at {numbers.minor_excess}, "
            f"{numbers.moderate_excess} and {numbers.severe_excess}"
        )

    def _wound(self, index: int, event: ev.WoundTaken) -> Told:
        part = None if event.severity == "missing" else event.part  # the whole limb goes
        place = spot(self.scene, self.scene.combatants[event.who], event.location, part)
        severity = severity_text(event.severity)
        notes = " (flesh wounds add up)" * event.from_flesh_wounds + ", **artery opened**" * bool(event.artery)
        told = Told(numbers=f"{place.capitalize()}: {severity}{notes}")
        if self.open(event.who):
            pain, trauma = (
                amount_text(self.pack.resources[name], amount)
                for name, amount in (("pain", event.pain), ("trauma", event.trauma))
            )
            told.why = f"{told.numbers}. Pain +{pain}, trauma +{trauma}"
            if event.artery:
                told.why += f", bleeding {amount_text(self.pack.resources['blood'], event.artery)} a turn"
        for earlier in reversed(self.events[:index]):
            if isinstance(earlier, ev.WoundTaken):
                break
            if isinstance(earlier, ev.DamageRolled) and self.open(earlier.who, earlier.other):
                told.numbers = f"Damage {_against(earlier.roll, earlier.dp)}: {severity}, {place}{notes}"
                break
        return told

    def _resource(self, event: ev.ResourceChanged) -> Told:
        resource = self.pack.resources[event.resource]
        change = f"{'gains' if event.amount > 0 else 'loses'} "
        if self.open(event.who):
            change += f"{amount_text(resource, abs(event.amount))} "
        change += plain(resource.name.lower())
        cause = WORDING.origins[event.origin].format(cause=plain(event.cause))
        why = f"{self.name(event.who)} {change} ({cause})"
        # Morale moves with every injury and every fall. Unless a card moved it, its conditions tell enough.
        quiet = event.origin not in ("rule", "strain")
        return Told(event.who, "" if quiet else change, cause, why=why if self.open(event.who) else "")

    def _replaced(self, index: int, lost: ev.ConditionLost) -> bool:
        """Whether another rung of the same ladder takes its place at once."""
        old = self.pack.conditions[lost.condition]
        for later in self.events[index:]:
            if not isinstance(later, ev.ConditionLost | ev.ConditionGained | ev.CardDealt) or later.who != lost.who:
                break
            if isinstance(later, ev.ConditionGained):
                new = self.pack.conditions[later.condition]
                if new.ladder == old.ladder and new.at.keys() & old.at.keys():
                    return True
        return False


def round_name(number: int) -> str:
    return f"Round {number}" if number else "Ambush"

"""Why?: every event of a step in a few words, in the order in which it happened, with the working of its numbers."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import assert_never

from bot.basics.text import plain
from bot.present import workings
from bot.present.describe import condition_effects, counted, level_text, signed, wound_effect_text
from bot.present.edits import edit_text, undo_text
from bot.present.layout import GAP
from bot.present.sums import measure, say
from bot.present.telling import Teller
from bot.present.wording import WORDING, spot
from rules.basics import work
from rules.basics.grid import square_name
from rules.content.definitions import Spell
from rules.content.pack import Pack
from rules.model import events as ev
from rules.model.commands import ACT, PASS, Narrate
from rules.model.scene import Scene
from rules.play.gear import weapon_called
from rules.table.authority import is_told

MEANING = "meaning_"  # in the wording, before a word that the glossary explains


def arithmetic(
    scene: Scene, events: Sequence[ev.Event], *, reveal: bool = False, confidants: Container[int] = ()
) -> list[str]:
    """`reveal` shows hidden creatures' numbers, and `confidants` are those whose secrets the reader shares."""
    explainer = _Explainer(scene, reveal)
    lines: list[str] = []
    for event in events:
        work.spend(3)
        for line in explainer.lines(event) if is_told(event, confidants) else ():
            if line != GAP or (lines and lines[-1] != GAP):
                lines.append(line)
    return lines[:-1] if lines[-1:] == [GAP] else lines


def glossary(pack: Pack, lines: Sequence[str]) -> list[str]:
    """What the rules' own words in these lines mean, for someone who has not read them."""
    used = set(re.findall(r"\w+", " ".join(lines)))
    meanings = [
        say(key, numbers=pack.numbers)
        for key in WORDING.why
        if key.startswith(MEANING) and key.removeprefix(MEANING) in used
    ]
    return [GAP, say("glossary"), *dict.fromkeys(meanings)] if meanings else []


class _Explainer:
    """The scene may be later than the events, so it is asked only for names, definitions and who is hidden."""

    def __init__(self, scene: Scene, reveal: bool) -> None:
        self.scene, self.pack, self.reveal = scene, scene.pack, reveal
        self.parties: tuple[int, int | None] | None = None  # of the latest heading
        self.ordered: set[int] = set()
        self.played: set[tuple[int, str]] = set()

    def name(self, who: int | None) -> str:
        return say("someone") if who is None else plain(self.scene.combatants[who].name)

    def open(self, *parties: int | None) -> bool:
        """Whether numbers that involve these combatants may be shown."""
        return self.reveal or not any(who is not None and self.scene.combatants[who].hidden for who in parties)

    def tell(self, phrase: str, who: int, /, **blanks: object) -> list[str]:
        return [say(phrase, who=self.name(who), **blanks)]

    def lines(self, event: ev.Event) -> list[str]:
        pack = self.pack
        match event:
            case ev.Started() | ev.Reminded() | ev.Signal() | ev.Spoke():
                return []
            case ev.TurnBegan(who):
                self.ordered.discard(who)
                return [GAP]
            case ev.RoundBegan(number):
                return [GAP, say("round" if number else "ambush", number=number)]
            case (
                ev.GroundLaid() | ev.GoalChanged() | ev.CueFailed() | ev.RulingAsked() | ev.RulingMade()
                | ev.Moved(led_by=int()) | ev.LeftFight() | ev.Died()
            ):  # fmt: skip
                return self._as_told(event)
            case ev.Joined(who):
                return self.tell("joins", who, side=plain(event.side or self.scene.combatants[who].side))
            case ev.InitiativeRolled(who, rolls):
                dice = " + ".join(map(str, rolls)) + " = " if len(rolls) > 1 else ""
                return self.tell("initiative", who, sum=f"{dice}{sum(rolls)}") if self.open(who) else []
            case ev.TurnLost(who, cause):
                return self.tell("loses_turn" if cause else "skipped", who, cause=plain(cause))
            case ev.CardPlayed():
                return self._orders(event) + self._card(event)
            case ev.Moved(who, start, end, pushed):
                return self.tell("pushed" if pushed else "moves", who, start=square_name(start), end=square_name(end))
            case ev.Manoeuvred():
                return self._manoeuvre(event)
            case ev.CheckRolled():
                return self._check(event)
            case ev.AttackRolled() | ev.Struck():
                return self._blow(event)
            case ev.DamageRolled():
                return self._damage(event)
            case ev.WoundTaken():
                return self._wound(event)
            case ev.WoundEffectApplied(who, name):
                effect = pack.wound_effects[name]
                return self._comes_by("suffers", who, effect.name, wound_effect_text(effect))
            case ev.Bled(who, amount, left):
                if not self.open(who):
                    return self.tell("bleeds", who)
                blood = pack.resources["blood"]
                told = self.tell("bleeds_by", who, amount=measure(blood, amount), left=level_text(blood, left))
                return told + workings.bleeding(pack, event)
            case ev.ResourceChanged(who, name, amount, cause):
                if not self.open(who) and event.origin not in ("rule", "strain"):
                    return []  # morale goes by set amounts of blood, which could be counted
                resource = pack.resources[name]
                what = f"{measure(resource, abs(amount))} " * self.open(who) + plain(resource.name.lower())
                cause = WORDING.origins[event.origin].format(cause=plain(cause))
                return self.tell("gains" if amount > 0 else "loses", who, what=what, cause=cause)
            case ev.ConditionGained(who, name):
                condition = pack.conditions[name]
                return self._comes_by("condition", who, condition.name, condition_effects(pack, condition))
            case ev.ConditionLost(who, name):
                return self.tell("condition_ends", who, name=plain(pack.conditions[name].name))
            case ev.GuardRaised(who, amount):
                return self.tell("braces_by" if self.open(who) else "braces", who, amount=signed(amount))
            case ev.WeaponChanged(who, weapon):
                return self.tell(
                    "takes_up", who, name=plain(weapon_called(self.scene, self.scene.combatants[who], weapon).name)
                )
            case ev.CardDealt(who, card):
                return self.tell("dealt", who, cards=self._cards([card]))
            case ev.CardExhausted(who, card):
                return [] if (who, card) in self.played else self.tell("rid_of", who, cards=self._cards([card]))
            case ev.CardsDrawn(who, cards):
                return self.tell("draws", who, cards=self._cards(cards))
            case ev.CardsDiscarded(who, cards, by_card):
                return self.tell("discards", who, cards=self._cards(cards)) if by_card else []
            case ev.WentDown(who, how):
                return [f"{self.name(who)} {WORDING.downfalls[how]}"]
            case ev.StaysOut(who, state):
                return [f"{self.name(who)} {WORDING.still[state]}"]
            case ev.Stabilised() | ev.Doomed() | ev.StoodUp() | ev.DeadlineMissed() | ev.OrdersLapsed():
                return self.tell(event.kind, event.who)
            case ev.Stanched() | ev.Roused() | ev.Protecting() | ev.Interposed():
                return self.tell(event.kind, event.who, other=self.name(event.other))
            case ev.FateSpent(who, spared):
                return self.tell(event.kind, who, severity=WORDING.severities[spared])
            case ev.Displaced(who, to):
                return self.tell("displaced", who, end=square_name(to))
            case ev.Paused(reason, detail):
                return [GAP, f"{WORDING.pauses[reason]} {plain(detail)}".strip()]
            case ev.Resumed():
                return [say("resumed")]
            case ev.DrawOffered(rounds):
                return [say("draw_offered", rounds=counted(rounds, "round"))]
            case ev.Ended(winner, by_gm):
                return [
                    GAP,
                    say("victory" if winner else "ended" if by_gm else "nobody_left", side=plain(winner or "")),
                ]
            case ev.Edited(edit):
                text = "" if isinstance(edit, Narrate) else edit_text(self.scene, event, reveal=self.reveal)
                return [text] if text else []
            case ev.Undone():
                return [undo_text(self.scene, event)]
            case ev.Presence(user, away):
                return [say("away" if away else "back", user=user)]
            case ev.SideMade(side):
                return [say("side_made", side=plain(side))]
            case _:
                assert_never(event)

    def _as_told(self, event: ev.Event) -> list[str]:
        """For those that have no arithmetic."""
        told = Teller(self.scene, [event], reveal=self.reveal).tell(0)
        return [told.phrase if told.who is None else f"{self.name(told.who)} {told.phrase}"] if told.phrase else []

    def _cards(self, cards: Iterable[str]) -> str:
        return plain(", ".join(self.pack.playable[card].name for card in cards))

    def _comes_by(self, phrase: str, who: int, name: str, meaning: str) -> list[str]:
        return [say(phrase, who=self.name(who), name=plain(name)) + f": {meaning}" * self.open(who)]

    def _orders(self, event: ev.CardPlayed) -> list[str]:
        # That a creature has orders is the GM's secret.
        if event.driver != "orders" or not self.scene.combatants[event.who].owner or event.who in self.ordered:
            return []
        self.ordered.add(event.who)
        return self.tell("follows_orders", event.who)

    def _card(self, event: ev.CardPlayed) -> list[str]:
        self.played.add((event.who, event.card))
        card = self.pack.playable[event.card]
        if event.card in (PASS, ACT):
            return self.tell("passes" if event.card == PASS else "acts", event.who)
        aimed = event.other not in (None, event.who) and not card.move
        if "innate" in card.tags and (card.attack or not aimed):
            return []  # what it causes tells of it
        phrase = "casts" if isinstance(card, Spell) else "uses" if "innate" in card.tags else "plays"
        on = say("on", other=self.name(event.other)) * aimed
        return self.tell(phrase, event.who, card=plain(card.name), on=on)

    def _manoeuvre(self, event: ev.Manoeuvred) -> list[str]:
        mover, holder = self.name(event.who), self.name(event.other)
        lines = [GAP, say("breaks_away", who=mover, other=holder)]
        if self.open(event.who, event.other):
            lines += workings.manoeuvre(self.pack.numbers, event, mover, holder)
        return [*lines, say("caught" if event.score < event.holder_score else "slips", who=mover, other=holder)]

    def _check(self, event: ev.CheckRolled) -> list[str]:
        purpose = WORDING.occasions[event.occasion].format(purpose=plain(event.purpose)).removeprefix("()")
        heading = say("check", who=self.name(event.who), stat=event.stat.upper(), purpose=purpose).strip()
        if self.open(event.who, event.opponent):
            return [heading, *workings.check(event)]
        return [f"{heading}: {say('passed' if event.passed else 'failed')}"]

    def _blow(self, blow: ev.AttackRolled | ev.Struck) -> list[str]:
        self.parties = blow.who, blow.other
        attack = blow if isinstance(blow, ev.AttackRolled) else None
        phrase = "free_blow" if attack and attack.free else "blow"
        phrase = "hazard" if isinstance(blow, ev.Struck) and blow.by_ground else phrase
        heading = [GAP, *self.tell(phrase, blow.who, other=self.name(blow.other), weapon=plain(blow.weapon))]
        if not self.open(blow.who, blow.other):
            return [*heading, say("hidden", result=say(attack.outcome if attack else "hit").capitalize())]
        # Where a blow would have landed matters only if it lands, or if the armour there is among its terms.
        placed = attack is None or attack.outcome == "hit" or attack.armour or attack.location_roll is None
        return (
            heading
            + (workings.location(blow) if placed else [])
            + (workings.to_hit(attack, self.name(blow.other)) if attack else [])
        )

    def _damage(self, event: ev.DamageRolled) -> list[str]:
        interrupted, self.parties = self.parties != (event.who, event.other), (event.who, event.other)
        lines = [GAP, *self.tell("blow_goes_on", event.who, other=self.name(event.other))] if interrupted else []
        if self.open(event.who, event.other):
            return lines + [GAP] * (event.force is None) + workings.damage(self.scene, event)
        return lines

    def _wound(self, wound: ev.WoundTaken) -> list[str]:
        part = None if wound.severity == "missing" else wound.part  # the whole limb goes
        place = spot(self.scene, self.scene.combatants[wound.who], wound.location, part)
        phrase = "merged_wound" if wound.from_flesh_wounds else "wound"
        lines = self.tell(phrase, wound.who, place=place, severity=WORDING.severities[wound.severity])
        if not self.open(wound.who):
            return lines + [say("artery")] * bool(wound.artery)
        lines += [say("artery_by", amount=measure(self.pack.resources["blood"], wound.artery))] * bool(wound.artery)
        return lines + workings.toll(self.pack, wound)

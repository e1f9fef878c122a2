"""Each event in words, with the numbers that `detail:full` shows. A new kind of event gets its words here."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import assert_never

from bot.basics.text import clip, plain
from bot.present.describe import (
    amount_text,
    condition_effects,
    counted,
    level_text,
    reasons_text,
    signed,
    wound_effect_text,
)
from bot.present.edits import MOST_SQUARES, edit_text, undo_text
from bot.present.goals import goal_name, goal_text
from bot.present.wording import WORDING, line, narrate, spot
from rules.basics.grid import square_name
from rules.basics.terms import Reasons, Severity
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT, FISTS, PASS, Narrate
from rules.model.scene import Scene
from rules.play.gear import weapon_called
from rules.table.authority import is_told


@dataclass(slots=True)
class Told:
    """`phrase` follows the name of `who`, or stands alone without one."""

    who: int | None = None
    phrase: str = ""
    meaning: str = ""  # what the phrase means for play
    numbers: str = ""  # a line of its own, under the phrase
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
            case ev.Started() | ev.InitiativeRolled() | ev.TurnBegan() | ev.Signal() | ev.Reminded():
                return Told()
            case ev.CardsDrawn() | ev.CardsDiscarded() | ev.DamageRolled():
                return Told()  # Why? has them
            case ev.Joined(who) if self.scene.combatants[who].role:
                return Told(who, line("appears"))
            case ev.Joined(who):
                joiner = self.scene.combatants[who]
                return Told(who, line("spars" if joiner.sparring else "joins", side=plain(event.side or joiner.side)))
            case ev.RoundBegan(number):
                return Told(phrase=f"**{round_name(number)}**")
            case ev.TurnLost(who, cause):
                return Told(who, line("loses_turn", cause=plain(cause) or line("skipped")))
            case ev.CardPlayed():
                return self._card(index, event)
            case ev.Spoke(who, say):
                return Told(who, say=say)
            case ev.Moved(who, _, end, led_by=int()):
                walks = self.scene.combatants[who].role == "bystander"
                return Told(who, line("led" if walks else "hauled", square=square_name(end)))
            case ev.Moved(who, _, end, pushed):
                return Told(who, line("pushed" if pushed else "moves", square=square_name(end)))
            case ev.Manoeuvred(who, other, score, held):
                phrase = line("is_held" if score < held else "slips_away", other=self.name(other))
                return Told(who, phrase, f"manoeuvre {score:.4g} against {held:.4g}" * self.open(who, other))
            case ev.CheckRolled():
                return self._check(event)
            case ev.AttackRolled() | ev.Struck():
                return self._blow(index, event)
            case ev.WoundTaken():
                return Told() if self.brief else self._wound(index, event)
            case ev.WoundEffectApplied(who, effect):
                row = pack.wound_effects[effect]
                return Told(who, line("suffers", effect=plain(row.name)), wound_effect_text(row) * self.open(who))
            case ev.Bled(who, amount, left):
                blood = pack.resources["blood"]
                figures = line("bleeds_to", lost=amount_text(blood, amount), left=level_text(blood, left))
                return Told(who, figures if self.open(who) else line("bleeds"))
            case ev.ResourceChanged():
                return self._resource(event)
            case ev.ConditionGained(who, name):
                condition = pack.conditions[name]
                meaning = condition_effects(pack, condition) if self.open(who) and not self.brief else ""
                return Told(who, line("gains", condition=plain(condition.name)), meaning)
            case ev.ConditionLost(who, name):
                if self.replaced(index, event):
                    return Told()
                return Told(who, line("loses", condition=plain(pack.conditions[name].name)))
            case ev.GuardRaised(who, amount):
                return Told(who, line("braces"), f"{signed(amount)} guard" * self.open(who))
            case ev.WeaponChanged(who, weapon):
                return Told(
                    who,
                    line(
                        "fists" if weapon == FISTS else "takes_up",
                        weapon=plain(weapon_called(self.scene, self.scene.combatants[who], weapon).name.lower()),
                    ),
                )
            case ev.CardDealt(who, name):
                card = pack.playable[name]
                return Told(who, line("is_dealt", card=plain(card.name)), plain(card.text.rstrip(".")))
            case ev.CardExhausted(who, name):
                played = any(isinstance(e, ev.CardPlayed) and (e.who, e.card) == (who, name) for e in self.events)
                return Told() if played else Told(who, line("is_rid", card=plain(pack.playable[name].name)))
            case ev.WentDown(who, how):
                return Told(who, WORDING.downfalls[how])
            case ev.Stabilised(who):
                return Told(who, line("stabilised"))
            case ev.Died(who):
                return Told(who, line("destroyed" if self.scene.combatants[who].role == "object" else "dies"))
            case ev.LeftFight(who, way, fell_into=terrain):
                return Told(who, line("falls", terrain=plain(terrain.lower())) if terrain else WORDING.exits[way])
            case ev.Paused(reason, detail):
                return Told(phrase=f"{WORDING.pauses[reason]} {plain(detail)}".strip())
            case ev.Resumed():
                return Told(phrase=line("resumed"))
            case ev.DrawOffered(rounds):
                return Told(phrase=line("draw_offered", rounds=counted(rounds, "round")))
            case ev.Ended(winner, by_gm):
                ending = "victory" if winner else "ended_by_gm" if by_gm else "nobody_left"
                why = f"{line('goal_met', goal=goal_name(self.scene, *event.goal))}\n" if event.goal else ""
                return Told(phrase=why + line(ending, side=plain(winner or "")))
            case ev.Edited(Narrate(text=text)):
                return Told(say=text)
            case ev.Edited():
                return Told(phrase=edit_text(self.scene, event, reveal=self.reveal))
            case ev.DeadlineMissed(who):
                return Told(who, line("late"))
            case ev.OrdersLapsed(who):
                return Told(who, line("lapsed"))
            case ev.Presence(user, away):
                return Told(phrase=line("away" if away else "back", user=user))
            case ev.Doomed(who):
                return Told(who, line("doomed"))
            case ev.Undone():
                return Told(phrase=undo_text(self.scene, event))
            case ev.SideMade(side):
                return Told(phrase=line("new_side", side=plain(side)))
            case ev.Displaced(who, to):
                return Told(who, line("displaced", square=square_name(to)))
            case ev.Stanched(who, helper):
                return Told(helper, line("binds_own") if helper == who else line("binds", other=self.name(who)))
            case ev.Roused(who, helper):
                return Told(helper, line("rouses", other=self.name(who)))
            case ev.Protecting(who, ward, guard):
                return Told(who, line("protects", other=self.name(ward)), f"{signed(guard)} guard" * self.open(who))
            case ev.Interposed(who, ward):
                return Told(who, line("steps_in", other=self.name(ward)))
            case ev.FateSpent(who, _, left):
                return Told(who, line("fate") + line("fate_left", left=left or "none") * self.open(who))
            case ev.StoodUp(who):
                return Told(who, line("stands"))
            case ev.StaysOut(who, state):
                return Told(who, WORDING.still[state])
            case ev.GroundLaid(who, kind, squares):
                name = plain(pack.terrain[kind].name.lower())
                return Told(who, line("lays", terrain=name, squares=clip(squares, MOST_SQUARES)))
            case ev.GoalChanged(when, goal, dropped):
                text = goal_text(self.scene, when, goal)
                return Told(phrase=line("goal_dropped" if dropped else "goal_set", goal=text))
            case ev.CueFailed():
                return Told(phrase=line("cue_failed"))
            case ev.RulingAsked(who, other):
                return Told(who, line("asks" if other in (None, who) else "asks_about", other=self.name(other)))
            case ev.RulingMade(who, how):
                return {"waived": Told(who, line("waived")), "unanswered": Told(phrase=line("unanswered"))}.get(
                    how, Told()
                )
            case _:
                assert_never(event)

    def begins_orders(self, index: int, event: ev.CardPlayed) -> bool:
        """Whether it is the first play of a turn that a person's orders take. That an NPC has orders is a secret."""
        if event.driver != "orders" or self.scene.combatants[event.who].owner is None:
            return False
        before = (e for e in reversed(self.events[:index]) if isinstance(e, ev.CardPlayed | ev.TurnBegan))
        earlier = next((e for e in before if e.who == event.who), None)
        return not (isinstance(earlier, ev.CardPlayed) and earlier.driver == event.driver)

    def play(self, event: ev.CardPlayed, *, worked: bool = False) -> str:
        """Empty for most actions, which are told by what they cause."""
        card = self.pack.playable[event.card]
        on = line("on", other=self.name(event.other)) * (event.other not in (None, event.who) and not card.move)
        if "innate" not in card.tags:
            verb = "casts" if isinstance(card, Spell) else "uses_item" if event.card in self.pack.items else "plays"
            return line(verb, card=plain(card.name), on=on)
        if worked and event.card in WORDING.actions:
            return WORDING.actions[event.card].format(other=self.name(event.other) if on else line("own_wounds"))
        if event.card == ACT and any(isinstance(each, ev.RulingMade) and each.who == event.who for each in self.events):
            return ""
        if event.card in (PASS, ACT):
            return line("passes" if event.card == PASS else "acts")
        return line("uses", card=plain(card.name), on=on) if on and not card.attack else ""

    def _card(self, index: int, event: ev.CardPlayed) -> Told:
        phrases = [line("follows_orders") * self.begins_orders(index, event), self.play(event)]
        return Told(event.who, " and ".join(filter(None, phrases)), say=event.say)

    def _check(self, event: ev.CheckRolled) -> Told:
        purpose = WORDING.occasions[event.occasion].format(purpose=plain(event.purpose)).removeprefix("()")
        check = f"{event.stat.upper()} check {purpose}".strip()
        told = Told(event.who, line("passes_check" if event.passed else "fails_check", check=check))
        if self.open(event.who, event.opponent) and not self.brief:
            told.numbers = f"Rolled {_against(event.roll, event.target)} ({_sum(event.reasons, event.target)})"
        return told

    def _blow(self, index: int, blow: ev.AttackRolled | ev.Struck) -> Told:
        victim = self.scene.combatants[blow.who if blow.other is None else blow.other]
        part = next((wound.part for wound in wounds_of(self.events, index) if wound.severity == blow.worst), None)
        if isinstance(blow, ev.Struck) and blow.by_ground:
            place = spot(self.scene, victim, blow.location, part)
            return Told(blow.who, line("hurt_by", terrain=plain(blow.weapon.lower()), spot=place), headline=True)
        told = Told(blow.who, narrate(self.scene, blow, victim, part), headline=True)
        if isinstance(blow, ev.AttackRolled) and not self.brief:
            told.phrase += f" ({line('free_attack')})" * blow.free
            if self.open(blow.who, blow.other):
                defence = [("their guard", -blow.guard), ("their armour", blow.armour)]
                reasons = [*blow.reasons, *(reason for reason in defence if reason[1])]
                told.numbers = f"To hit {_against(blow.roll, blow.needed)} ({_sum(reasons, blow.needed)})"
        return told

    def _wound(self, index: int, event: ev.WoundTaken) -> Told:
        part = None if event.severity == "missing" else event.part  # the whole limb goes
        place = spot(self.scene, self.scene.combatants[event.who], event.location, part)
        severity = severity_text(event.severity)
        notes = " (flesh wounds add up)" * event.from_flesh_wounds + f", **{line('artery')}**" * bool(event.artery)
        for earlier in reversed(self.events[:index]):
            if isinstance(earlier, ev.WoundTaken):
                break
            if isinstance(earlier, ev.DamageRolled) and self.open(earlier.who, earlier.other):
                return Told(numbers=f"Damage {_against(earlier.roll, earlier.dp)}: {severity}, {place}{notes}")
        return Told(numbers=f"{place.capitalize()}: {severity}{notes}")

    def _resource(self, event: ev.ResourceChanged) -> Told:
        if event.origin not in ("rule", "strain"):
            return Told()  # morale moves with every injury and every fall, and its conditions tell enough
        resource = self.pack.resources[event.resource]
        amount = f"{amount_text(resource, abs(event.amount))} " * self.open(event.who)
        change = f"{'gains' if event.amount > 0 else 'loses'} {amount}{plain(resource.name.lower())}"
        return Told(event.who, change, WORDING.origins[event.origin].format(cause=plain(event.cause)))

    def replaced(self, index: int, lost: ev.ConditionLost) -> bool:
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

"""Why?: every event of a step in the order in which it happened, with the arithmetic behind its numbers."""

import re
from collections.abc import Container, Sequence

from bot.framework.messages.text import plain
from bot.render import formulas
from bot.render.describe import counted, level_text, runner_name, wound_spot
from bot.render.events import actions, attacks, edits, turns, wounds
from bot.render.events.view import EventText, EventView
from bot.render.formulas import measure, say
from bot.render.layout import GAP
from bot.render.wording import WORDING, line
from rules.combat.equipment.gear import weapon_called
from rules.content.definitions import Spell
from rules.content.pack import Pack
from rules.model import events as ev
from rules.model.commands import ACT, PASS
from rules.model.scene import Scene
from rules.session.authority import is_visible_to
from rules.util import work
from rules.util.grid import square_name

MEANING = "meaning_"  # starts the key of each glossary entry in wording.toml


def explain(
    scene: Scene, events: Sequence[ev.Event], *, reveal: bool = False, confidants: Container[int] = ()
) -> list[str]:
    """Return the lines of Why?. `reveal` shows hidden numbers, and the reader may see the cards of `confidants`."""
    view = EventView(scene, events, reveal)
    lines: list[str] = []
    for index, event in enumerate(events):
        work.spend(3)
        for each in _lines(view, index, event) if is_visible_to(event, confidants) else ():
            if each != GAP or (lines and lines[-1] != GAP):
                lines.append(each)
    return lines[:-1] if lines[-1:] == [GAP] else lines


def glossary(pack: Pack, lines: Sequence[str]) -> list[str]:
    """Return the meaning of each term of the rules that these lines use."""
    used = {MEANING + word for word in set(re.findall(r"\w+", " ".join(lines)))}
    meanings = [say(key, numbers=pack.numbers) for key in WORDING.why if key in used]
    return [GAP, say("glossary"), *dict.fromkeys(meanings)] if meanings else []


def _lines(view: EventView, index: int, event: ev.Event) -> list[str]:
    """Return an event's lines. Each topic has a case only where Why? says more than the usual text, or differs."""
    if isinstance(event, actions.Event):
        return _action_lines(view, index, event)
    if isinstance(event, turns.Event):
        return _turn_lines(view, index, event)
    if isinstance(event, attacks.Event):
        return _attack_lines(view, index, event)
    if isinstance(event, wounds.Event):
        return _wound_lines(view, index, event)
    return _as_lines(view, edits.text(view, event))


def _as_lines(view: EventView, text: EventText) -> list[str]:
    return [view.sentence(text)] if text.phrase else []


def _turn_lines(view: EventView, index: int, event: turns.Event) -> list[str]:
    match event:
        case ev.TurnBegan():
            return [GAP]
        case ev.Joined(who, side=side):
            return [f"{view.name(who)} {line('joins', side=plain(side or view.combatants[who].side))}"]
        case ev.InitiativeRolled(who, rolls) if view.shows_numbers(who):
            dice = " + ".join(map(str, rolls)) + " = " if len(rolls) > 1 else ""
            return [say("initiative", who=view.name(who), sum=f"{dice}{sum(rolls)}")]
        case ev.RoundBegan() | ev.Paused():
            return [GAP, turns.text(view, index, event).phrase]
        case ev.TurnLost(who, cause):
            return [say("loses_turn" if cause else "skipped", who=view.name(who), cause=plain(cause))]
        case ev.DeadlineMissed(who) | ev.OrdersLapsed(who):
            return [say(event.kind, who=view.name(who))]
        case ev.OrdersBarred(who):
            return [say(event.kind, who=view.name(who), door=event.door, state=event.state)]
        case ev.Ended():
            return [GAP, turns.ending_text(event)]
        case ev.DrawOffered(rounds):
            return [say("draw_offered", rounds=counted(rounds, "round"))]
        case ev.Presence(user, away):
            return [say("away" if away else "back", name=runner_name(view.scene, user))]
        case ev.SideMade(side):
            return [say("side_made", side=plain(side))]
    return _as_lines(view, turns.text(view, index, event))


def _action_lines(view: EventView, index: int, event: actions.Event) -> list[str]:
    playable = view.pack.playable
    match event:
        case ev.CardPlayed(who):
            return [f"{view.name(who)} {phrase}" for phrase in _play(view, index, event)]
        case ev.CardsDrawn(who, cards) | ev.CardsDiscarded(who, cards, by_card=True):
            return [say(event.kind, who=view.name(who), cards=plain(", ".join(playable[card].name for card in cards)))]
        case ev.Moved(who, start, end, pushed, led_by=None):
            key = "pushed" if pushed else "moves"
            return [say(key, who=view.name(who), start=square_name(start), end=square_name(end))]
        case ev.WeaponChanged(who, weapon):
            name = weapon_called(view.scene, view.combatants[who], weapon).name
            return [f"{view.name(who)} {line('takes_up', weapon=plain(name))}"]
        case ev.CardDealt(who, card):
            return [f"{view.name(who)} {line('is_dealt', card=plain(playable[card].name))}"]
        case ev.CardExhausted(who, card) if not any(actions.is_play_of(each, event) for each in view.before(index)):
            return [f"{view.name(who)} {line('is_rid', card=plain(playable[card].name))}"]
    return _as_lines(view, actions.text(view, index, event))


def _play(view: EventView, index: int, play: ev.CardPlayed) -> list[str]:
    """Return the phrases for a play. A basic attack or move has none, since its results say enough."""
    phrases = [line("follows_orders")] if actions.begins_orders(view, index, play) else []
    card, on = view.pack.playable[play.card], actions.on_target(view, play)
    if play.card in (PASS, ACT):
        phrases.append(line("passes" if play.card == PASS else "acts"))
    elif not actions.is_core_action(view, play) or (on and not card.attack):
        verb = "casts" if isinstance(card, Spell) else "uses" if "innate" in card.tags else "plays"
        phrases.append(say(verb, card=plain(card.name), on=on))
    return phrases


def _attack_lines(view: EventView, index: int, event: attacks.Event) -> list[str]:
    match event:
        case ev.DamageRolled():
            return _damage(view, index, event)
        case ev.AttackRolled() | ev.Struck():
            return _blow(view, event)
        case ev.CheckRolled(who, stat):
            heading = say("check", who=view.name(who), stat=stat.upper(), purpose=attacks.check_purpose(event)).strip()
            if view.shows_numbers(who, event.opponent):
                return [heading, *formulas.check(event)]
            return [f"{heading}: {say('passed' if event.passed else 'failed')}"]
        case ev.Manoeuvred(who, other, score, held):
            mover, holder, shown = view.name(who), view.name(other), view.shows_numbers(who, other)
            scores = formulas.manoeuvre(event, mover, holder) if shown else []
            result = say("caught" if score < held else "slips", other=holder)
            return [GAP, say("breaks_away", who=mover, other=holder), *scores, result]
        case ev.Protecting(who, other) | ev.Interposed(who, other):
            return [say(event.kind, who=view.name(who), other=view.name(other))]
    return _as_lines(view, attacks.text(view, index, event))


def _blow(view: EventView, blow: attacks.Blow) -> list[str]:
    if isinstance(blow, ev.Struck):
        key, attack = "hazard" if blow.by_ground else "blow", None
    else:
        key, attack = "free_blow" if blow.free else "blow", blow
    lines = [GAP, say(key, who=view.name(blow.who), other=view.name(blow.other), weapon=plain(blow.weapon))]
    if not view.shows_numbers(blow.who, blow.other):
        return [*lines, say("hidden", result=say(attack.outcome if attack else "hit").capitalize())]
    # Where a blow would have landed matters only if it lands, or if the armour there is among its terms.
    if attack is None or attack.outcome == "hit" or attack.armour or attack.location_roll is None:
        lines += formulas.location(view.scene, blow)
    return lines + (formulas.to_hit(attack, view.name(blow.other)) if attack else [])


def _damage(view: EventView, index: int, roll: ev.DamageRolled) -> list[str]:
    """Return a damage roll's lines, under a new heading if someone else's blow has come between."""
    last = next((each for each in view.before(index) if isinstance(each, (ev.Blow, ev.DamageRolled))), None)
    lines = []
    if last is None or (last.who, last.other) != (roll.who, roll.other):
        lines = [GAP, say("blow_goes_on", who=view.name(roll.who), other=view.name(roll.other))]
    if view.shows_numbers(roll.who, roll.other):
        lines += ([GAP] if roll.force is None else []) + formulas.damage(view.scene, roll)
    return lines


def _wound_lines(view: EventView, index: int, event: wounds.Event) -> list[str]:
    pack, numbers = view.pack, view.shows_numbers(event.who)
    match event:
        case ev.WoundTaken(who, severity=severity, artery=artery):
            key = "merged_wound" if event.from_flesh_wounds else "wound"
            place = wound_spot(view.scene, view.combatants[who], event)
            lines = [say(key, who=view.name(who), place=place, severity=WORDING.severities[severity])]
            for source, rate in ("artery", artery), ("cut", event.cut):
                if rate:
                    lines.append(
                        say(f"{source}_by" if numbers else source, amount=measure(pack.resources["blood"], rate))
                    )
            return lines + (formulas.toll(pack, event) if numbers else [])
        case ev.Bled(who, lost, left) if numbers:
            blood = pack.resources["blood"]
            heading = say("bleeds_by", who=view.name(who), amount=measure(blood, lost), left=level_text(blood, left))
            return [heading, *formulas.bleeding(pack, event)]
        case ev.BleedingHeld(who, saved) if numbers:
            return [say(event.kind, who=view.name(who), amount=measure(pack.resources["blood"], saved))]
        # A hidden creature's morale falls at set amounts of blood, which a reader could count.
        case ev.ResourceChanged(who, name, amount, cause) if numbers or not wounds.is_side_effect(event):
            resource, cause = pack.resources[name], WORDING.origins[event.origin].format(cause=plain(cause))
            what = (f"{measure(resource, abs(amount))} " if numbers else "") + plain(resource.name.lower())
            return [say("gains" if amount > 0 else "loses", who=view.name(who), what=what, cause=cause)]
        case ev.ConditionLost(who, name):
            return [say("condition_ends", who=view.name(who), name=plain(pack.conditions[name].name))]
        case ev.StoodUp(who) | ev.Stanched(who) | ev.Roused(who):
            return [say(event.kind, who=view.name(who))]
        case ev.FateSpent(who, spared):
            return [say(event.kind, who=view.name(who), severity=WORDING.severities[spared])]
    return _as_lines(view, wounds.text(view, index, event))

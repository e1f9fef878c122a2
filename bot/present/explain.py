"""Why?: every event of a step in the order in which it happened, with the arithmetic behind its numbers."""

import re
from collections.abc import Container, Sequence

from bot.basics.text import plain
from bot.present import workings
from bot.present.describe import counted, level_text, wound_spot
from bot.present.events import actions, attacks, event_text, turns, wounds
from bot.present.events.view import EventView
from bot.present.layout import GAP
from bot.present.sums import measure, say
from bot.present.wording import WORDING, line
from rules.basics import work
from rules.basics.grid import square_name
from rules.content.definitions import Spell
from rules.content.pack import Pack
from rules.model import events as ev
from rules.model.commands import ACT, PASS
from rules.model.scene import Scene
from rules.play.gear import weapon_called
from rules.table.authority import is_told

MEANING = "meaning_"  # starts the key of each glossary entry in wording.toml


def explain(
    scene: Scene, events: Sequence[ev.Event], *, reveal: bool = False, confidants: Container[int] = ()
) -> list[str]:
    """Return the lines of Why?. `reveal` shows hidden numbers, and the reader may see the cards of `confidants`."""
    view = EventView(scene, events, reveal)
    lines: list[str] = []
    for index, event in enumerate(events):
        work.spend(3)
        for each in _lines(view, index, event) if is_told(event, confidants) else ():
            if each != GAP or (lines and lines[-1] != GAP):
                lines.append(each)
    return lines[:-1] if lines[-1:] == [GAP] else lines


def glossary(pack: Pack, lines: Sequence[str]) -> list[str]:
    """Return the meaning of each term of the rules that these lines use."""
    used = {MEANING + word for word in set(re.findall(r"\w+", " ".join(lines)))}
    meanings = [say(key, numbers=pack.numbers) for key in WORDING.why if key in used]
    return [GAP, say("glossary"), *dict.fromkeys(meanings)] if meanings else []


def _lines(view: EventView, index: int, event: ev.Event) -> list[str]:
    """Return an event's lines: Why?'s own if it has more to show or words it differently, or else the usual text."""
    if isinstance(event, ev.Personal) and (own := _about_combatant(view, index, event)) is not None:
        return own
    match event:
        case ev.Ended():
            return [GAP, turns.ending_text(event)]
        case ev.DrawOffered(rounds):
            return [say("draw_offered", rounds=counted(rounds, "round"))]
        case ev.Presence(user, away):
            return [say("away" if away else "back", user=user)]
        case ev.SideMade(side):
            return [say("side_made", side=plain(side))]
    text = event_text(view, index)
    lines = [view.sentence(text)] if text.phrase else []
    return [GAP, *lines] if isinstance(event, ev.RoundBegan | ev.Paused) else lines


def _about_combatant(view: EventView, index: int, event: ev.Personal) -> list[str] | None:
    """Return Why?'s own lines for an event about a combatant, or None if the usual text will do."""
    pack, who, numbers = view.pack, view.name(event.who), view.shows_numbers(event.who)
    match event:
        case ev.TurnBegan():
            return [GAP]
        case ev.CardPlayed():
            return [f"{who} {phrase}" for phrase in _play(view, index, event)]
        case ev.CardsDrawn(_, cards) | ev.CardsDiscarded(_, cards, by_card=True):
            return [say(event.kind, who=who, cards=plain(", ".join(pack.playable[card].name for card in cards)))]
        case ev.AttackRolled() | ev.Struck():
            return _blow(view, event)
        case ev.DamageRolled():
            return _damage(view, index, event)
        case ev.WoundTaken():
            return _wound(view, event)
        case ev.Moved(_, start, end, pushed, led_by=None):
            return [say("pushed" if pushed else "moves", who=who, start=square_name(start), end=square_name(end))]
        case ev.CheckRolled():
            heading = say("check", who=who, stat=event.stat.upper(), purpose=attacks.check_purpose(event)).strip()
            if view.shows_numbers(event.who, event.opponent):
                return [heading, *workings.check(event)]
            return [f"{heading}: {say('passed' if event.passed else 'failed')}"]
        case ev.Manoeuvred(_, other, score, held):
            holder, shown = view.name(other), view.shows_numbers(event.who, other)
            scores = workings.manoeuvre(pack.numbers, event, who, holder) if shown else []
            result = say("caught" if score < held else "slips", other=holder)
            return [GAP, say("breaks_away", who=who, other=holder), *scores, result]
        case ev.Bled(_, lost, left) if numbers:
            blood = pack.resources["blood"]
            heading = say("bleeds_by", who=who, amount=measure(blood, lost), left=level_text(blood, left))
            return [heading, *workings.bleeding(pack, event)]
        # A hidden creature's morale falls at set amounts of blood, which a reader could count.
        case ev.ResourceChanged(_, name, amount, cause) if numbers or not wounds.is_side_effect(event):
            resource, cause = pack.resources[name], WORDING.origins[event.origin].format(cause=plain(cause))
            what = (f"{measure(resource, abs(amount))} " if numbers else "") + plain(resource.name.lower())
            return [say("gains" if amount > 0 else "loses", who=who, what=what, cause=cause)]
        case ev.ConditionLost(_, name):
            return [say("condition_ends", who=who, name=plain(pack.conditions[name].name))]
        case ev.InitiativeRolled(_, rolls) if numbers:
            dice = " + ".join(map(str, rolls)) + " = " if len(rolls) > 1 else ""
            return [say("initiative", who=who, sum=f"{dice}{sum(rolls)}")]
        case ev.Joined(side=side):
            return [f"{who} {line('joins', side=plain(side or view.combatants[event.who].side))}"]
        case ev.TurnLost(_, cause):
            return [say("loses_turn" if cause else "skipped", who=who, cause=plain(cause))]
        case ev.WeaponChanged(_, weapon):
            name = weapon_called(view.scene, view.combatants[event.who], weapon).name
            return [f"{who} {line('takes_up', weapon=plain(name))}"]
        case ev.CardDealt(_, card):
            return [f"{who} {line('is_dealt', card=plain(pack.playable[card].name))}"]
        case ev.CardExhausted(_, card) if not any(actions.is_play_of(each, event) for each in view.before(index)):
            return [f"{who} {line('is_rid', card=plain(pack.playable[card].name))}"]
        case ev.StoodUp() | ev.DeadlineMissed() | ev.OrdersLapsed():
            return [say(event.kind, who=who)]
        case ev.Stanched() | ev.Roused() | ev.Protecting() | ev.Interposed():
            return [say(event.kind, who=who, other=view.name(event.other))]
        case ev.FateSpent(_, spared):
            return [say(event.kind, who=who, severity=WORDING.severities[spared])]
    return None


def _play(view: EventView, index: int, play: ev.CardPlayed) -> list[str]:
    """Return the phrases for a play. A basic attack or move has none, since its results say enough."""
    phrases = [line("follows_orders")] if actions.begins_orders(view, index, play) else []
    card, on = view.pack.playable[play.card], actions.on_target(view, play)
    if play.card in (PASS, ACT):
        phrases.append(line("passes" if play.card == PASS else "acts"))
    elif "innate" not in card.tags or (on and not card.attack):
        verb = "casts" if isinstance(card, Spell) else "uses" if "innate" in card.tags else "plays"
        phrases.append(line(verb, card=plain(card.name), on=on))
    return phrases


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
        lines += workings.location(blow)
    return lines + (workings.to_hit(attack, view.name(blow.other)) if attack else [])


def _damage(view: EventView, index: int, roll: ev.DamageRolled) -> list[str]:
    """Return a damage roll's lines, under a new heading if someone else's blow has come between."""
    last = next((each for each in view.before(index) if isinstance(each, (ev.Blow, ev.DamageRolled))), None)
    lines = []
    if last is None or (last.who, last.other) != (roll.who, roll.other):
        lines = [GAP, say("blow_goes_on", who=view.name(roll.who), other=view.name(roll.other))]
    if view.shows_numbers(roll.who, roll.other):
        lines += ([GAP] if roll.force is None else []) + workings.damage(view.scene, roll)
    return lines


def _wound(view: EventView, wound: ev.WoundTaken) -> list[str]:
    place, numbers = wound_spot(view.scene, view.combatants[wound.who], wound), view.shows_numbers(wound.who)
    key = "merged_wound" if wound.from_flesh_wounds else "wound"
    lines = [say(key, who=view.name(wound.who), place=place, severity=WORDING.severities[wound.severity])]
    if wound.artery:
        amount = measure(view.pack.resources["blood"], wound.artery)
        lines.append(say("artery_by", amount=amount) if numbers else say("artery"))
    return lines + (workings.toll(view.pack, wound) if numbers else [])

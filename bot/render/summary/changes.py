"""Adds the results of an action to a summary: phrases for wounds, conditions, duds and falls, and gauges to show."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from math import inf

from bot.framework.messages.text import plain
from bot.render.describe import BLEEDING, wound_spot
from bot.render.events import event_text
from bot.render.events.actions import is_core_action
from bot.render.events.states import no_longer_phrase, now_phrase, state_words
from bot.render.events.wounds import is_bound, is_side_effect
from bot.render.summary.actions import plays_on
from bot.render.summary.paragraph import Changes, Draft
from bot.render.wording import key_of, line, varied
from rules.combat.aid import EASED
from rules.combat.conditions import will_give_up
from rules.content.definitions import Condition
from rules.content.language import RemoveCondition
from rules.content.tables import WoundEffect
from rules.model import events as ev
from rules.model.commands import SetCondition, SetStatus
from rules.util.grid import square_name
from rules.util.terms import words

# Topics of `Changes.phrases`. A condition's is its ladder, or else its name; a wound effect's is GAIT, or its limb.
DOWN, MORALE, GAIT = "down", "morale", "gait"
PRONE = "prone"
FLOORED = (inf,)  # graver than any limp
ARTERY_WEIGHT = 3
CONDITIONS = (ev.ConditionGained, ev.ConditionLost, ev.CardDealt)


def add_change(draft: Draft, index: int, event: ev.Event) -> bool:
    """Add a state change to the current paragraph. Return whether the event was one."""
    match event:
        case ev.WoundTaken():
            _add_wound(draft, index, event)
        case ev.WoundEffectApplied():
            _add_wound_effect(draft, index, event)
        case ev.Bled(who):
            # Bleeding is told when it starts and when it tells. It is no part of what they did.
            draft.new_aside()
            if _has_sequel(draft, index, who, "blood"):
                _of(draft, who).gauges.append("blood")
        case ev.ResourceChanged():
            _add_resource(draft, index, event)
        case ev.ConditionGained(who, name):
            _add_gain(draft, index, who, draft.view.pack.conditions[name])
        case ev.ConditionLost(who, name):
            _add_loss(draft, index, who, name)
        case ev.CardDealt(who, card):
            name = draft.view.pack.playable[card].name
            if phrase := _pick(state_words(name).begins or [line("is_dealt", card=plain(name))], who):
                _of(draft, who).phrases[name] = phrase
        case ev.CardExhausted(who, card):
            if event_text(draft.view, index).phrase and not draft.view.combatants[who].npc:
                _of(draft, who).shed.append(f"**{plain(draft.view.pack.playable[card].name)}**")
        case ev.BleedingHeld(who):
            _of(draft, who).phrases[event.kind] = line("holds_bleeding")
        case ev.GuardRaised(who) if draft.card_named:
            if not plays_on(draft, index, who):
                _of(draft, who).phrases[event.kind] = line("on_guard")
        case ev.Roused(who):
            _of(draft, who).phrases[DOWN] = line("rises")
            _of(draft, who).gauges += EASED  # or the blow that felled them would show what rousing left
        case ev.Displaced(who, to) if who in draft.paragraph.changes and DOWN in _of(draft, who).phrases:
            _of(draft, who).phrases[DOWN] = line("rises_at", square=square_name(to))
        case ev.WentDown(who) | ev.Died(who):
            _add_fall(draft, index, who)
        case ev.Moved(pushed=True) | ev.Stopped() | ev.FateSpent() | ev.Doomed() | ev.StoodUp() | ev.StaysOut():
            _of(draft, event.who).phrases[event.kind] = event_text(draft.view, index).phrase
        case _:
            return False
    return True


def _of(draft: Draft, who: int) -> Changes:
    return draft.paragraph.changes[who]


def _pick(phrases: Sequence[str], turn: int) -> str:
    return phrases[turn % len(phrases)] if phrases else ""


def _is_routine(draft: Draft, who: int, name: str) -> bool:
    return state_words(name).routine and draft.view.combatants[who].npc


def _sequels(draft: Draft, index: int, who: int) -> Iterator[ev.Event]:
    """Yield the changes in someone's conditions that follow at once on this event."""
    later = islice(draft.view.events, index + 1, None)
    return takewhile(lambda each: isinstance(each, CONDITIONS) and each.who == who, later)


def _gained(draft: Draft, index: int, who: int) -> list[Condition]:
    conditions = draft.view.pack.conditions
    return [conditions[each.condition] for each in _sequels(draft, index, who) if isinstance(each, ev.ConditionGained)]


def _has_sequel(draft: Draft, index: int, who: int, gauge: str) -> bool:
    """Return whether a gauge that has just moved has brought on a condition, or a fall."""
    after = draft.view.events[index + 1 : index + 2]
    falls = any(isinstance(each, ev.WentDown) and each.who == who for each in after)
    return falls or any(gauge in condition.at for condition in _gained(draft, index, who))


def _add_wound(draft: Draft, index: int, wound: ev.WoundTaken) -> None:
    draft.paragraph = draft.struck.get(wound.who, draft.paragraph)  # a counter-blow may have come between
    if draft.view.combatants[wound.who].role == "object":
        return
    changes = _of(draft, wound.who)
    changes.wounds.append(wound.severity)
    draft.wounded[wound.who] = draft.paragraph
    changes.gauges += ["pain", "trauma"]
    if wound.artery or wound.cut or wound.severity == "missing":
        changes.gauges.append(BLEEDING)
    if wound.severity == "missing":
        changes.severed = wound_spot(draft.view.scene, draft.view.combatants[wound.who], wound)
        for topic in words(wound.location), GAIT:
            changes.phrases.pop(topic, None)  # how well the limb works is no longer the news
    if wound.artery:
        blow = next((each for each in draft.view.before(index) if isinstance(each, ev.Blow)), None)
        changes.phrases[BLEEDING] = varied("artery_opens", blow.serial + blow.who if blow else 0)
        changes.weights[changes.phrases[BLEEDING]] = ARTERY_WEIGHT


def _add_wound_effect(draft: Draft, index: int, event: ev.WoundEffectApplied) -> None:
    view, effect = draft.view, draft.view.pack.wound_effects[event.effect]
    wound = next((each for each in view.before(index) if isinstance(each, ev.WoundTaken)), None)
    if wound is None or view.combatants[event.who].role == "object":
        return
    changes, known, limb = _of(draft, event.who), state_words(effect.name), words(wound.location)
    if effect.bleeding and not is_bound(view, index, event):
        changes.gauges.append(BLEEDING)
    if _is_routine(draft, event.who, effect.name) and not event.overtaken:
        return
    phrase = _pick(known.begins, event.who + (wound.other or 0) - 1).format(limb=limb)
    if event.overtaken:
        changes.phrases.pop(GAIT, None)
        changes.phrases[limb] = "" if wound.severity == "missing" else line("lost_use", limb=limb)
    elif not known.begins:
        changes.phrases[effect.name] = line("left_with", effect=plain(effect.name))
    elif phrase and not _is_outdone(draft, event, wound):
        # Of several effects on one limb, or on how they walk, the worst is the news.
        topic = GAIT if _slows(effect) else limb if effect.skill else effect.name
        if _gravity(effect) >= changes.worst.get(topic, ()):
            changes.phrases[topic], changes.worst[topic] = phrase, _gravity(effect)
            changes.weights[phrase] = known.weight
            changes.routine.update([phrase] if known.routine else [])


def _slows(effect: WoundEffect) -> bool:
    return bool(effect.slows or effect.halves_speed)


def _gravity(effect: WoundEffect) -> tuple[int, ...]:
    return effect.skill, effect.forbids_sprint, effect.halves_speed, effect.slows


def _is_outdone(draft: Draft, event: ev.WoundEffectApplied, wound: ev.WoundTaken) -> bool:
    """Return whether an earlier wound already does worse to the same limb, or to how they walk."""
    effects, wounds = draft.view.pack.wound_effects, draft.view.combatants[event.who].wounds
    effect, this = effects[event.effect], (wound.location, wound.part, event.effect)
    # The scene may be a later one, whose further wounds do not count.
    at = max((n for n, each in enumerate(wounds) if (each.location, each.part, each.effect) == this), default=0)
    earlier = [(each.location, effects[each.effect]) for each in wounds[:at] if each.effect in effects]
    if _slows(effect):
        return event.lame or any(_slows(each) and _gravity(each) > _gravity(effect) for _, each in earlier)
    return any(place == wound.location and 0 < effect.skill < each.skill for place, each in earlier)


def _add_resource(draft: Draft, index: int, event: ev.ResourceChanged) -> None:
    view, who, combatant = draft.view, event.who, draft.view.combatants[event.who]
    worsens = (event.amount < 0) == view.pack.resources[event.resource].starts_full
    if event.origin == "strain":
        if _has_sequel(draft, index, who, event.resource):
            draft.new_paragraph()
            _of(draft, who).cause = varied("strain", who + index)
            _of(draft, who).gauges.append(event.resource)
    elif not is_side_effect(event):
        if event.cause != draft.card_name and any(each.name == event.cause for each in view.pack.conditions.values()):
            if worsens and state_words(event.cause).state and not _has_sequel(draft, index, who, event.resource):
                return  # like bleeding, a condition that everyone knows is told when it starts and when it tells
            cause = line("tells" if worsens else "helps", condition=plain(event.cause))
            if who not in draft.paragraph.changes or _of(draft, who).cause != cause:
                draft.new_paragraph()  # a condition did it, and not the last sentence
            _of(draft, who).cause = cause
        _of(draft, who).gauges.append(event.resource)
        if not worsens:
            _of(draft, who).eased.add(event.resource)
    if event.resource == MORALE and draft.figures and will_give_up(view.scene, combatant):
        later = (each for each in view.events[index + 1 :] if isinstance(each, ev.ResourceChanged))
        if not any((each.who, each.resource) == (who, MORALE) for each in later):
            _of(draft, who).phrases[MORALE], _of(draft, who).broken = line("breaking"), True


def _topic(condition: Condition) -> str:
    return (condition.ladder or next(iter(condition.at))) if condition.at else condition.name


def _origin(draft: Draft, index: int) -> ev.Event | None:
    """Return the event that brought on a change of conditions."""
    return next((each for each in draft.view.before(index) if not isinstance(each, CONDITIONS)), None)


def _is_told_by_gm(draft: Draft, index: int, condition: Condition) -> bool:
    """Return whether the GM's own sentence has just named this condition."""
    earlier = _origin(draft, index)
    if not isinstance(earlier, ev.Edited) or earlier.unbidden:
        return False
    edit = earlier.edit
    named = edit.condition if isinstance(edit, SetCondition) else edit.status if isinstance(edit, SetStatus) else None
    if isinstance(named, str):
        return draft.view.pack.conditions[named].name == condition.name
    return named is not None and named.name == condition.name


def _add_gain(draft: Draft, index: int, who: int, condition: Condition) -> None:
    known, topic, changes = state_words(condition.name), _topic(condition), _of(draft, who)
    if draft.paragraph.victim is not None and not condition.at and who in draft.wounded:
        changes = draft.wounded[who].changes[who]  # it came of their wound, and not of any blow since
    is_named = condition.name == draft.card_name and not known.state
    is_routine = _is_routine(draft, who, condition.name) and not isinstance(_origin(draft, index), ev.Edited)
    if is_routine or is_named or _is_told_by_gm(draft, index, condition):
        return
    if known.boon and draft.card_named and plays_on(draft, index, who):
        return
    if topic in changes.receding or (topic == MORALE and changes.broken):
        return  # a milder stage takes the place of a worse one, or there is worse news
    usual = f"is {known.state}" if known.state else now_phrase(condition.name)
    if changes.cause and known.routine:
        return  # "The pain catches up with Bram" says it all
    # After "The pain catches up with Bram", the plain word is enough.
    turn = draft.serial if draft.play and not condition.at else who + (draft.last_blow.serial if draft.last_blow else 0)
    phrase = _pick(known.begins, turn) if known.begins and not (changes.cause and condition.at) else usual
    changes.phrases[topic], changes.weights[phrase] = phrase, known.weight
    if key_of(condition.name) == PRONE:
        changes.phrases.pop(GAIT, None)  # nobody limps on the ground
        changes.worst[GAIT] = FLOORED
    if known.routine:
        changes.routine.add(phrase)
    if known.gives:
        names = {"other": draft.view.name(who), "giver": draft.view.name(draft.paragraph.who)}
        changes.given[phrase] = _pick(known.gives, draft.serial).format(**names)


def _add_loss(draft: Draft, index: int, who: int, name: str) -> None:
    """Say that a condition has ended, unless that is no news, or the sentence has said so."""
    view, condition = draft.view, draft.view.pack.conditions[name]
    topic, known, gained = _topic(condition), state_words(condition.name), _gained(draft, index, who)
    if condition.suppresses and not _is_told_by_gm(draft, index, condition):
        _add_catching_up(draft, who, [_topic(each) for each in gained if not _is_routine(draft, who, each.name)], name)
    if _of(draft, who).phrases.pop(topic, None) is not None:
        return  # it had only just begun
    successor = next((each for each in gained if each.at and _topic(each) == topic), None)
    worsens = successor and any(successor.at.get(gauge, 0) > level for gauge, level in condition.at.items())
    before = view.events[index - 1]
    used_up = isinstance(before, ev.CheckRolled | ev.AttackRolled) and before.who == who
    held_off = any(topic in each.suppresses or name in each.suppresses for each in gained)
    is_no_news = worsens or used_up or held_off or condition.successor or known.ends == ""
    is_no_news = is_no_news or (known.slight and view.combatants[who].npc)
    is_no_news = is_no_news or (condition.notices_within is not None and who in draft.struck)  # of course they notice
    if is_no_news or _is_routine(draft, who, condition.name) or _is_told_by_gm(draft, index, condition):
        return
    play, paragraph = draft.play, draft.paragraph
    effects = view.pack.playable[play.card].played_effects if play and draft.card_named else ()
    by_card = any(isinstance(each, RemoveCondition) and each.condition == name for each in effects)
    if play and by_card and is_core_action(view, play) and view.pack.is_recovery(play.card) and not condition.is_a_hold:
        return  # "stands up" says it all
    if not (by_card or condition.at or paragraph.victim == who) and (paragraph.deed or _of(draft, who).cause):
        draft.new_paragraph()  # time ended it, and not the last sentence
    phrase = known.ends or no_longer_phrase(condition.name)
    _of(draft, who).phrases[topic], _of(draft, who).weights[phrase] = phrase, known.weight
    if successor:
        _of(draft, who).receding.add(topic)
    if gained and paragraph.changes[who].cause:
        draft.paragraph = paragraph  # what they gain next still comes of that cause


def _add_catching_up(draft: Draft, who: int, topics: list[str], ended: str) -> None:
    """Start a paragraph for the end of a condition that held others off, as adrenaline does pain."""
    pack = draft.view.pack
    draft.new_aside()
    for gauge in topics:
        if gauge in pack.conditions[ended].suppresses and gauge in pack.resources:
            draft.new_paragraph()
            _of(draft, who).cause = varied("catches_up", who, what=plain(pack.resources[gauge].name.lower()))


def _add_fall(draft: Draft, index: int, who: int) -> None:
    """Say that someone goes down or dies. Their conditions no longer matter."""
    view, changes = draft.view, _of(draft, who)
    dies, bled = isinstance(view.events[index], ev.Died), isinstance(view.events[index - 1], ev.Bled)
    kept = (ev.Moved.kind, ev.FateSpent.kind)
    changes.phrases = {topic: phrase for topic, phrase in changes.phrases.items() if topic in kept}
    changes.phrases[DOWN] = line("bleeds_to_death") if dies and bled else event_text(view, index).phrase

"""Adds what combatants do to a summary: cards played, moves, blows and checks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from bot.framework.messages.text import plain
from bot.render.events.actions import begins_orders, failure_phrase, is_core_action, play_phrase
from bot.render.events.attacks import Blow, blow_phrase, blow_place, check_phrase
from bot.render.pack_lines import card_line
from bot.render.summary.grammar import continued
from bot.render.summary.paragraph import Draft, Paragraph, Speech
from bot.render.wording import line, varied
from rules.model import events as ev
from rules.model.commands import ACT
from rules.util.grid import square_name

OPENS_EVERY = 3  # of so many plays of a technique, one opens its blow's sentence


def _rest_of_turn(draft: Draft, index: int) -> Iterator[ev.Event]:
    """Yield the events after this one, until a turn begins or someone else plays."""
    for event in islice(draft.view.events, index + 1, None):
        by_another = isinstance(event, ev.CardPlayed) and draft.play and event.who != draft.play.who
        if by_another or isinstance(event, ev.TurnBegan):
            return
        yield event


def plays_on(draft: Draft, index: int, who: int) -> bool:
    """Return whether this is someone's own turn, and they play again in it."""
    is_theirs = draft.play is not None and draft.play.who == who
    return is_theirs and any(isinstance(each, ev.CardPlayed) for each in _rest_of_turn(draft, index))


def _rest_of_play(draft: Draft, index: int) -> Iterator[ev.Event]:
    return takewhile(lambda each: not isinstance(each, ev.CardPlayed), _rest_of_turn(draft, index))


def add_play(draft: Draft, index: int, play: ev.CardPlayed) -> None:
    """Add a play's speech, and name its card unless that waits for a check to say whether it works."""
    view, name = draft.view, draft.view.pack.playable[play.card].name
    if (draft.play and draft.play.who != play.who) or play.card in view.pack.efforts:
        draft.new_actor()
    if play.say:  # ahead of any move that led up to it
        draft.parts.insert(draft.speech_at, Speech(play.who, play.say))
        draft.speech_at += 1
    draft.play = play
    guard = next((each for each in _rest_of_play(draft, index) if isinstance(each, ev.Interposed)), None)
    if guard and guard.other == play.other:
        is_hit = any(isinstance(each, ev.Blow) and each.other == guard.other for each in _rest_of_play(draft, index))
        if guard.other not in draft.shielded and not is_hit:  # a blast catches both
            draft.opening = line("shielded", guard=view.name(guard.who), ward=view.name(guard.other))
        draft.shielded.add(guard.other)
        play = replace(play, other=guard.who)
    draft.play, draft.card_name, draft.card_named, draft.last_blow = play, name, False, None
    draft.wounded.clear()
    if begins_orders(view, index, play) and not draft.shared:
        draft.label = line("on_orders")
    first = next((each for each in _rest_of_play(draft, index) if each is not guard), None)
    if not (_is_check_of(first, play, name) or (play.card == ACT and play.say)):
        _name_card(draft, index, play)


def _is_check_of(event: ev.Event | None, play: ev.CardPlayed, card: str) -> bool:
    if not isinstance(event, ev.CheckRolled) or event.who != play.who:
        return False
    return event.purpose == card or (event.occasion == "stated" and play.card == ACT) or event.occasion == "stabilise"


def _name_card(draft: Draft, index: int, play: ev.CardPlayed) -> bool:
    """Say that a card is played, and works. Return whether there was anything to say."""
    pack, has_line = draft.view.pack, bool(card_line(draft.view.scene, play))
    blows = [each for each in _rest_of_play(draft, index) if isinstance(each, ev.Blow)]
    if not has_line and any((each.who, each.other) == (play.who, play.other) for each in blows):
        play = replace(play, other=None)  # the blow's phrase names the target
        first = next(_rest_of_play(draft, index))
        is_technique = play.card in pack.cards and "innate" not in pack.cards[play.card].tags
        strikes_at_once = isinstance(first, ev.AttackRolled) and first.who == play.who
        if is_technique and strikes_at_once and play.serial % OPENS_EVERY == 1 and not draft.opening:
            draft.opening, draft.card_named = line("using", card=plain(draft.card_name)), True
            return True
    if phrase := play_phrase(draft.view, play):
        draft.add_deed(play.who, phrase)
        draft.card_named = True
    return bool(phrase)


def add_move(draft: Draft, index: int, move: ev.Moved) -> None:
    """Add a move, unless it is only the step before something done to another, which Why? shows."""
    view, play, after = draft.view, draft.play, next(_rest_of_turn(draft, index), None)
    if isinstance(after, ev.CardPlayed | ev.AttackRolled) and after.who == move.who:
        card = view.pack.playable[after.card] if isinstance(after, ev.CardPlayed) else None
        if after.other not in (None, move.who) and not (card and card.move):
            return
    onward = next((e for e in _rest_of_turn(draft, index) if not isinstance(e, ev.CardPlayed | ev.Manoeuvred)), None)
    if isinstance(onward, ev.Moved) and onward.who == move.who and not onward.pushed:
        return  # only where they end up matters
    sprints = play and "sprint" in view.pack.playable[play.card].tags
    key = "crawls" if play and play.card in view.pack.efforts else "sprints" if sprints else "moves"
    draft.add_deed(move.who, varied(key, draft.serial, square=square_name(move.end)))


def add_leading(draft: Draft, leader: int, move: ev.Moved) -> None:
    other = draft.view.name(move.who)
    draft.add_deed(leader, varied("brings", draft.serial, other=other, square=square_name(move.end)))


def add_defence(draft: Draft, who: int, serial: int) -> None:
    """Add that an NPC defends. Several who do nothing else, one after another, share a sentence."""
    if draft.defending:
        last, turn = draft.defending
        since = takewhile(lambda part: part is not last, reversed(draft.parts))
        is_quiet = all(isinstance(part, Paragraph) and not part.deed and not part.has_changes for part in since)
        if is_quiet and last.clauses == 1 and not last.has_changes and who not in (last.who, *last.company):
            last.company.append(who)
            last.deed = varied("all_defend", turn)
            return
    draft.add_deed(who, varied("defends", serial))
    is_alone = not (draft.paragraph.follows or draft.paragraph.opening)
    draft.defending = (draft.paragraph, serial) if is_alone else None


def add_blow(draft: Draft, index: int, blow: Blow) -> None:
    view, play, opening = draft.view, draft.play, ""
    by_ground, weapon = isinstance(blow, ev.Struck) and blow.by_ground, plain(blow.weapon.lower())
    is_free = isinstance(blow, ev.AttackRolled) and blow.free
    is_second = draft.paragraph.victim is not None and draft.has_room(blow.who, blow.other) and not is_free
    is_same_body = is_second and blow.other in draft.wounded and blow.worst is not None
    who, phrase = blow.who, blow_phrase(view, index, blow, draft.paragraph.deed if is_same_body else "")
    if is_free:
        opening = _breaking_away(draft, index, blow)
    elif play and blow.who == play.who and not by_ground:
        last = draft.last_blow
        changed = draft.weapon not in ("", blow.weapon, view.pack.unarmed.name) and not draft.card_named
        if changed and blow.weapon != view.pack.unarmed.name and weapon not in phrase:
            phrase = continued(line("other_weapon", weapon=weapon), phrase)
        elif is_second and isinstance(last, ev.AttackRolled) and isinstance(blow, ev.AttackRolled):
            if "hit" not in (last.outcome, blow.outcome):
                phrase = line("misses_again" if last.outcome == blow.outcome == "miss" else "fails_again")
        elif last and last.weapon == blow.weapon and last.other != blow.other:
            who, phrase = _further_victim(draft, index, blow, phrase)
        draft.weapon, draft.last_blow = blow.weapon, blow
    elif play and blow.other == play.who and not by_ground:
        opening = line("in_reply")
    if blow.worst is None and draft.paragraph.victim == blow.other and draft.paragraph.changes:
        draft.new_paragraph()  # or the last blow's wounds would seem to come of this miss
    draft.add_deed(who, phrase, blow.other, opening)
    if blow.other is not None:
        draft.struck[blow.other] = draft.paragraph
    if isinstance(blow, ev.AttackRolled):
        draft.add_roll(blow.roll, blow.needed, blow.who, blow.other)


def _breaking_away(draft: Draft, index: int, blow: Blow) -> str:
    """Return what leads up to a free attack, unless it has been said: who pulls away, and who steps in for them."""
    view, before = draft.view, draft.view.events[index - 1]
    ward = before.other if isinstance(before, ev.Interposed) else None
    leaver = blow.other if ward is None else ward
    opening = "" if draft.leaving == leaver else line("breaks_away", other=view.name(leaver))
    if ward is not None and ward not in draft.shielded:
        opening += line("shielded", guard=view.name(blow.other), ward=view.name(ward))
        draft.shielded.add(ward)
    draft.leaving = leaver
    return opening


def _further_victim(draft: Draft, index: int, blow: Blow, phrase: str) -> tuple[int, str]:
    """Return the subject and the phrase for a play's next victim. One whom a blast only catches is the subject."""
    view, victim = draft.view, blow.who if blow.other is None else blow.other
    is_light = isinstance(blow, ev.Struck) and blow.worst in ("minor", "inhibited")
    draft.caught += 1
    if not is_light or view.combatants[victim].role == "object":
        is_first = draft.caught == 1 and victim != blow.who and blow.worst not in (None, "minor")
        return blow.who, line("also", phrase=phrase) if is_first else phrase
    return victim, varied("caught_too", draft.serial + draft.caught - 1, spot=blow_place(view, index, blow))


def add_check(draft: Draft, index: int, check: ev.CheckRolled) -> None:
    """Add a check, unless it changes nothing or its result is an event of its own. Why? shows them all."""
    view, who, play = draft.view, check.who, draft.play
    for_card = play is not None and check.purpose == draft.card_name
    match check.occasion:
        case "stated":
            draft.add_deed(who, check_phrase(check))
        case "casting" | "card" if play and for_card and play.who == who and not draft.card_named:
            if not check.passed:
                draft.add_deed(who, failure_phrase(view, play))
                draft.card_named = True
                if "attack" in view.pack.playable[play.card].tags:
                    draft.weapon = draft.card_name  # so that the next blow is not taken for this card's
            elif not _name_card(draft, index, play):
                return
        case "card" if check.passed and for_card and play and play.who != who and who not in draft.struck:
            _add_resisting(draft, who)
        case "dodging" if check.passed:
            _add_dodge(draft, who, varied("dodges", draft.serial))
        case "keep_footing" | "stay_alive" if check.passed:
            draft.add_deed(who, varied(check.occasion, check.roll if view.shows_numbers(who) else 0))
        case "sneaking":
            if not (checks := _sneaking_from(draft, index, who)):
                return
            key = "sneaking" if all(each.passed for each in checks) else "sneaking_fails"
            check = next((each for each in checks if not each.passed), check)
            draft.add_deed(who, varied(key, check.roll if view.shows_numbers(who) else 0))
        case "stabilise":
            _add_stabilising(draft, index, check)
        case _:
            return
    draft.add_roll(check.roll, check.target, who, check.opponent)


def _sneaking_from(draft: Draft, index: int, who: int) -> list[ev.CheckRolled]:
    """Return one turn's contests against the unaware, if this is the first of them. They are told as one."""
    view = draft.view

    def run(events: Iterable[ev.Event]) -> list[ev.CheckRolled]:
        turn = takewhile(lambda each: not isinstance(each, ev.CardPlayed | ev.TurnBegan | ev.TurnLost), events)
        checks = (each for each in turn if isinstance(each, ev.CheckRolled) and each.occasion == "sneaking")
        return [each for each in checks if each.who == who]

    return [] if run(view.before(index)) else run(view.events[index:])


def _add_stabilising(draft: Draft, index: int, check: ev.CheckRolled) -> None:
    view, play = draft.view, draft.play
    saved = next((each for each in view.events[index + 1 : index + 4] if isinstance(each, ev.Stabilised)), None)
    patient = check.patient
    if patient is None:  # releases 1 and 2 did not store it
        patient = saved.who if saved and check.passed else play.other if play and play.who == check.who else None
    if play and play.who == check.who and not draft.card_named and not is_core_action(view, play):
        _name_card(draft, index, replace(play, other=None))
    other = line("the_dying") if patient is None else view.name(patient)
    failure = varied("cannot_stabilise", draft.serial, other=other)
    draft.add_deed(check.who, line("stabilises", other=other) if check.passed else failure)


def _add_resisting(draft: Draft, who: int) -> None:
    verb = varied("resists", draft.serial)
    if not _end_sentence(draft, who, line("who", verb=verb)):
        draft.add_deed(who, verb)


def _add_dodge(draft: Draft, who: int, verb: str) -> None:
    paragraph = draft.paragraph
    if paragraph is draft.dodge:
        paragraph.company.append(who)
        paragraph.deed = line("both_dodge" if len(paragraph.company) == 1 else "all_dodge")
    elif not _end_sentence(draft, who, line("who", verb=verb)):
        draft.add_deed(who, verb)
        draft.dodge = draft.paragraph


def _end_sentence(draft: Draft, who: int, ending: str) -> bool:
    """Add how a target escapes to a sentence that ends with their name, if there is one. Only their roll is kept."""
    paragraph = draft.paragraph
    if paragraph.target != who or not paragraph.ends_with_target(draft.view) or paragraph.changes:
        return False
    paragraph.deed += ending
    paragraph.rolls = [each for each in paragraph.rolls if each == line("on_orders")]
    return True

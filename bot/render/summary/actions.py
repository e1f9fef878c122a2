"""The sentences of a summary: cards played, moves, blows and checks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from bot.framework.messages.text import plain
from bot.render.events.actions import begins_orders, on_target, play_phrase
from bot.render.events.attacks import Blow, blow_phrase, check_phrase, weapon_mode
from bot.render.events.view import EventView
from bot.render.summary.paragraph import Draft, Speech
from bot.render.wording import WORDING, line
from rules.combat.cards import is_dud
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT
from rules.util.grid import square_name


def _rest_of_turn(draft: Draft, index: int) -> Iterator[ev.Event]:
    """Yield the events after this one, until a turn begins or someone else plays."""
    for event in islice(draft.view.events, index + 1, None):
        by_another = isinstance(event, ev.CardPlayed) and draft.play and event.who != draft.play.who
        if by_another or isinstance(event, ev.TurnBegan):
            return
        yield event


def add_play(draft: Draft, index: int, play: ev.CardPlayed) -> None:
    """Add a play's speech, and name its card unless a blow or a check that follows will do so."""
    view, name = draft.view, draft.view.pack.playable[play.card].name
    if (draft.play and draft.play.who != play.who) or play.card in view.pack.efforts:
        draft.new_actor()
    if play.say:  # ahead of any move that led up to it
        draft.parts.insert(draft.speech_at, Speech(play.who, play.say))
        draft.speech_at += 1
    draft.play, draft.card_name, draft.card_named = play, name, False
    if begins_orders(view, index, play) and not draft.shared:
        draft.opening = line("on_orders")
    results = takewhile(lambda each: not isinstance(each, ev.CardPlayed), _rest_of_turn(draft, index))
    if is_dud(view.scene, play.card):
        draft.add_clause(play.who, line("shakes_off", card=plain(name)))
    elif any(_names_card(each, play.who, name) for each in islice(results, 3)) or (play.card == ACT and play.say):
        return
    elif phrase := _success_phrase(view, play):
        draft.add_clause(play.who, phrase)
        draft.card_named = True


def _names_card(event: ev.Event, who: int, card: str) -> bool:
    if isinstance(event, ev.CheckRolled):
        return event.who == who and (event.purpose == card or event.occasion in ("stated", "stabilise"))
    return isinstance(event, ev.Blow) and event.who == who


def _success_phrase(view: EventView, play: ev.CardPlayed) -> str:
    """Return the phrase for a play that works. Some basic actions have their own, such as "shoves Bram"."""
    if play.card in WORDING.actions and "innate" in view.pack.playable[play.card].tags:
        other = view.name(play.other) if on_target(view, play) else line("own_wounds")
        return WORDING.actions[play.card].format(other=other)
    return play_phrase(view, play)


def add_move(draft: Draft, index: int, move: ev.Moved) -> None:
    """Add a move. One that leads straight to a blow only opens that blow's sentence."""
    after = next((each for each in _rest_of_turn(draft, index) if not isinstance(each, ev.CardPlayed)), None)
    square = square_name(move.end)
    if isinstance(after, ev.AttackRolled) and after.who == move.who and not draft.opening:
        ranged = weapon_mode(draft.view.scene, after) == "ranged"
        draft.opening = line("from_square" if ranged else "closing_in", square=square)
        if draft.paragraph.clauses:
            draft.new_paragraph()
    else:
        sprints = draft.play and "sprint" in draft.view.pack.playable[draft.play.card].tags
        crawls = draft.play and draft.play.card in draft.view.pack.efforts
        draft.add_clause(move.who, line("crawls" if crawls else "sprints" if sprints else "moves", square=square))


def add_blow(draft: Draft, index: int, blow: Blow) -> None:
    draft.add_clause(blow.who, blow_phrase(draft.view, index, blow), blow.other)
    draft.paragraph.blows += 1
    if isinstance(blow, ev.AttackRolled) and blow.free:
        draft.paragraph.labels.append(line("free_attack"))
    elif draft.play and draft.play.who == blow.who != blow.other and not draft.card_named:
        if "innate" not in draft.view.pack.playable[draft.play.card].tags:
            draft.paragraph.labels.append(plain(draft.card_name))
        draft.card_named = True
    if isinstance(blow, ev.AttackRolled):
        draft.add_roll(blow.roll, blow.needed, blow.who, blow.other)


def add_check(draft: Draft, index: int, check: ev.CheckRolled) -> None:
    """Add a check, unless it changes nothing or its result is an event of its own. Why? shows them all."""
    view, who, play = draft.view, check.who, draft.play
    for_card = play is not None and check.purpose == draft.card_name
    clause, victim = "", None
    match check.occasion:
        case "stated":
            clause = check_phrase(check)
        case "casting" | "card" if play and for_card and play.who == who and not draft.card_named:
            draft.card_named = True
            blow = next((each for each in islice(_rest_of_turn(draft, index), 2) if isinstance(each, ev.Blow)), None)
            if not check.passed:
                key = "miscasts" if isinstance(view.pack.playable[play.card], Spell) else "fumbles"
                on = "" if play.other in (None, who) else line("on", other=view.name(play.other))
                own = WORDING.actions.get(f"{play.card}_fails") if play.card in view.pack.efforts else None
                clause = own or line(key, card=plain(check.purpose), on=on)
            elif blow:  # whose own clause names the target
                clause, victim = _success_phrase(view, replace(play, other=None)), blow.other
            else:
                clause = _success_phrase(view, play)
        case "card" if check.passed and play and play.who != who:
            _add_escape(draft, who, line("resists"))
        case "card" if not check.passed and not for_card:
            draft.new_paragraph()  # a condition called for it, so what follows is not the last sentence's doing
        case "dodging" if check.passed:
            _add_escape(draft, who, line("dodges"))
        case "keep_footing" | "stay_alive" if check.passed:
            draft.add_clause(who, line(check.occasion))
        case "stabilise":
            saved = next((each for each in view.events[index + 1 : index + 4] if isinstance(each, ev.Stabilised)), None)
            patient = saved.who if saved and check.passed else play.other if play and play.who == who else None
            other = line("the_dying") if patient is None else view.name(patient)
            clause = line("stabilises" if check.passed else "cannot_stabilise", other=other)
    if clause:
        draft.add_clause(who, clause, victim)
        draft.add_roll(check.roll, check.target, who, check.opponent)


def _add_escape(draft: Draft, who: int, verb: str) -> None:
    """Add that a target resists or dodges, as "… on Bram, who dodges" if the sentence ends with their name."""
    clauses = draft.paragraph.clauses
    if clauses and not draft.paragraph.changes and clauses[-1].endswith(line("on", other=draft.view.name(who))):
        clauses[-1] += line("who", verb=verb)
    else:
        draft.add_clause(who, verb)

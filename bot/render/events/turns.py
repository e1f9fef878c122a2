"""Text for the course of an encounter: joining and leaving, rounds, turns, pauses and the end."""

from typing import assert_never

from bot.framework.messages.text import plain
from bot.render.describe import counted, runner_name
from bot.render.descriptions.goals import goal_name
from bot.render.events.states import is_adjective, state_words
from bot.render.events.view import EventText, EventView
from bot.render.wording import WORDING, ground_name, line, varied
from rules.model import events as ev

Event = (
    ev.TurnBegan | ev.Started | ev.InitiativeRolled | ev.Reminded | ev.RoundBegan | ev.Joined | ev.SideMade
    | ev.LeftFight | ev.TurnLost | ev.DeadlineMissed | ev.OrdersLapsed | ev.Presence | ev.Paused | ev.Resumed
    | ev.OrdersBarred
    | ev.DrawOffered | ev.GroundChanged | ev.Ended
)  # fmt: skip

MOST_GROUND_CHANGES = 3  # that are named in one sentence


def text(view: EventView, index: int, event: Event) -> EventText:
    match event:
        case ev.TurnBegan() | ev.Started() | ev.InitiativeRolled() | ev.Reminded():
            return EventText()
        case ev.RoundBegan(number):
            return EventText(phrase=f"**{round_name(number)}**")
        case ev.GroundChanged():
            return EventText(phrase=_ground_text(view, index, event))
        case ev.Joined(who):
            joiner = view.combatants[who]
            key = f"{joiner.role}_joins" if joiner.role else "spars" if joiner.sparring else "joins"
            return EventText(who, line(key, side=plain(event.side or joiner.side)))
        case ev.SideMade(side):
            return EventText(phrase=line("new_side", side=plain(side)))
        case ev.LeftFight(who, "removed") if view.combatants[who].role == "object":
            return EventText(who, line("object_leaves"))
        case ev.LeftFight(who, how, fell_into=terrain):
            return EventText(who, line("falls", terrain=plain(terrain.lower())) if terrain else WORDING.exits[how])
        case ev.TurnLost(who, ""):
            return EventText(phrase=line("skipped", name=view.name(who)))
        case ev.TurnLost(who, cause):
            key = "is_stalled" if is_adjective(cause) else "loses_turn"
            return EventText(who, state_words(cause).stalls or line(key, cause=plain(cause)))
        case ev.DeadlineMissed(who) | ev.OrdersLapsed(who):
            return EventText(who, line(event.kind))
        case ev.OrdersBarred(who):
            return EventText(who, line(event.kind, door=event.door, state=event.state))
        case ev.Presence(user, away):
            return EventText(phrase=line("away" if away else "back", name=runner_name(view.scene, user)))
        case ev.Paused(reason, detail):
            return EventText(phrase=f"{WORDING.pauses[reason]} {plain(detail)}".strip())
        case ev.Resumed():
            return EventText(phrase=line("resumed"))
        case ev.DrawOffered(rounds):
            return EventText(phrase=line("draw_offered", rounds=counted(rounds, "round")))
        case ev.Ended(goal=goal):
            met = f"{line('goal_met', goal=goal_name(view.scene, *goal))}\n" if goal else ""
            return EventText(phrase=met + ending_text(event))
        case _:
            assert_never(event)


def _ground_text(view: EventView, index: int, change: ev.GroundChanged) -> str:
    kinds = view.scene.pack.terrain
    names = {kind: plain(ground_name(kinds[kind].name)) for kind in (*change.spread, *change.gone)}
    # Nothing spreads until round 2, which has the first phrase.
    turn = next((each.round - 2 for each in view.before(index) if isinstance(each, ev.RoundBegan)), 0)
    clauses = [varied("ground_spreads", turn, terrain=names[kind]) for kind in change.spread]
    clauses += [
        line("hazard_goes" if kinds[each].hazard else "ground_goes", terrain=names[each]) for each in change.gone
    ]
    text = ", and ".join(clauses) if len(clauses) <= MOST_GROUND_CHANGES else line("ground_shifts")
    return f"{text[0].upper()}{text[1:]}."


def ending_text(end: ev.Ended) -> str:
    if end.winner:
        return line("victory", side=plain(end.winner))
    return line("ended_by_gm" if end.by_gm else "nobody_left")


def round_name(number: int) -> str:
    return f"Round {number}" if number else "Ambush"

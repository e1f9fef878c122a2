"""Text for what a combatant does on their turn: cards, moves, speech, and asking for a ruling."""

from typing import assert_never

from bot.framework.messages.text import clip, plain
from bot.render.events.edits import MOST_SQUARES
from bot.render.events.view import EventText, EventView
from bot.render.wording import line
from rules.combat.gear import weapon_called
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT, FISTS, PASS
from rules.util.grid import square_name

Event = (
    ev.CardPlayed | ev.CardsDrawn | ev.CardsDiscarded | ev.Signal | ev.CardDealt | ev.CardExhausted | ev.Spoke
    | ev.Moved | ev.Displaced | ev.WeaponChanged | ev.GroundLaid | ev.RulingAsked | ev.RulingMade | ev.Stopped
)  # fmt: skip


def text(view: EventView, index: int, event: Event) -> EventText:
    who, pack = event.who, view.pack
    match event:
        case ev.CardsDrawn() | ev.CardsDiscarded() | ev.Signal():
            return EventText()
        case ev.CardPlayed():
            orders = line("follows_orders") if begins_orders(view, index, event) else ""
            return EventText(who, " and ".join(filter(None, [orders, play_phrase(view, event)])), speech=event.say)
        case ev.CardDealt(_, name):
            card = pack.playable[name]
            return EventText(who, line("is_dealt", card=plain(card.name)), plain(card.text.rstrip(".")))
        case ev.CardExhausted(_, name):
            if any(is_play_of(each, event) for each in view.events):
                return EventText()
            return EventText(who, line("is_rid", card=plain(pack.playable[name].name)))
        case ev.Spoke(_, say):
            return EventText(who, speech=say)
        case ev.Moved(end=end, led_by=None):
            return EventText(who, line("pushed" if event.pushed else "moves", square=square_name(end)))
        case ev.Moved(end=end):
            walks = view.combatants[who].role == "bystander"
            return EventText(who, line("led" if walks else "hauled", square=square_name(end)))
        case ev.Stopped(_, other, terrain, brink):
            if terrain:
                return EventText(
                    who, line("at_brink" if brink else "stopped_by_terrain", terrain=plain(terrain.lower()))
                )
            return EventText(who, line("at_edge") if other is None else line("stopped_by", other=view.name(other)))
        case ev.Displaced(_, to):
            return EventText(who, line("displaced", square=square_name(to)))
        case ev.WeaponChanged(_, weapon):
            name = weapon_called(view.scene, view.combatants[who], weapon).name
            return EventText(who, line("fists" if weapon == FISTS else "takes_up", weapon=plain(name.lower())))
        case ev.GroundLaid(_, kind, squares):
            terrain = plain(pack.terrain[kind].name.lower())
            return EventText(who, line("lays", terrain=terrain, squares=clip(squares, MOST_SQUARES)))
        case ev.RulingAsked(_, other):
            return EventText(who, line("asks" if other in (None, who) else "asks_about", other=view.name(other)))
        case ev.RulingMade(_, how):
            return EventText() if how == "checked" else EventText(who if how == "waived" else None, line(how))
        case _:
            assert_never(event)


def is_play_of(event: ev.Event, exhausted: ev.CardExhausted) -> bool:
    return isinstance(event, ev.CardPlayed) and event.who == exhausted.who and event.card == exhausted.card


def begins_orders(view: EventView, index: int, play: ev.CardPlayed) -> bool:
    """Return whether a player's orders take over with this play. That an NPC has orders is the GM's secret."""
    if play.driver != "orders" or view.combatants[play.who].owner is None:
        return False
    own = (e for e in view.before(index) if isinstance(e, ev.CardPlayed | ev.TurnBegan) and e.who == play.who)
    previous = next(own, None)
    return not (isinstance(previous, ev.CardPlayed) and previous.driver == "orders")


def on_target(view: EventView, play: ev.CardPlayed) -> str:
    """Return " on Bram" for a card played on someone else, and otherwise nothing."""
    if play.other in (None, play.who) or view.pack.playable[play.card].move:
        return ""
    return line("on", other=view.name(play.other))


def play_phrase(view: EventView, play: ev.CardPlayed) -> str:
    """Return a phrase such as "plays **Feint** on Bram". Empty for most basic actions, whose results say enough."""
    card, on = view.pack.playable[play.card], on_target(view, play)
    if "innate" not in card.tags:
        verb = "casts" if isinstance(card, Spell) else "uses_item" if play.card in view.pack.items else "plays"
        return line(verb, card=plain(card.name), on=on)
    if play.card == ACT and any(isinstance(each, ev.RulingMade) and each.who == play.who for each in view.events):
        return ""
    if play.card in (PASS, ACT):
        return line("passes" if play.card == PASS else "acts")
    is_named = on or (card.effort and not card.move) or view.pack.is_recovery(play.card)
    return line("uses", card=plain(card.name), on=on) if is_named and not card.attack else ""

"""Text for what a combatant does on their turn: cards, moves, speech, and asking for a ruling."""

from typing import assert_never

from bot.framework.messages.text import plain
from bot.render.descriptions.belongings import thing_phrase
from bot.render.events.places import where_phrase
from bot.render.events.view import EventText, EventView
from bot.render.pack_lines import card_line
from bot.render.wording import WORDING, ground_name, key_of, line, varied
from rules.combat.cards import is_dud
from rules.combat.equipment.gear import weapon_called
from rules.content.definitions import Spell
from rules.model import events as ev
from rules.model.commands import ACT, FISTS
from rules.util.grid import square_name

Event = (
    ev.CardPlayed | ev.CardsDrawn | ev.CardsDiscarded | ev.Signal | ev.CardDealt | ev.CardExhausted | ev.Spoke
    | ev.Moved | ev.Displaced | ev.WeaponChanged | ev.GroundLaid | ev.RulingAsked | ev.RulingMade | ev.Stopped
    | ev.ChangedHands | ev.DoorChanged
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
        case ev.DoorChanged(_, door, state, was, forced):
            how = {"open": "picked", "shut": "unlocked"}.get(state, state) if was == "locked" else state
            return EventText(who, line("door_forced" if forced else f"door_{how}", door=door))
        case ev.Displaced(_, to):
            return EventText(who, line("displaced", square=square_name(to)))
        case ev.WeaponChanged(_, weapon):
            name = weapon_called(view.scene, view.combatants[who], weapon).name
            return EventText(who, line("fists" if weapon == FISTS else "takes_up", weapon=plain(name.lower())))
        case ev.ChangedHands(_, other, thing, count, taken, kept):
            what = plain(thing_phrase(pack, thing, count))
            told = line("takes_from" if taken else "hands_over", thing=what, other=view.name(other))
            return EventText(who, told + ("" if kept else line("not_kept")))
        case ev.GroundLaid(_, kind, squares):
            terrain = plain(ground_name(pack.terrain[kind].name))
            return EventText(who, line("lays", terrain=terrain, where=where_phrase(squares)))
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
    """Return " on Bram" for a card played on someone else or at a square, and otherwise nothing."""
    if play.at:
        return line("on", other=square_name(play.at))
    if play.other in (None, play.who) or view.pack.playable[play.card].move:
        return ""
    return line("on", other=view.name(play.other))


def is_core_action(view: EventView, play: ev.CardPlayed) -> bool:
    """Return whether this is one of the basic actions, whose words need not name the card. A pack's own must."""
    card = view.pack.playable[play.card]
    return "innate" in card.tags and key_of(card.name) in WORDING.actions


def _own_words(view: EventView, play: ev.CardPlayed, suffix: str = "") -> str | None:
    """Return the phrase that `[actions]` has for a play, if it has one. A pack's card may only share the name."""
    card = view.pack.playable[play.card]
    phrase = WORDING.actions.get(key_of(card.name) + suffix)
    if isinstance(phrase, list):
        phrase = phrase[play.serial % len(phrase)]
    if phrase is None or not (is_core_action(view, play) or ("**" in phrase and key_of(card.name) == play.card)):
        return None
    on = on_target(view, play)
    mark = square_name(play.at) if play.at else view.name(play.other)
    other, at = (mark, line("at", other=mark)) if on else (line("own_wounds"), "")
    return phrase.format(card=plain(card.name), other=other, on=on, at=at)


def play_phrase(view: EventView, play: ev.CardPlayed) -> str:
    """Return a phrase such as "plays **Feint** on Bram". Empty for a basic action whose results say enough."""
    if not play.at and (written := card_line(view.scene, play)):  # whose lines may name a foe
        return written
    card = view.pack.playable[play.card]
    if play.card == ACT and any(isinstance(each, ev.RulingMade) and each.who == play.who for each in view.events):
        return ""
    if play.card == view.pack.reloading:
        return line("reloads")
    if not on_target(view, play) and (own := _own_words(view, play, "_self")):
        return own
    if (own := _own_words(view, play)) is not None:
        return own
    if is_dud(view.scene, play.card):
        return line("shakes_off", card=f"**{plain(card.name)}**")
    if play.card in view.pack.items or "innate" in card.tags:
        return line("uses_item", card=plain(card.name), on=on_target(view, play))
    verb = "casts" if isinstance(card, Spell) else "plays"
    return varied(verb, play.serial, card=plain(card.name), on=on_target(view, play))


def failure_phrase(view: EventView, play: ev.CardPlayed) -> str:
    """Return the phrase for a play whose own check has failed."""
    card = view.pack.playable[play.card]
    key = "miscasts" if isinstance(card, Spell) else "fumbles"
    own = (not play.at and card_line(view.scene, play, failed=True)) or _own_words(view, play, "_fails")
    return own or varied(key, play.serial, card=plain(card.name), on=on_target(view, play))

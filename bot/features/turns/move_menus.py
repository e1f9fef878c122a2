"""The menus that choose where to move."""

from bot.features.turns.menu_page import TurnPage
from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_play, encode_prepared
from bot.framework.messages.post import Menu, Option
from bot.render.describe import state_text
from bot.render.descriptions.offers import noted, risk, risks
from bot.render.descriptions.terrain import hazard_names, spot, square_note
from rules.combat.choosing import choices
from rules.combat.choosing.legality import Prepared, has_action
from rules.combat.map import movement
from rules.model.commands import LEAD, MOVE
from rules.model.state import Combatant
from rules.util.grid import square_name
from rules.util.terms import Square


def toward_option(page: TurnPage, label: str, other: Combatant, way: Prepared) -> Option:
    moves = f"moves to {spot(page.scene, way.to)}" if way.to else ""
    note = noted(risk(page.scene, way), moves, _leads(page, way.play.card), state_text(page.scene, other))
    return Option(label=label, value=encode_prepared(way), description=note)


def move_menus(page: TurnPage, cards: list[str]) -> list[Menu]:
    scene, who = page.scene, page.who
    cards = [card for card in cards if choices.can_play(scene, who, card)]
    quick = [
        toward_option(page, f"{way.card.name} toward {other.name}", other, way)
        for other in choices.candidates(scene, who, MOVE)
        for card in cards
        for _, way in choices.plays_on(scene, who, card, [other])
    ]
    by_square: list[Menu] = []
    offered: set[Square] = set()
    for number, card in enumerate(cards):
        squares = set(choices.destinations(scene, who, card))
        quick[number:number] = _retreat(page, card, squares)
        by_square += _square_menus(page, card, f"s{number}-", sorted(squares - offered))
        offered |= squares
    hazardous: set[Square] = set()
    for number, card in enumerate(cards):
        squares = set(choices.hazardous_destinations(scene, who, card))
        by_square += _square_menus(
            page, card, f"h{number}-", sorted(squares - hazardous), f"through {hazard_names(scene)}"
        )
        hazardous |= squares
    leading = [LEAD] if MOVE in cards and has_action(scene.pack, LEAD) else []
    goals = [option for card in leading + cards for option in _to_goal(page, card)]
    placeholder = "Toward the goal, someone, or away" if goals else "Toward someone, or away"
    return page.menus(ids.Do, "m", placeholder, goals + quick) + by_square


def _leads(page: TurnPage, card: str) -> str:
    led = choices.led_by(page.scene, page.who, card)
    return f"takes {led.name} along" if led else ""


def _to_goal(page: TurnPage, card: str) -> list[Option]:
    scene, who = page.scene, page.who
    if (to := choices.toward_goal(scene, who, card)) is None:
        return []
    led = choices.led_by(scene, who, card)
    label = f"{scene.pack.playable[card].name}{f' {led.name}' if led else ''} toward the goal"
    note = noted(_risk(page, card, to), f"to {spot(scene, to)}")
    return [Option(label=label, value=encode_play(card, to), description=note)]


def _risk(page: TurnPage, card: str, to: Square) -> str:
    return risks(page.scene, page.who, page.scene.pack.playable[card], [to])[to]


def _retreat(page: TurnPage, card: str, squares: set[Square]) -> list[Option]:
    scene, definition = page.scene, page.scene.pack.playable[card]
    reach = movement.allowance(scene, page.who, definition.move) if definition.move else 0
    away = movement.away_from_enemies(scene, page.who, reach)
    if away is None or away not in squares:
        return []
    note = noted(_risk(page, card, away), f"to {spot(scene, away)}", _leads(page, card))
    return [Option(label=f"{definition.name} away from the enemy", value=encode_play(card, away), description=note)]


def _square_menus(page: TurnPage, card: str, key: str, squares: list[Square], danger: str = "") -> list[Menu]:
    scene, leads = page.scene, _leads(page, card)
    options = []
    for to, at_risk in risks(scene, page.who, scene.pack.playable[card], squares).items():
        warning = f"⚠️ {danger}" if danger and not scene.grid.bit(to) & scene.grid.hazards else ""
        note = noted(warning, at_risk, leads, square_note(scene, to))
        options.append(Option(label=square_name(to), value=encode_play(card, to), description=note))
    menus, name = page.menus(ids.Do, key, "", options), scene.pack.playable[card].name
    for menu in menus:
        menu.placeholder = f"{name} {danger or 'to a square'}: {menu.options[0].label} to {menu.options[-1].label}"
    return menus

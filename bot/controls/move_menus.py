"""Choosing where to go."""

from bot.controls.turn_page import TurnPage
from bot.post import Menu, Option
from bot.present import controls as c
from bot.present.describe import state_words
from bot.present.offers import FREE_ATTACK, noted, risk
from bot.present.picks import pick, pick_of
from rules.basics.grid import square_name
from rules.basics.terms import Square
from rules.model.commands import MOVE
from rules.model.state import Combatant
from rules.play import choices, movement
from rules.play.legality import Prepared


def toward_option(page: TurnPage, label: str, other: Combatant, way: Prepared) -> Option:
    moves = f"moves to {square_name(way.to)}" if way.to else ""
    note = noted(risk(page.scene, way), moves, state_words(page.scene, other))
    return Option(label=label, value=pick_of(way), description=note)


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
    return page.menus(c.Do, "m", "Toward someone, or away", quick) + by_square


def _risk(page: TurnPage, card: str, to: Square) -> str:
    return FREE_ATTACK * movement.draws_free_attack(page.scene, page.who, page.scene.pack.playable[card], to)


def _retreat(page: TurnPage, card: str, squares: set[Square]) -> list[Option]:
    scene, definition = page.scene, page.scene.pack.playable[card]
    reach = movement.allowance(scene, page.who, definition.move) if definition.move else 0
    away = movement.away_from_enemies(scene, page.who, reach)
    if away is None or away not in squares:
        return []
    note = noted(_risk(page, card, away), f"to {square_name(away)}")
    return [Option(label=f"{definition.name} away from the enemy", value=pick(card, away), description=note)]


def _square_menus(page: TurnPage, card: str, key: str, squares: list[Square]) -> list[Menu]:
    options = [Option(label=square_name(to), value=pick(card, to), description=_risk(page, card, to)) for to in squares]
    menus, name = page.menus(c.Do, key, "", options), page.scene.pack.playable[card].name
    for menu in menus:
        menu.placeholder = f"{name} to a square: {menu.options[0].label} to {menu.options[-1].label}"
    return menus

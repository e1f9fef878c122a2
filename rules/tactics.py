"""How a combatant with nobody to run it takes its turn: it closes in and attacks."""

from rules.cards import forced_duds
from rules.commands import ATTACK, DEFEND, MOVE, PASS, SPRINT, Play
from rules.fight import Fight
from rules.grid import distance
from rules.legality import legal
from rules.plays import perform
from rules.state import Turn


def take_action(fight: Fight, turn: Turn) -> None:
    who = fight.combatants[turn.who]
    enemies = sorted(fight.enemies(who), key=lambda enemy: distance(who.at, enemy.at))
    wishes = [
        *((dud, None) for dud in forced_duds(fight, who)),
        *((card, enemy.id) for card in (ATTACK, SPRINT, MOVE) for enemy in enemies),
        (DEFEND, None),
        (PASS, None),
    ]
    for card, target in wishes:
        if prepared := legal(fight, Play(actor=who.id, card=card, target=target)):
            perform(fight, prepared, turn, "tactics")
            return
    turn.over = True

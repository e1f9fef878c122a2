"""Free attacks: who holds a combatant in reach, and what it costs to break away."""

from rules.combat.attacks import FREE, make_attack
from rules.combat.cards import is_prevented
from rules.combat.equipment import shots
from rules.combat.fight import Fight
from rules.content.definitions import Card
from rules.model.events import Factors, Formula, Manoeuvred, ManoeuvreTerms
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.numbers import exact
from rules.util.terms import Square, Status

ATTACK_TAGS = frozenset({"attack"})
MOVING = "moving"  # the tag of any play that takes its player somewhere


def _in_reach(scene: Scene, holder: Combatant, square: Square) -> bool:
    weapon = scene.body(holder).weapon
    return weapon is not None and weapon.mode != "ranged" and scene.grid.reaches(holder.at, square, weapon.range)


def holders(scene: Scene, who: Combatant) -> list[Combatant]:
    """Return the enemies who have this combatant in reach, and can still make a free attack this round."""
    return [
        enemy
        for enemy in scene.enemies(who)
        if _in_reach(scene, enemy, who.at)
        and enemy.free_attack_round != scene.encounter.round
        and scene.modifiers(enemy).actions > 0
        and not is_prevented(scene, enemy, ATTACK_TAGS, who)
    ]


def _footing(scene: Scene, who: Combatant, *, holding: bool) -> ManoeuvreTerms:
    numbers = scene.numbers
    crowd = max(0, sum(scene.grid.is_near(who.at, enemy.at) for enemy in scene.enemies(who)) - 1)
    position = exact(max(0, numbers.position - numbers.position_per_enemy * crowd))
    shares = [
        ("AGL", who.sheet.stat("agl") / 100, numbers.manoeuvre_agility),
        ("position", position, numbers.manoeuvre_position),
        ("mobility", scene.body(who).senses["mobility"], numbers.manoeuvre_mobility),
    ]
    factors = [(each.name, each.footwork) for each in scene.modifiers(who).conditions.values() if each.footwork != 1]
    terms: list[Factors] = [[("", numbers.position)], [("", -numbers.position_per_enemy), ("extra foes", crowd)]]
    formula = Formula(terms) if crowd else None
    return ManoeuvreTerms(shares, numbers.manoeuvre_hold if holding else 0, factors, position, crowd, formula)


def manoeuvre_score(scene: Scene, who: Combatant, *, holding: bool) -> float:
    footing = _footing(scene, who, holding=holding)
    score = sum([value * weight for _, value, weight in footing.shares]) - footing.hold
    return exact(score * scene.modifiers(who).footwork)


def outmanoeuvres(scene: Scene, holder: Combatant, mover: Combatant) -> bool:
    return manoeuvre_score(scene, mover, holding=False) < manoeuvre_score(scene, holder, holding=True)


def free_attackers(scene: Scene, who: Combatant, to: Square | None) -> list[Combatant]:
    """Return the enemies who get a free attack at a move to this square, or off the map if it is None."""
    return [holder for holder in _left_behind(scene, who, to) if outmanoeuvres(scene, holder, who)]


def exposed_at(scene: Scene, who: Combatant, card: Card, squares: list[Square]) -> set[Square]:
    """Return those of `squares` to which a move draws a free attack."""
    left = set(squares)
    if card.move is None or card.move.draws_attacks:
        for holder in free_attackers(scene, who, None):
            work.spend(len(left) // 4)
            left = {square for square in left if _in_reach(scene, holder, square)}
    return set(squares) - left


def _left_behind(scene: Scene, who: Combatant, to: Square | None) -> list[Combatant]:
    armed = (holder for holder in holders(scene, who) if not shots.is_empty(scene, holder))
    return [holder for holder in armed if to is None or not _in_reach(scene, holder, to)]


def posture_of(scene: Scene, who: Combatant) -> tuple[Status, bool]:
    """Return someone's status, and whether an injury has left them unable to move. A change in either ends a move."""
    is_hampered = any(applied.condition in scene.pack.injuries for applied in who.applied)
    return who.status, is_hampered and is_prevented(scene, who, frozenset({MOVING}))


def break_away(fight: Fight, who: Combatant, to: Square | None) -> bool:
    """Take the free attacks that a move draws. Return whether the mover is still able to go."""
    posture = posture_of(fight, who)
    # All contests are scored before any blow falls, so that the result shown beforehand is the one that comes.
    contests = [
        Manoeuvred(
            who.id,
            each.id,
            manoeuvre_score(fight, who, holding=False),
            manoeuvre_score(fight, each, holding=True),
            footing=_footing(fight, who, holding=False),
            holder_footing=_footing(fight, each, holding=True),
        )
        for each in _left_behind(fight, who, to)
    ]
    for contest in contests:
        if who.standing and contest.other is not None:
            fight.emit(contest)
            if contest.score < contest.holder_score:
                holder = fight.combatants[contest.other]
                holder.free_attack_round = fight.encounter.round
                make_attack(fight, holder, who, FREE)
    return posture_of(fight, who) == posture

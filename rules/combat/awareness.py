"""Those who are unaware of the fight, and what alerts them."""

from rules.combat import conditions
from rules.combat.checks import check_reasons, opposition, roll_check
from rules.combat.fight import Fight
from rules.model.events import Blow, CardPlayed, WoundTaken
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work


def notices_within(scene: Scene, who: Combatant) -> int | None:
    """Return how near a foe must come for someone unaware to notice, or None if they are aware."""
    for applied in who.applied:
        if (squares := scene.pack.conditions[applied.condition].notices_within) is not None:
            return squares
    return None


def is_unaware(scene: Scene, who: Combatant) -> bool:
    return notices_within(scene, who) is not None


def _unaware(scene: Scene) -> list[Combatant]:
    return [who for who in scene.combatants if who.applied and is_unaware(scene, who)]


def is_sneaking(scene: Scene) -> bool:
    """Return whether the fight has yet to break out, since all but one side are unaware."""
    unaware = {who.id for who in _unaware(scene) if who.fights}
    return bool(unaware) and len({who.side for who in scene.combatants if who.fights and who.id not in unaware}) <= 1


def notice_attacks(fight: Fight) -> None:
    """Alert whoever has suffered or seen an attack since the last call.

    It is called once a play is over, so that someone who is put down by that play is never alerted.
    """
    start, fight.events_noticed = fight.events_noticed, len(fight.events)
    if not (watchers := _unaware(fight)):
        return
    attacked, spots, hurt = set(), set(), set()
    for event in fight.events[start:]:
        if isinstance(event, Blow) and event.other != event.who:
            attacked.add(event.other)
        elif isinstance(event, CardPlayed) and fight.pack.playable[event.card].target == "enemy":
            attacked.add(event.other)
            spots.add(event.at)
        elif isinstance(event, WoundTaken):  # by fire, say, or by a ruling
            hurt.add(event.who)
    squares = [fight.combatants[each].at for each in attacked if each is not None] + list(filter(None, spots))
    work.spend(len(watchers) * len(squares) // 10)
    for who in watchers:
        if who.id in hurt or any(fight.grid.in_sight(who.at, square) for square in squares):
            _alert(fight, who)


def sneak(fight: Fight, who: Combatant) -> None:
    """Roll for someone who ends a turn near foes who are unaware, and alert those who win the contest."""
    for foe in _unaware(fight):
        is_near = foe.side != who.side and fight.grid.reaches(foe.at, who.at, notices_within(fight, foe) or 0)
        if is_near and who.standing:
            reasons = check_reasons(fight, who, "agl") + opposition(fight, foe, "per")
            if not roll_check(fight, who, "agl", "", reasons, occasion="sneaking", opponent=foe.id):
                _alert(fight, foe)


def _alert(fight: Fight, who: Combatant) -> None:
    for applied in who.applied:
        if fight.pack.conditions[applied.condition].notices_within is not None:
            conditions.remove_condition(fight, who, applied.condition)
    conditions.review(fight, who)

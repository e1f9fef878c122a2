"""Picks the few targets worth scoring for a remedy, protection or a contest. Usually there are none."""

from functools import cached_property
from typing import assert_never

from rules.ai.damage_estimate import TURN
from rules.ai.support_value import hurt, sturdiness
from rules.combat.choosing.targets import fits, reach_of
from rules.combat.conditions import will_give_up
from rules.combat.map.doors import is_walled_off
from rules.content.definitions import Card
from rules.content.pack import Tactics
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance

MAX_WEIGHED = 3  # for each card
AILING, BADLY_HURT, WAVERING = 0.2, 0.6, 0.7  # shares of a resource that are used up
DEVOTED = 3  # the loyalty that guards the worst armoured friend, hurt or not
POOR_BLOW = 0.6 * TURN


class Candidates:
    """One combatant's candidate targets, at one moment. `foes` are nearest first."""

    def __init__(self, scene: Scene, who: Combatant, tactics: Tactics, foes: list[Combatant]) -> None:
        self.scene, self.who, self.tactics, self.foes = scene, who, tactics, foes
        self.engaged = bool(foes) and distance(who.at, foes[0].at) <= 1 and not is_walled_off(scene, who, foes[0])

    def targets(self, name: str, card: Card, to_beat: float, *, walking: bool) -> list[Combatant]:
        """Return the targets worth scoring for a card. `to_beat` is the score of the best ordinary play."""
        scene, who = self.scene, self.who
        match purpose := scene.pack.purposes[name]:
            case "remedy":
                others = self._patients
            case "protection":
                others = self._wards()
            case "contest":
                others = self.foes if to_beat < POOR_BLOW and self.engaged else self._marked_foes
            case _:
                assert_never(purpose)
        if not others:
            return []
        reach = reach_of(scene, who, card) + (scene.body(who).speed if walking and self._may_walk() else 0)
        near = [other for other in others if distance(who.at, other.at) <= reach and fits(scene, card, who, other)]
        return near[:MAX_WEIGHED]

    def _may_walk(self) -> bool:
        """Return whether they may walk to a target. Only the loyal leave an adjacent foe and risk a free attack."""
        return self.tactics.loyalty > 1 or not self.engaged

    @cached_property
    def _patients(self) -> list[Combatant]:
        """The friends who may need a remedy, the worst off first."""
        scene, side = self.scene, self.who.side
        ailing = [
            each
            for each in scene.combatants
            if each.side == side
            and (each.status == "down" or each.applied or scene.bleeding(each) or hurt(scene, each) >= AILING)
        ]
        return sorted(ailing, key=lambda each: (each.standing, -scene.bleeding(each)))

    def _wards(self) -> list[Combatant]:
        scene, who = self.scene, self.who
        if self.tactics.loyalty >= DEVOTED:
            return sorted(scene.allies(who), key=lambda each: sturdiness(scene, each))[:1]
        return [
            each
            for each in self._patients
            if each.recent_attacks and each.standing and each is not who and hurt(scene, each) >= BADLY_HURT
        ]

    @cached_property
    def _marked_foes(self) -> list[Combatant]:
        """The foes against whom a contest may beat a good blow: elites, those losing heart, and those on a brink."""
        morale = self.scene.pack.resources["morale"].maximum
        return [
            foe
            for foe in self.foes
            if (foe.elite or morale - foe.resources.get("morale", morale) >= morale * WAVERING or self._on_brink(foe))
            and not will_give_up(self.scene, foe)
        ]

    def _on_brink(self, foe: Combatant) -> bool:
        if not self.scene.encounter.terrain:
            return False
        (x, y), ground = foe.at, self.scene.ground
        beside = (ground.get((x + across, y + down)) for across in (-1, 0, 1) for down in (-1, 0, 1))
        return any(each and (each.fall or each.hazard) for each in beside)

"""What each aim at someone is good for, and the few that are worth offering. It works out no odds, so it is quick."""

from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from rules.combat import attacks, wounds
from rules.combat.aid import protector_of
from rules.combat.aims import aims_on, by_preference, risks, split_aim
from rules.combat.wound_rule import MODERATE, SEVERE, judge
from rules.content.language import Attack
from rules.content.tables import Part
from rules.model.injuries import is_useless
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work

Kind = Literal["threat", "artery", "knockout", "trauma", "blood", "pain", "weaken", "slow"]  # the most telling first
MARKEDLY = 1.5  # times the pain or trauma of a wound to the body's core


class Purpose(NamedTuple):
    kind: Kind
    threat: str = ""  # the pack's own words, such as "may disarm"


class AimGuide:
    """The aims that one attack allows at one target. If `blind`, neither their armour nor what they lack counts."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant, attack: Attack, *, blind: bool) -> None:
        self.scene, self.target, self._blind = scene, target, blind
        # Only for asking what they lack. The scene caches by id, so must never work out modifiers for this copy.
        self._as_seen = replace(target, sheet=target.sheet.model_copy(update={"lacks": []})) if blind else target
        self.aims = aims_on(scene, target, attack)
        weapon = scene.body(attacker).weapon or scene.pack.unarmed
        self._dp, self._damage, _ = attacks.Matchup(scene, attacker, target, weapon).blow(attack)
        # Nothing is promised of an object, of the fallen, or of someone whose defender takes the blow.
        self._has_purposes = target.standing and target.role != "object" and not protector_of(scene, target, attacker)
        self._at_core = self._multipliers(scene.plan(target).core)
        self._grades: dict[str, int] = {}
        self._purposes: dict[str, list[Purpose]] = {}

    @cached_property
    def shortlist(self) -> list[str]:
        """One location of each kind, and a part for each purpose that those leave out. With no parts, every aim."""
        parts = [aim for aim in self._preferred if split_aim(aim)[1]]
        if not parts:
            return self.aims
        alike: dict[tuple[str, int], str] = {}
        for aim in self._preferred:
            if not split_aim(aim)[1]:
                armour = 0 if self._blind else self.scene.layout(self.target).locations[aim].armour
                alike.setdefault((self.scene.plan(self.target).locations[aim].kind, armour), aim)
        chosen = list(alike.values())
        parts.sort(key=lambda aim: -self._parts(aim)[0][0].artery)
        for kind in get_args(Kind):
            for aim in parts:
                wanted = {each for each in self.purposes(aim) if each.kind == kind}
                if wanted and wanted.difference(*map(self.purposes, chosen)):
                    chosen.append(aim)
        locations = list(self.scene.plan(self.target).locations)
        return sorted(chosen or parts[:1], key=lambda aim: locations.index(split_aim(aim)[0]))

    @cached_property
    def others(self) -> list[str]:
        """The aims beyond the shortlist: every location, and one of each pair of parts."""
        distinct: dict[str, str] = {}
        for aim in (*self.shortlist, *self._preferred):
            distinct.setdefault(split_aim(aim)[1] or aim, aim)
        return [aim for aim in self.aims if aim in distinct.values() and aim not in self.shortlist]

    @cached_property
    def _preferred(self) -> list[str]:
        return by_preference(self.scene, self.target, self.aims)

    def purposes(self, aim: str) -> list[Purpose]:
        if aim not in self._purposes:
            work.spend(1)
            self._purposes[aim] = self._find_purposes(aim) if self._has_purposes else []
        return self._purposes[aim]

    def _find_purposes(self, aim: str) -> list[Purpose]:
        scene, target, (location, part) = self.scene, self.target, split_aim(aim)
        grade, kind = self._worst_grade(location), wounds.kind_of(scene, target, location)
        lacks = self._as_seen.sheet.lacks
        threats = [
            Purpose("threat", injury.threat)
            for _, injury in (risks(scene, self._as_seen, location, part) if part else ())
            if injury.threat and grade >= injury.least_grade
        ]
        names = () if is_useless(scene, target, location) else kind.effects or ()
        effects = [scene.pack.wound_effects[name] for name in names[: grade + 1]]
        bleeds = "blood" not in lacks and scene.encounter.settings.lethal
        (pain, trauma), (usual_pain, usual_trauma) = self._multipliers(aim), self._at_core
        serves: dict[Kind, object] = {
            "artery": bleeds and part and grade >= MODERATE and self._parts(aim)[0][0].artery,
            "knockout": kind.knockout and grade >= SEVERE,
            "trauma": "trauma" not in lacks and trauma > MARKEDLY * usual_trauma,
            "blood": bleeds and any(each.bleeding for each in effects),
            "pain": "pain" not in lacks and pain > MARKEDLY * usual_pain,
            "weaken": kind.role != "vital" and any(each.skill for each in effects),
            "slow": not scene.body(target).lame and any(each.slows or each.halves_speed for each in effects),
        }
        return threats + [Purpose(each) for each, holds in serves.items() if holds]

    def _worst_grade(self, location: str) -> int:
        """Return the worst grade of injury that the attack can give there, or -1 if it can give none."""
        if self._blind:
            return SEVERE
        if location not in self._grades:
            scene, target = self.scene, self.target
            site, mark = wounds.site_of(scene, target, location), wounds.mark_of(scene, target, location)
            rolls = wounds.possible_rolls(scene, target, location, self._dp, self._damage)
            grades = (judge(site, mark, roll).passed.grade for roll in rolls)
            self._grades[location] = max((grade for grade in grades if grade is not None), default=-1)
        return self._grades[location]

    def _parts(self, aim: str) -> list[tuple[Part, float]]:
        """Return the parts that an aim can strike, each with its share of the blows."""
        location, part = split_aim(aim)
        table = self.scene.pack.parts[wounds.parts_of(self.scene, self.target, location)]
        shares = {part: 1.0} if part else wounds.part_shares(self.scene, self.target, location)
        return [(table[name], share) for name, share in shares.items()]

    def _multipliers(self, aim: str) -> tuple[float, float]:
        parts = self._parts(aim)
        pain, trauma = (sum(part.multipliers[which] * share for part, share in parts) for which in (0, 1))
        return pain, trauma

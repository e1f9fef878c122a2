"""The chances to hit, to injure and to drop a target, worked out from the resolver's numbers with no dice.

They are for the play itself, struck from within reach, and leave out what comes later: bleeding, poison, giving up.
`branches` finds its blows, and `outcomes` follows their wounds. Where either leaves out or pools something that could
move the odds by more than two points, they are an estimate.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from rules.combat import attacks, wounds
from rules.combat.aid import intercepts, protector_of
from rules.combat.aims import aim_of, split_aim, struck_part
from rules.combat.checks import check_reasons, total
from rules.combat.wound_rule import GRADES
from rules.combat.wounds import Hit
from rules.content.definitions import Card
from rules.content.language import Attack, Damage
from rules.content.sheet import Sheet
from rules.content.tables import Hazard, Terrain
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.branches import Blow, Branch, BranchFinder, strikes
from rules.odds.outcomes import (
    CASES_FOLLOWED,
    CLOSELY_FOLLOWED,
    Harm,
    Harms,
    Odds,
    Place,
    Toll,
    Victim,
    Volley,
    chance_under,
    compute_odds,
)
from rules.util import work
from rules.util.terms import RANK, Severity

UNIT = 10**6  # pain and trauma are counted in whole millionths, so that equal sums are equal
ENDLESS = 10**15
HARMS_KEPT = 256
# By all that a wound's cost depends on. An entry holds on to its sheet, so that the id is not used again.
_known: dict[tuple[object, ...], tuple[Harms, Sheet]] = {}


def does_damage(card: Card) -> bool:
    return strikes(card.played_effects)


class Matchup:
    """The odds of one combatant's cards against another. `ward` is whom the target steps in for, if anyone."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant, ward: Combatant | None = None) -> None:
        self._cover = target.protects[1] if ward and target.protects else 0
        protector = None if ward else protector_of(scene, target, attacker)
        self._instead = Matchup(scene, attacker, protector, target) if protector else None
        self.scene, self.attacker, self.target = scene, attacker, target
        self._locations = list(scene.plan(target).locations)
        self._faces = Counter(scene.plan(target).by_face)
        self._places: dict[Hit, Place] = {}
        self._finder = BranchFinder(scene, attacker, target, ward)
        self._branches: dict[str, list[Branch]] = {}
        self._estimates: dict[str, bool] = {}

    def struck_by(self, name: str) -> Combatant:
        """Return whom the card's odds are against: the target, or whoever takes attacks in their place."""
        return (self._redirected(name) or self).target

    def _redirected(self, name: str) -> "Matchup | None":
        instead = self._instead
        return instead if instead and intercepts(instead.target, self.scene.pack.playable[name]) else None

    def odds(self, name: str, aim: str | None = None, *, subdue: bool = False) -> Odds | None:
        """Return a card's odds, or None if it strikes no blow and pushes into no peril.

        A fall counts as a drop. Whether the card may be played is not checked.
        """
        if instead := self._redirected(name):
            return instead.odds(name, aim, subdue=subdue)
        if not (branches := self._branches_of(name)):
            return None
        # An estimate is not worth more work for having several branches.
        most = CASES_FOLLOWED // len(branches) if self.is_estimate(name) else CASES_FOLLOWED
        shares = []
        for branch in branches:
            hit, injure, drop = self._wounding(branch, aim, subdue, most)
            shares.append(Odds(hit, injure, drop + (1 - drop) * branch.falls).times(branch.chance))
        odds = Odds(*map(sum, zip(*shares, strict=True)))
        return odds if self.target.standing else odds._replace(drop=0)

    def _wounding(self, branch: Branch, aim: str | None, subdue: bool, most: int) -> Odds:
        if not branch.blows:
            return Odds(0, 0, 0)
        return compute_odds(self._victim(branch), tuple(self._blow(blow, aim, subdue) for blow in branch.blows), most)

    def peril(self, name: str) -> Terrain | None:
        """Return the hazard or the brink that the card could push the target into."""
        branches = (self._redirected(name) or self)._branches_of(name)
        return next((branch.peril for branch in branches if branch.peril), None)

    def is_estimate(self, name: str) -> bool:
        """Return whether the card's odds, aimed or not, could be more than two points out."""
        if instead := self._redirected(name):
            card = self.scene.pack.playable[name]
            if card.attack is None:
                return instead.is_estimate(name)
            # All but the attack itself still goes by the one who is protected.
            mixed = any(each.do in ("if", "check", "damage") for each in card.played_effects)
            return mixed or any(rule.when for rule in card.rules) or instead.is_estimate(name)
        if name not in self._estimates:
            self._estimates[name] = any(
                branch.estimated or sum(map(self._speed, branch.blows)) > CLOSELY_FOLLOWED
                for branch in self._branches_of(name)
            )
        return self._estimates[name]

    def _branches_of(self, name: str) -> list[Branch]:
        if name not in self._branches:
            self._branches[name] = self._finder.of(name)
        return self._branches[name]

    def _speed(self, blow: Blow) -> int:
        effect, scene = blow
        return self._swing(scene, effect).speed if isinstance(effect, Attack) else effect.speed

    def _swing(self, scene: Scene, attack: Attack, aim: str | None = None, *, subdue: bool = False) -> attacks.Swing:
        attacker, target = scene.combatants[self.attacker.id], scene.combatants[self.target.id]
        weapon = scene.body(attacker).weapon or scene.pack.unarmed
        return attacks.Matchup(scene, attacker, target, weapon, self._cover).swing(attack, aim=aim, subdue=subdue)

    def _blow(self, blow: Blow, chosen: str | None, subdue: bool) -> Volley:
        effect, scene = blow
        if isinstance(effect, Damage | Hazard):
            dp = attacks.dp_of(scene, scene.combatants[self.attacker.id], effect)
            hit = Hit("", None, dp, effect.damage, effect.style)
            return self._volley(None, [1] * len(self._locations), hit, effect.speed)
        aim = aim_of(self.scene, self.target, effect, chosen)
        aimed = aim is not None
        swing = self._swing(scene, effect, aim, subdue=subdue)
        hits = [chance_under(attacks.needed_to_hit(scene, swing, self.target, at, aimed)) for at in self._locations]
        return self._volley(aim, hits, Hit("", None, swing.dp, swing.damage, swing.style, subdue), swing.speed)

    def _volley(self, aim: str | None, hits: list[float], hit: Hit, speed: int) -> Volley:
        """Spread a hit, which has no place yet, over the locations that it can strike."""
        meant, part = split_aim(aim or "")
        shares: dict[str, float] = defaultdict(float)
        for location, faces in ({meant: 100} if meant else self._faces).items():
            shares[attacks.struck_location(self.scene, self.target, location)] += faces / 100
        struck = {*shares, self.scene.plan(self.target).core}
        places = tuple(
            self._place(hit._replace(location=each, part=part if each == meant else None)) if each in struck else None
            for each in self._locations
        )
        return Volley(tuple(shares[each] for each in self._locations), tuple(hits), places, speed)

    def _victim(self, branch: Branch) -> Victim:
        scene = branch.blows[0].scene
        target, numbers = scene.combatants[self.target.id], scene.numbers
        return Victim(
            self._room_for("pain"),
            self._room_for("trauma"),
            total(check_reasons(scene, target, numbers.endurance_stat)),
            (numbers.lowest_target, numbers.highest_target),
            tuple(wounds.mark_of(scene, target, at) for at in self._locations),
            self._locations.index(scene.plan(target).core),
            target.fate,
            scene.breaks_at(target) if target.role == "object" else None,
        )

    def _room_for(self, resource: str) -> int:
        """Return how much more of a resource the target can take before collapsing."""
        pack, value = self.scene.pack, self.target.resources.get(resource)
        level = pack.collapse_levels_for(self.target.sheet).get(resource)
        if value is None or level is None or not self.target.standing or pack.resources[resource].starts_full:
            return ENDLESS
        return round((level - value) * UNIT)

    def _place(self, hit: Hit) -> Place:
        scene, target = self.scene, self.target
        if hit not in self._places:
            rolls = tuple(wounds.possible_rolls(scene, target, hit.location, hit.dp, hit.damage).items())
            site = wounds.site_of(scene, target, hit.location, subdue=hit.subdue)
            part = hit.part and struck_part(scene, target, hit.location, hit.part)
            left = wounds.stump_of(scene, target, hit.location, part) if part and not site.vital else None
            stump = Place(site, rolls, self._harms_of(hit._replace(part=left), site.subduing)) if left else None
            self._places[hit] = Place(site, rolls, self._harms_of(hit, site.subduing), stump)
        return self._places[hit]

    def _harms_of(self, hit: Hit, subdued: bool) -> Harms:
        """Return the cost of every wound that a hit can give. Locations that are alike share a cached result."""
        scene, target, location = self.scene, self.target, hit.location
        shares = wounds.part_shares(scene, target, location)
        if hit.part:
            shares = {struck_part(scene, target, location, hit.part): 1}
        place = scene.plan(target).locations[location].kind, wounds.parts_of(scene, target, location), *shares
        key = scene.pack.digest, id(target.sheet), place, hit.style, target.might, subdued, target.role
        known = _known.get(key)
        if known is None:
            if len(_known) >= HARMS_KEPT:
                _known.clear()
            known = _known[key] = self._work_out_harms(hit, shares, subdued), target.sheet
        return known[0]

    def _work_out_harms(self, hit: Hit, shares: dict[str, float], subdued: bool) -> Harms:
        work.spend(10 * len(shares))
        scene, target, numbers = self.scene, self.target, self.scene.numbers
        hinders = numbers.endurance_stat in wounds.kind_of(scene, target, hit.location).hinders
        injuries = [Wound(hit.location, part, "inhibited", stanched=subdued) for part in shares]
        tolls: dict[tuple[int, ...], dict[Severity, tuple[Toll, ...]]] = {}  # grades differ in these by their arteries
        harms: Harms = {}
        for grade in GRADES:
            graded = [wounds.graded_wound(scene, target, injury, grade, hit.style) for injury in injuries]
            if (arteries := tuple(wound.artery for wound in graded)) not in tolls:
                tolls[arteries] = {severity: self._tolls(severity, graded, shares) for severity in RANK}
            weakness = scene.pack.wound_effects[graded[0].effect].check if graded[0].effect else 0
            for severity, by_part in tolls[arteries].items():
                hindrance = weakness + (numbers.per_injury if hinders and severity != "minor" else 0)
                harms[severity, grade] = Harm(hindrance, by_part)
        return harms

    def _tolls(self, severity: Severity, graded: list[Wound], shares: dict[str, float]) -> tuple[Toll, ...]:
        chances: dict[tuple[float, float], float] = defaultdict(float)
        for each in graded:
            chances[wounds.toll(self.scene, self.target, replace(each, severity=severity))] += shares[each.part]
        return tuple(
            Toll(chance, round(pain * UNIT), round(trauma * UNIT)) for (pain, trauma), chance in chances.items()
        )

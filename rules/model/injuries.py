"""What each wound does now, which may be less than it did when it was new."""

from dataclasses import dataclass, replace

from rules.content.tables import WoundEffect
from rules.model.body import bleeding_of, hanging_from, is_mended_stump, parts_at
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import RANK

NO_EFFECT = WoundEffect(name="None")


@dataclass(frozen=True, slots=True)
class CurrentWound:
    wound: Wound
    name: str = ""  # of its effect, unless a critical injury has overtaken that
    effect: WoundEffect = NO_EFFECT  # only what is in force
    bleeding: int = 0
    artery: bool = False  # open, and bleeding
    bound: bool = False  # it would bleed, and does not
    useless: str | None = None  # the role of the limb that it has made useless


def is_useless(scene: Scene, who: Combatant, location: str) -> bool:
    return location in scene.body(who).critical and scene.layout(who).locations[location].kind.role != "vital"


def in_force(effect: WoundEffect, *, bound: bool, lame: bool) -> WoundEffect:
    """Return an effect without its bleeding if it is bound, and without its slowing if a useless leg sets the speed."""
    if bound:
        effect = effect.model_copy(update={"bleeding": 0})
    return effect.model_copy(update={"slows": 0, "halves_speed": False, "forbids_sprint": False}) if lame else effect


def current_wounds(scene: Scene, who: Combatant) -> list[CurrentWound]:
    """List a combatant's wounds. The worst on a useless limb stands for all the limb's effects, which still count.

    A stump stands for the wounds on whatever was severed there.
    """
    pack, groups = scene.pack, _by_stump(scene, who)
    worst: dict[str, int] = {}
    for index in sorted(groups, key=lambda index: -RANK[who.wounds[index].severity]):
        if not is_mended_stump(pack, who.wounds[index]):
            worst.setdefault(who.wounds[index].location, index)
    found = []
    for index, group in groups.items():
        wound = who.wounds[index]
        place = wound.location
        if not is_useless(scene, who, place):
            name = pack.wound_effects[wound.effect].name if wound.effect else ""
            found.append(replace(_current(scene, who, wound, group, group), name=name))
        elif index == worst.get(place):
            limb, role = [w for w in who.wounds if w.location == place], scene.layout(who).locations[place].kind.role
            found.append(replace(_current(scene, who, wound, limb, group), useless=role))
        else:
            found.append(_current(scene, who, wound, [], group))
    return found


def _by_stump(scene: Scene, who: Combatant) -> dict[int, list[Wound]]:
    """Group wounds under the index of the widest loss that took their part, or else under their own."""

    def taken_by(loss: Wound) -> list[str]:
        parts = parts_at(scene.pack, scene.plan(who).locations[loss.location])
        return hanging_from(parts, loss.part) if loss.partial else list(parts)

    losses = {index: taken_by(wound) for index, wound in enumerate(who.wounds) if wound.severity == "missing"}
    stumps: dict[tuple[str, str], int] = {}
    for index in sorted(losses, key=lambda index: len(losses[index])):
        stumps |= {(who.wounds[index].location, part): index for part in losses[index]}
    groups: dict[int, list[Wound]] = {}
    for index, wound in enumerate(who.wounds):
        groups.setdefault(stumps.get((wound.location, wound.part), index), []).append(wound)
    return dict(sorted(groups.items()))


def _current(
    scene: Scene, who: Combatant, wound: Wound, effects_of: list[Wound], blood_of: list[Wound]
) -> CurrentWound:
    pack = scene.pack
    flowing = [each for each in blood_of if bleeding_of(pack, each)] if scene.bleeding(who) else []
    has_blood = "blood" not in who.sheet.lacks
    would_bleed = has_blood and any(bleeding_of(pack, replace(each, stanched=False)) for each in blood_of)
    effects = [
        in_force(pack.wound_effects[each.effect], bound=each not in flowing, lame=scene.body(who).lame)
        for each in effects_of
        if each.effect and who.standing
    ]
    return CurrentWound(
        wound,
        effect=_together(effects),
        bleeding=sum(bleeding_of(pack, each) for each in flowing),
        artery=any(each.artery for each in flowing),
        bound=would_bleed and not flowing and who.present,
    )


def _together(effects: list[WoundEffect]) -> WoundEffect:
    totals = {
        name: type(nothing)(sum(getattr(each, name) for each in effects))
        for name, nothing in NO_EFFECT
        if name != "name"
    }
    return NO_EFFECT.model_copy(update=totals)

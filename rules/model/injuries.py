"""What each wound does now, which may be less than it did when it was new."""

from dataclasses import dataclass, replace

from rules.content.tables import WoundEffect
from rules.model.body import bleeding_of, is_mended_stump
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
    """List a combatant's wounds. The worst on a useless limb stands for all the limb's effects, which still count."""
    worst: dict[str, int] = {}
    for index, wound in sorted(enumerate(who.wounds), key=lambda each: -RANK[each[1].severity]):
        if not is_mended_stump(scene.pack, wound):
            worst.setdefault(wound.location, index)
    found = []
    for index, wound in enumerate(who.wounds):
        place, is_severed = wound.location, wound.location in scene.body(who).severed
        if not is_useless(scene, who, place):
            name = scene.pack.wound_effects[wound.effect].name if wound.effect else ""
            found.append(replace(_current(scene, who, wound, [wound], [wound]), name=name))
        elif index == worst[place]:
            limb, role = [w for w in who.wounds if w.location == place], scene.layout(who).locations[place].kind.role
            found.append(replace(_current(scene, who, wound, limb, limb if is_severed else [wound]), useless=role))
        elif not is_severed:
            found.append(_current(scene, who, wound, [], [wound]))
    return found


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

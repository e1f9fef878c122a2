"""The data for a combatant's body diagram, which shows no more than their status does."""

from math import ceil

from bot.framework.messages.pictures import MAX_ALT, BodyPicture, Gauge, Place, Threshold
from bot.framework.messages.text import clip
from bot.render.describe import applicable, has_gauge, health_word, level_text
from bot.render.wording import WORDING, line
from rules.model.body import bleeding_of, is_mended_stump, parts_at
from rules.model.injuries import current_wounds
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import RANK, Severity, words

GAUGES = ("blood", "pain", "trauma")


def body_picture(scene: Scene, who: Combatant, *, reveal: bool, small: bool = False) -> BodyPicture:
    numbers = reveal or not who.hidden
    places = tuple(_place(scene, who, name, armour=numbers and not small) for name in scene.plan(who).locations)
    gauged = () if small or who.role == "object" else GAUGES
    gauges = tuple(_gauge(scene, who, name, numbers) for name in gauged if has_gauge(who, name, numbers=numbers))
    state = health_word(who)
    sentences = [f"Body diagram of {who.name}, {state}"]
    sentences += [f"{words(place.id).capitalize()}: {_hurt(place)}" for place in places if place.worst or place.loss]
    sentences += [f"{gauge.name}: {gauge.reading}" for gauge in gauges]
    if armour := ", ".join(f"{words(place.id)} {place.armour}" for place in places if place.armour):
        sentences.append(f"Armour: {armour}")
    return BodyPicture(
        alt=clip(". ".join(sentences) + ".", MAX_ALT),
        small=small,
        name=who.name,
        state=state,
        places=places,
        severities=WORDING.severities,
        gauges=gauges,
    )


def _hurt(place: Place) -> str:
    wound = place.wound(WORDING.severities)
    return applicable((place.loss, place.loss), (wound, wound), (place.bleeding, "bleeding"))


def _place(scene: Scene, who: Combatant, name: str, *, armour: bool) -> Place:
    pack, plan = scene.pack, scene.plan(who)
    location = plan.locations[name]
    wounds = [wound for wound in who.wounds if wound.location == name and not is_mended_stump(pack, wound)]
    # A limb that has just lost a part is still there, and as useless as after any critical injury.
    severities: list[Severity] = ["broken" if wound.partial else wound.severity for wound in wounds]
    loss, lost_share = _loss(scene, who, name) if scene.body(who).lost else ("", 0.0)
    return Place(
        id=name,
        kind=location.kind,
        role=pack.location_kinds[location.kind].role,
        side=location.side,
        core=name == plan.core,
        worst=max(severities, key=RANK.__getitem__, default=None),
        bleeding=bool(scene.bleeding(who)) and any(bleeding_of(pack, wound) for wound in wounds),
        armour=pack.armour_at(who.sheet, name).value if armour else 0,
        loss=loss,
        lost_share=lost_share,
    )


def _loss(scene: Scene, who: Combatant, name: str) -> tuple[str, float]:
    """Word what is severed from a limb that remains. Its share of the blows stands for its share of the length."""
    location = scene.plan(who).locations[name]
    stumps = [now.wound for now in current_wounds(scene, who) if now.wound.location == name and now.wound.partial]
    if not stumps:
        return "", 0
    parts = ", ".join(words(stump.part.removeprefix(f"{location.kind}_")) for stump in stumps)
    lost = [row.roll for part, row in parts_at(scene.pack, location).items() if (name, part) in scene.body(who).lost]
    return line("parts_lost", parts=parts), sum(last - first + 1 for first, last in lost) / 100


def _gauge(scene: Scene, who: Combatant, name: str, numbers: bool) -> Gauge:
    resource, used = scene.pack.resources[name], scene.used(who, name)

    def on_bar(share: float) -> float:
        return round(1 - share if resource.starts_full else share, 9)

    if not numbers:
        scale = WORDING.draining if resource.starts_full else WORDING.filling
        steps = len(scale) - 1
        step = ceil(used * steps)
        return Gauge(id=name, name=resource.name, reading=scale[step], level=on_bar(step / steps), steps=steps)
    thresholds = tuple(
        Threshold(at=on_bar(condition.at[name] / resource.maximum), downs=condition.downs)
        for condition in scene.pack.conditions.values()
        if name in condition.at and condition.at[name] <= resource.maximum
    )
    reading = level_text(resource, who.resources[name]).replace("\\", "")  # a picture has no Markdown
    return Gauge(id=name, name=resource.name, reading=reading, level=on_bar(used), thresholds=thresholds)

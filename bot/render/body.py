"""The data for a combatant's body diagram, which shows no more than their status does."""

from math import ceil

from bot.framework.messages.pictures import MAX_ALT, BodyPicture, Gauge, Place, Threshold
from bot.framework.messages.text import clip
from bot.render.describe import health_word, level_text
from bot.render.wording import WORDING
from rules.model.body import bleeding_of
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import RANK, words

GAUGES = ("blood", "pain", "trauma")


def body_picture(scene: Scene, who: Combatant, *, reveal: bool, small: bool = False) -> BodyPicture:
    numbers = reveal or not who.hidden
    places = tuple(_place(scene, who, name, armour=numbers and not small) for name in scene.plan(who).locations)
    gauged = () if small or who.role == "object" else GAUGES
    gauges = tuple(_gauge(scene, who, name, numbers) for name in gauged if name in who.resources)
    state = health_word(who)
    sentences = [f"Body diagram of {who.name}, {state}"]
    sentences += [
        f"{words(place.id).capitalize()}: {WORDING.severities[place.worst]}{', bleeding' if place.bleeding else ''}"
        for place in places
        if place.worst
    ]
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


def _place(scene: Scene, who: Combatant, name: str, *, armour: bool) -> Place:
    pack, plan = scene.pack, scene.plan(who)
    location = plan.locations[name]
    wounds = [wound for wound in who.wounds if wound.location == name]
    return Place(
        id=name,
        kind=location.kind,
        role=pack.location_kinds[location.kind].role,
        side=location.side,
        core=name == plan.core,
        worst=max((wound.severity for wound in wounds), key=RANK.__getitem__, default=None),
        bleeding=bool(scene.bleeding(who)) and any(bleeding_of(pack, wound) for wound in wounds),
        armour=pack.armour_at(who.sheet, name).value if armour else 0,
    )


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

"""Short descriptions of combatants, wounds and gear. All return Markdown, unless they say otherwise."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from math import ceil, floor

from bot.framework.messages.text import plain
from bot.render.blows.facts import part_words
from bot.render.wording import WORDING, spot
from rules.combat.aid import protector_of
from rules.combat.awareness import is_unaware
from rules.combat.conditions import will_give_up
from rules.combat.equipment import shots
from rules.combat.wounds import is_mortal, parts_of
from rules.content.definitions import Condition
from rules.content.pack import Pack
from rules.content.sheet import Sheet, Weapon
from rules.content.tables import Resource, WoundEffect
from rules.flow.absence import is_away
from rules.model.body import is_mended_stump
from rules.model.events import WoundTaken
from rules.model.injuries import current_wounds
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.numbers import exact
from rules.util.terms import RANK, STATS, Reasons, words

HOW_TO_BEGIN = "The **GM** button brings in foes, and begins the fight."
BAR_LENGTH = 5
SHORT_NAME = 24
NAMES_OF_A_MEMBER = 3
BLEEDING = ""  # stands for the rate of bleeding in a list of resource ids


def signed(amount: float) -> str:
    return f"{amount:+g}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tallied(texts: Iterable[str]) -> list[str]:
    """List each text once, with a count such as "×2" if it is repeated."""
    return [with_count(text, count) for text, count in Counter(texts).items()]


def applicable(*facts: tuple[object, str]) -> str:
    """Join with commas the text of each (condition, text) pair whose condition is true."""
    return ", ".join(text for applies, text in facts if applies)


def first_few(texts: list[str], most: int) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def with_count(text: str, count: int) -> str:
    return f"{text} ×{count}" if count > 1 else text


@lru_cache(maxsize=1024)
def short_name(name: str) -> str:
    """Shorten a long name in the middle, so as to keep the number that tells creatures apart."""
    return plain(name if len(name) <= SHORT_NAME else f"{name[: SHORT_NAME - 6]}…{name[-5:]}")


def reasons_text(reasons: Reasons) -> str:
    """List the terms of a target number: the base, and then each modifier with its sign."""
    return plain(", ".join(f"{why} {signed(amount) if n else amount}" for n, (why, amount) in enumerate(reasons)))


def amount_text(resource: Resource, amount: float, rounding: Callable[[float], int] = round) -> str:
    """Write a change in a resource, in its unit or as a percentage. For how much someone has, use `level_text`."""
    if resource.unit:
        return f"{rounding(exact(100 * amount / resource.per_unit)) / 100:g} {plain(resource.unit)}"
    return f"{rounding(exact(100 * amount / resource.maximum))}%"


def level_text(resource: Resource, value: float) -> str:
    """Write a resource's level, rounded toward its start so that it never shows a threshold not yet reached."""
    return amount_text(resource, value, ceil if resource.starts_full else floor)


def condition_effects(pack: Pack, condition: Condition, *, gauged: Container[str] = ()) -> str:
    """Describe what a condition does. `gauged` names resources whose gauges already say that they are held off."""
    if condition.downs:
        return "down, and takes no turns"
    modifiers = [
        (condition.hit, "to hit"),
        *((amount, f"to hit ({mode})") for mode, amount in condition.hit_by_mode.items()),
        (condition.check, "to checks and to hit"),
        (condition.dodge, "dodge"),
        (condition.initiative, "initiative"),
    ]
    factors = [(condition.damage, "damage chance"), (condition.defence, "guard"), (condition.footwork, "footwork")]
    effects = [f"{signed(amount)} {what}" for amount, what in modifiers if amount]
    effects += [f"{signed(round(100 * (factor - 1)))}% {what}" for factor, what in factors if factor != 1]
    if condition.extra_actions:
        effects.append(counted(condition.extra_actions, "extra action"))
    if condition.max_actions is not None:
        effects.append(f"at most {counted(condition.max_actions, 'action')}" if condition.max_actions else "no actions")
    for held in condition.suppresses:
        if held not in gauged:
            effects.append(f"holds off {plain(pack.conditions[held].name) if held in pack.conditions else words(held)}")
    if condition.successor:
        effects.append(f"then {plain(pack.conditions[condition.successor].name)}")
    return ". ".join(filter(None, [", ".join(effects), plain(condition.text.rstrip("."))])) or "no effect of its own"


def wound_effect_text(effect: WoundEffect, otherwise: str = "no effect of its own") -> str:
    """Describe what a wound effect does, without its name."""
    effects = applicable(
        (effect.skill, f"−{effect.skill} to hit and guard"),
        (effect.check, f"{signed(effect.check)} to checks"),
        (effect.bleeding, "bleeds every turn"),
        (effect.slows, f"−{effect.slows} speed"),
        (effect.halves_speed, "speed halved"),
        (effect.forbids_sprint, "cannot sprint"),
        (effect.forbids_two_hands, "no two-handed weapons"),
    )
    return effects or otherwise


def weapon_text(weapon: Weapon) -> str:
    facts = applicable(
        (True, f"DP {weapon.dp}, damage {weapon.damage}, {counted(weapon.speed, 'damage roll')} a hit"),
        (weapon.attacks > 1, f"{weapon.attacks} attacks"),
        (weapon.guard, f"guard {weapon.guard}"),
        (weapon.range > 1, f"range {weapon.range}"),
        (weapon.shots, counted(weapon.shots or 0, "shot")),
        (weapon.hands == 2, "two hands"),
    )
    return f"{plain(weapon.name)} ({facts})"


def shots_left(weapon: Weapon, left: int | None) -> str:
    """Return a count such as "4 of 6 shots", or nothing if the weapon's are not counted."""
    return "" if left is None else f"{left} of {counted(weapon.shots or 0, 'shot')}"


def shots_lines(scene: Scene, who: Combatant, *, numbers: bool) -> list[str]:
    """Return a line on the shots in someone's weapon, if it has any. Without `numbers`, only that it is empty."""
    weapon, left = scene.body(who).weapon, shots.left(scene, who)
    if weapon is None or left is None or (left and not numbers):
        return []
    return [f"{plain(weapon.name)}: {shots_left(weapon, left) if numbers else 'empty'}"]


def _characters_of(scene: Scene, user: int) -> list[str]:
    """Name the characters that are a member's own, or were, if all have left."""
    own = [who for who in scene.combatants if user == (who.keeper or (None if who.npc else who.owner))]
    return [short_name(who.name) for who in [each for each in own if each.status != "removed"] or own[-1:]]


def member_name(scene: Scene, user: int) -> str:
    """Name a member by their part in the fight, since a phone may show a mention in an embed as a bare number."""
    if names := _characters_of(scene, user):
        return f"{names[0]}'s player"
    if user in scene.encounter.gms:
        return "the GM" if user == scene.encounter.gms[0] else "a GM"
    return "a member"


def runner_name(scene: Scene, user: int) -> str:
    """Name a member by whom they run, to begin a sentence."""
    run = [short_name(who.name) for who in scene.encounter.roster if who.owner == user]
    if names := run or _characters_of(scene, user):
        return names[0] if len(names) == 1 else f"The player of {first_few(names, NAMES_OF_A_MEMBER)}"
    return "The GM" if user in scene.encounter.gms else "Someone"


def health_word(who: Combatant) -> str:
    if who.role == "object" and who.status in ("standing", "dead"):
        return "destroyed" if not who.standing else "damaged" if who.wounds else "whole"
    if who.fell and who.status == "fled":
        return "fallen"
    if not who.standing:
        return words(who.downfall or who.status)
    worst = max((wound.severity for wound in who.wounds), key=RANK.__getitem__, default=None)
    return WORDING.health[worst or "none"]


def state_notes(scene: Scene, who: Combatant) -> list[str]:
    """List what others need to know of someone before they wait for them, or strike at them."""
    live = scene.encounter.phase != "ended"
    notes = {
        who.role or "": bool(who.role),
        "elite": bool(who.elite) and not who.hidden,
        "unaware": who.standing and is_unaware(scene, who),
        "shielded": protector_of(scene, who, who) is not None,
        "about to give up": will_give_up(scene, who),
        "sparring": bool(who.sparring),
        "away": is_away(scene, who),
    }
    return [note for note, applies in notes.items() if applies and live]


def state_text(scene: Scene, who: Combatant) -> str:
    """Describe someone's state for a menu: not escaped, and without numbers, which may be hidden."""
    found = [health_word(who), *state_notes(scene, who)]
    if who.standing:
        conditions = [condition.name.lower() for condition in scene.modifiers(who).conditions.values()]
        if scene.bleeding(who):
            found.append("bleeding")
        found += conditions if len(conditions) <= 3 else [*conditions[:3], "…"]
    return ", ".join(dict.fromkeys(found))


def wounded_part(wound: Wound | WoundTaken) -> str | None:
    """Return the part that is wounded, or None if its whole limb is severed."""
    return None if wound.severity == "missing" and not wound.partial else wound.part


def wound_spot(scene: Scene, who: Combatant, wound: Wound | WoundTaken) -> str:
    return spot(scene, who, wound.location, wounded_part(wound))


def wound_text(scene: Scene, who: Combatant, wound: Wound) -> str:
    return f"{wound_spot(scene, who, wound)}: {WORDING.severities[wound.severity]}"


def wound_lines(scene: Scene, who: Combatant, *, numbers: bool) -> list[str]:
    """Return a line for each of someone's wounds, with what it does now."""
    lines, body = [], scene.body(who)
    for now in current_wounds(scene, who):
        text = wound_text(scene, who, now.wound).capitalize()
        mended, limb = is_mended_stump(scene.pack, now.wound), words(now.wound.location) if now.wound.partial else ""
        if state := applicable(
            (now.name, plain(now.name)),
            (now.useless, WORDING.lines["useless"].format(limb=limb).strip()),
            (mended, WORDING.lines["mended"]),
            (now.bound, "bound"),
        ):
            text += f", **{state}**"
        lames = now.useless == "leg" or (mended and not body.can_sprint and _is_leg(scene, who, now.wound.location))
        slowed = f"speed {body.speed}, cannot sprint" if lames and who.standing else ""
        if numbers and (effects := ", ".join(filter(None, [slowed, wound_effect_text(now.effect, "")]))):
            text += f" ({effects})"
        if now.artery:
            text += ", open artery"
        if now.bleeding:
            text += f" 🩸 {amount_text(scene.pack.resources['blood'], now.bleeding)} a turn" if numbers else " 🩸"
        lines.append(text)
    return tallied(lines)


def _is_leg(scene: Scene, who: Combatant, location: str) -> bool:
    return scene.layout(who).locations[location].kind.role == "leg"


def wound_phrase(scene: Scene, who: Combatant, wound: Wound) -> str:
    """Describe a wound for the middle of a sentence, such as "injury (left thigh)"."""
    return f"{WORDING.severities[wound.severity]} ({wound_spot(scene, who, wound)})"


def time_left(scene: Scene, who: Combatant, condition: str) -> str:
    ticks = next((applied.ticks for applied in who.applied if applied.condition == condition), None)
    if not ticks:
        return ""
    turns = ceil(ticks / scene.numbers.ticks_per_turn)
    return f" for {'up to ' if turns > 1 and scene.pack.conditions[condition].burn else ''}{counted(turns, 'turn')}"


def condition_lines(scene: Scene, who: Combatant, *, numbers: bool) -> list[str]:
    """Return a line for each of someone's conditions, to go under their gauges."""
    modifiers = scene.modifiers(who)
    if not numbers:
        return [f"**{plain(condition.name)}**" for condition in modifiers.conditions.values()]
    gauged = [name for name in modifiers.suppressed if name in who.resources and scene.used(who, name)]
    return [
        f"**{plain(condition.name)}**{time_left(scene, who, name)}: "
        + condition_effects(scene.pack, condition, gauged=gauged)
        for name, condition in modifiers.conditions.items()
    ]


def _next_threshold(scene: Scene, who: Combatant, name: str) -> str:
    resource = scene.pack.resources[name]
    used = resource.used(who.resources[name])
    ahead = [
        (level, condition)
        for _, measured, rungs in scene.pack.ladders
        if measured == name
        for level, condition in rungs
        if used < level <= resource.maximum
    ]
    if not ahead:
        return ""
    level, condition = min(ahead)
    value, outward = (resource.maximum - level, floor) if resource.starts_full else (level, ceil)
    reading = amount_text(resource, value, outward)
    return f" · next: {plain(scene.pack.conditions[condition].name)} at {reading}"


def _level_word(resource: Resource, used: float) -> str:
    """Return a word such as "low", for a reader who may not see the number."""
    scale = WORDING.draining if resource.starts_full else WORDING.filling
    return scale[ceil(used * (len(scale) - 1))]


def has_gauge(who: Combatant, name: str, *, numbers: bool) -> bool:
    """Return whether to show a resource. What a hidden creature lacks is a secret, so its gauge just never moves."""
    return name in who.resources and not (numbers and name in who.sheet.lacks)


def in_turns(pack: Pack, ticks: int) -> str:
    return counted(ceil(ticks / pack.numbers.ticks_per_turn), "turn")


def gauge_readings(scene: Scene, who: Combatant, gauges: list[str], *, numbers: bool) -> list[str]:
    """Return readings such as "pain 10%", with bleeding first. Objects and those out of the fight have none."""
    if not who.standing or who.role == "object":
        return []
    readings = []
    if BLEEDING in gauges and (rate := scene.bleeding(who)):
        amount = amount_text(scene.pack.resources["blood"], rate) if numbers else ""
        readings.append(WORDING.lines["bleeding"].format(amount=amount).strip())
    for name in gauges:
        if has_gauge(who, name, numbers=numbers):
            resource = scene.pack.resources[name]
            used = scene.used(who, name)
            level = level_text(resource, who.resources[name]) if numbers else _level_word(resource, used)
            readings.append(f"{plain(resource.name.lower())} {level}")
    return readings


def gauge_lines(scene: Scene, who: Combatant, *, numbers: bool, full: bool = False) -> list[str]:
    """Return a line for each gauge in use. The bar comes first, so that the bars line up in any font.

    If `full`, untouched gauges are there too, and each names its next threshold. A last line says what they lack.
    """
    lines = []
    for name, value in who.resources.items():
        resource, used = scene.pack.resources[name], scene.used(who, name)
        bleeding = scene.bleeding(who) if name == "blood" else 0
        if not (used or bleeding or full) or not has_gauge(who, name, numbers=numbers):
            continue
        if not numbers:
            lines.append(f"{plain(resource.name)}: {_level_word(resource, used)}{', bleeding' if bleeding else ''}")
            continue
        marks = BAR_LENGTH - ceil(used * BAR_LENGTH) if resource.starts_full else ceil(used * BAR_LENGTH)
        line = f"{'▰' * marks}{'▱' * (BAR_LENGTH - marks)} {plain(resource.name)} {level_text(resource, value)}"
        if bleeding:
            line += f", losing {amount_text(resource, bleeding)} a turn"
        if holder := scene.modifiers(who).suppressed.get(name):
            line += f", held off{time_left(scene, who, holder)}"
        if full and who.standing:
            line += _next_threshold(scene, who, name)
        lines.append(line)
    if full and numbers and who.sheet.lacks:
        names = {
            key: each.name for table in (scene.pack.conditions, scene.pack.resources) for key, each in table.items()
        }
        lacking = ", ".join(plain(names.get(key, words(key)).lower()) for key in who.sheet.lacks)
        lines.append(WORDING.lines["lacks"].format(what=lacking))
    return lines


def how_to_join(scene: Scene) -> str:
    if scene.encounter.private:
        return "Players can join after `/encounter open`."
    return "Players: press **Join**, or type `/join`."


def fate(scene: Scene, who: Combatant) -> str:
    """Say how a fight has left someone, with the last wound that will not soon heal. Not escaped."""
    lasting = [wound for wound in who.wounds if RANK[wound.severity] >= RANK["broken"]]
    if not lasting:
        return health_word(who)
    wound = lasting[-1]
    part = scene.pack.parts[parts_of(scene, who, wound.location)].get(wound.part)
    if is_mortal(scene, who, wound) and part and part.parent:
        place = words(wound.location)  # it went deeper than the ear or the eye
    else:
        place = part_words(wound.part).name if wounded_part(wound) else ""  # "belly", as the story has it
    return f"{health_word(who)} ({place or wound_spot(scene, who, wound)}: {WORDING.severities[wound.severity]})"


def stat_lines(sheet: Sheet) -> list[str]:
    """Return a sheet's stats on two lines, each of which fits a phone."""
    stats = [f"{stat.upper()} {sheet.stat(stat)}" for stat in STATS]
    return [" · ".join(half) for half in (stats[: len(stats) // 2], stats[len(stats) // 2 :])]

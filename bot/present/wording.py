"""The phrases in wording.toml, and which of them tells a blow."""

import tomllib
from importlib.resources import files

from bot.basics.text import plain
from rules.basics.terms import RANK, Data, Downfall, Mode, Outcome, Severity, Status, words
from rules.model.events import AttackRolled, Blow, Occasion, Origin
from rules.model.scene import Scene
from rules.model.state import Combatant, PauseReason


class Wording(Data):
    narrator: str
    lines: dict[str, str]
    plurals: dict[Severity, str]
    why: dict[str, str] = {}
    menus: dict[str, str] = {}
    actions: dict[str, str] = {}
    goals: dict[str, str] = {}
    rulings: dict[str, str] = {}
    openers: list[str]
    modes: dict[Mode, str]
    severities: dict[Severity, str]
    health: dict[str, str]
    filling: list[str]
    draining: list[str]
    downfalls: dict[Downfall, str]
    exits: dict[str, str]
    still: dict[Downfall | Status, str]
    occasions: dict[Occasion, str]
    origins: dict[Origin, str]
    steps: dict[str, str]
    pauses: dict[PauseReason, str]
    parts: dict[str, list[str]]
    failures: dict[str, dict[Outcome, list[str]]]
    styles: dict[str, dict[Severity, list[str]]]


WORDING = Wording.model_validate(tomllib.loads((files("bot.present") / "wording.toml").read_text("utf-8")))


def line(key: str, **fields: object) -> str:
    """One of `[lines]`. The fields are Markdown, escaped already."""
    return WORDING.lines[key].format(**fields)


def spot(scene: Scene, who: Combatant, location: str, part: str | None) -> str:
    """Such as "left thigh"."""
    if part is None:
        return words(location)
    side = scene.plan(who).locations[location].side
    return words(part if side is None or part.startswith(side) else f"{side} {part}")


def mode_of(scene: Scene, blow: Blow) -> Mode:
    """By the weapon's name, since its wielder may have changed to another by now."""
    own = scene.pack.weapon(scene.combatants[blow.who].sheet.weapon)
    return next((each.mode for each in (own, *scene.pack.weapons.values()) if each.name == blow.weapon), "other")


def narrate(scene: Scene, blow: Blow, victim: Combatant, part: str | None) -> str:
    """What the attacker does, without their name. `part` is where the worst wound fell."""
    mode, ending = mode_of(scene, blow), ""
    if isinstance(blow, AttackRolled) and blow.outcome != "hit":
        phrases = WORDING.failures["ranged" if mode == "ranged" else "melee"][blow.outcome]
    else:
        severity = blow.worst or "minor"
        style = WORDING.styles.get(blow.style) or WORDING.styles[WORDING.modes[mode]]
        phrases = style[severity]
        if severity == "missing":
            part = None  # the whole limb goes
        elif part and RANK[severity] >= RANK["disabled"] and (endings := WORDING.parts.get(part.split("_")[-1])):
            ending = ", " + endings[blow.serial % len(endings)]
    lap, index = divmod(blow.serial, len(phrases))
    phrase = phrases[index].format(
        foe=plain(victim.name), spot=spot(scene, victim, blow.location, part), weapon=plain(blow.weapon.lower())
    )
    return WORDING.openers[lap % len(WORDING.openers)] + phrase + ending

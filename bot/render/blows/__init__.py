"""The words of one blow: a pack's own line if it has one, and otherwise a phrase that fits the blow's facts."""

import re

from bot.framework.messages.text import plain
from bot.render.blows.facts import Blow, facts_of, part_words, victim_of, weapon_of, without_side
from bot.render.blows.phrases import PHRASES, Facts, manners_for, phrases_for
from bot.render.pack_lines import fill_line
from bot.render.wording import line, possessive, spot
from rules.content.lines import Lines
from rules.model.events import AttackRolled, Struck
from rules.model.scene import Scene
from rules.util.terms import RANK, words

_ARTICLE = re.compile(r"(?:the|an?) ", re.IGNORECASE)
_AWKWARD_WITH_IT = re.compile(r"\b(?:to|of|(?:thrust|jab|hard) (?:at|on|into)) \{spot\}")  # "a light cut to it"


def blow_words(scene: Scene, blow: Blow, part: str | None, after: str = "") -> str:
    """Return what the attacker does, without their name.

    `part` is as for `facts_of`. `after` is the sentence so far, whose wounded part need not be named again.
    """
    facts, foe = facts_of(scene, blow, part), victim_of(scene, blow).name
    place, aim = place_of(scene, blow, part), _aim(blow)
    fields = {
        "foe": plain(foe),
        "foes": plain(possessive(foe)),
        "place": place,
        "spot": f"{plain(possessive(foe))} {place}",
        "limb": words(blow.location),
        "part": words(without_side(part or "")),
        "aim": aim,
        "aims": _manner("aims", blow, facts),
        "missile": _missile(scene, blow),
        "source": _source(scene, blow),
    }
    it = line("them" if "plural" in facts else "it")
    grazed = part_words(part).grazed_name if part and blow.worst == "minor" and "unaimed" in facts else ""
    own = _pack_line(scene, blow, facts, {"foe": foe, "place": grazed or place}, after)
    hits_its_mark = "aimed" in facts and facts & {"wound", "subdue"} and aim in place
    phrases = phrases_for(facts)
    if " with " in after:  # not "with an arrow" twice in a sentence
        phrases = [each for each in phrases if " with " not in each] or phrases
    direct = [] if own else [each for each in phrases if "{spot}" in each and not _AWKWARD_WITH_IT.search(each)]
    if direct and "unaimed" in facts and fields["foe"] in after and after.endswith(f" {place}"):
        told = _fill(direct, blow, facts, fields | {"spot": it})
        return line("again", blow=told) if told.endswith(f" {it}") else told
    if direct and hits_its_mark:
        # "goes for Bo's knee and cuts it" names the place once
        return line("aimed_at_it", blow=_fill(direct, blow, facts, fields | {"spot": it}), **fields)
    told = own or _fill(phrases, blow, facts, fields)
    if "unaimed" in facts:
        return told
    if "object" in facts or hits_its_mark:
        return _manner("takes_aim", blow, facts).format(blow=told)
    if facts & {"wound", "subdue", "fated"}:
        return line("aimed_blow", blow=told, **fields)
    return line("aimed_miss", blow=told, **fields) if own else told  # the bot's own failures say that they were aimed


def _fill(phrases: list[str], blow: Blow, facts: Facts, fields: dict[str, str]) -> str:
    told = phrases[blow.serial % len(phrases)].format(**fields)
    return _manner("subduing", blow, facts).format(blow=told) if "subdue" in facts else told


def _manner(kind: str, blow: Blow, facts: Facts) -> str:
    choices = manners_for(kind, facts)
    return choices[blow.manner_serial % len(choices)]


def _pack_line(scene: Scene, blow: Blow, facts: Facts, values: dict[str, str], after: str) -> str:
    """Return the card's line for this blow, or else the weapon's. Empty if neither has one."""

    def choices(lines: Lines) -> list[str]:
        if "wound" in facts and blow.worst:
            return lines.for_wound(blow.worst)
        if "subdue" in facts:
            return lines.subdue
        return lines.miss if "miss" in facts and "sparing" not in facts else []

    # Each severity has its own count, so one list for them all starts at a different line for each.
    serial = blow.serial + (RANK[blow.worst] if blow.worst else 0)
    for owner in scene.pack.playable.get(blow.card), weapon_of(scene, blow):
        lines = choices(owner.lines) if owner and owner.lines else []
        fresh = [
            each for each in lines if each.partition("{")[0] not in after
        ]  # not the same words twice in a sentence
        if told := fill_line(fresh, serial, values) or fill_line(lines, serial, values):
            return told
    return ""


def place_of(scene: Scene, blow: Blow, part: str | None) -> str:
    """Name the part that was wounded, or else what the blow was going to strike."""
    aimed_at = blow.part if isinstance(blow, AttackRolled) else ""
    if not (part := part if blow.worst else aimed_at):
        return words(blow.location)
    names = part_words(part)
    if names.light_name and not aimed_at and (blow.subduing or blow.worst in ("minor", "inhibited")):
        return names.light_name
    return names.name or spot(scene, victim_of(scene, blow), blow.location, part)


def _aim(blow: Blow) -> str:
    """Name what an attack was aimed at, without its side."""
    part = blow.part if isinstance(blow, AttackRolled) else ""
    return part_words(part).name or words(without_side(part or blow.location))


def _missile(scene: Scene, blow: Blow) -> str:
    weapon = weapon_of(scene, blow)
    own = weapon and weapon.lines and weapon.lines.missile
    name = " ".join(own.split()) if own else PHRASES.missiles.get(blow.style, PHRASES.missiles["other"])
    return plain(name)


def _source(scene: Scene, blow: Blow) -> str:
    """Name what hurts someone with no attacker: "the fire", "their own spell", or a condition."""
    name, is_definite = blow.weapon, _ARTICLE.match(blow.weapon) or re.search(r"['’]s? ", blow.weapon)
    if blow.card in scene.pack.spells:
        return line("own_spell")
    if isinstance(blow, Struck) and blow.by_ground and not is_definite:
        return line("the", name=plain(name.lower()))
    if blow.card in scene.pack.items and not is_definite:
        return line("own_item", name=plain(name.lower()))
    return plain(name)

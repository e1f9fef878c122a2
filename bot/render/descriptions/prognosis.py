"""What happens next to someone who is hurt, in words: short warnings for the prompt, and all of it for Status."""

from bot.framework.messages.text import plain
from bot.render.describe import amount_text, counted, short_name, signed
from bot.render.wording import WORDING
from rules.combat.attacks import wound_reasons
from rules.combat.choosing.choices import suited_efforts
from rules.combat.choosing.legality import has_effort_left
from rules.combat.predicates import can_be_roused
from rules.model.body import examine
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds import prognosis
from rules.odds.prognosis import NEAR, BloodLoss, Respite

FAR = 15  # turns, beyond which the end of someone's blood is no news


def phrase(key: str, **fields: object) -> str:
    return WORDING.prognosis[key].format(**fields)


def joined(names: list[str], last: str) -> str:
    """Join names as "A, B or C", with `last` for the "or"."""
    *first, final = map(plain, names)
    return f"{', '.join(first)} {last} {final}" if first else final


def _when(scene: Scene, who: Combatant, turns: int) -> str:
    if turns > 1:
        return phrase("in_turns", turns=turns)
    return phrase("this_turn" if scene.encounter.turn_of(who) else "next_turn")


def stage_text(scene: Scene, who: Combatant, stage: BloodLoss) -> str:
    """Word a stage of bleeding, such as "Lightheaded in 2 turns"."""
    end = phrase("death" if scene.encounter.settings.lethal else "faint")
    what = plain(scene.pack.conditions[stage.condition].name) if stage.condition else end
    return f"**{what}** {_when(scene, who, stage.turns)}"


def near_stage(scene: Scene, who: Combatant) -> BloodLoss | None:
    """Return the stage of bleeding to warn the table of: the end if that is near, or else the next if that is."""
    near = [] if who.hidden else [stage for stage in prognosis.blood_loss(scene, who) if stage.turns <= NEAR]
    return next((stage for stage in near if stage.condition is None), near[0]) if near else None


def _bleeding(scene: Scene, who: Combatant, stages: list[BloodLoss]) -> str:
    text = phrase("bleeding", amount=amount_text(scene.pack.resources["blood"], scene.bleeding(who)))
    return f"{text}: {', '.join(stage_text(scene, who, stage) for stage in stages)}." if stages else f"{text}."


def bleeding_warning(scene: Scene, who: Combatant) -> list[str]:
    """Return the prompt's line for someone who bleeds and is to act."""
    if who.hidden or not scene.bleeding(who):
        return []
    if not (stage := near_stage(scene, who)):
        return [_bleeding(scene, who, [])]
    breath = prognosis.breath(scene, who)
    advice = phrase("breath", card=plain(scene.pack.playable[breath].name)) if breath else ""
    if stage == BloodLoss(1, None) and scene.encounter.settings.lethal:
        return [phrase("last_turn", name=short_name(who.name)) + advice]
    return [_bleeding(scene, who, [stage]) + advice]


def respite_text(scene: Scene, who: Combatant, respite: Respite) -> str:
    pack, when = scene.pack, _when(scene, who, respite.turns_fighting)
    if respite.turns_fighting < respite.turns:
        when = phrase("burning", soonest=when, latest=_when(scene, who, respite.turns))
    condition = pack.conditions[respite.condition]
    text = phrase("respite", condition=plain(condition.name), when=when)
    if hidden := [pack.conditions[name] for name in respite.hidden]:
        names = f"**{joined([each.name for each in hidden], 'and')}**"
        if hit := sum(each.hit + each.check for each in hidden):
            names += f" ({phrase('to_hit', amount=signed(hit))})"
        duds = ", ".join(plain(pack.cards[name].name) for name in respite.duds)
        text += phrase("hides_duds" if duds else "hides", conditions=names, duds=duds)
    return text + (phrase("then", next=plain(pack.conditions[after].name)) if (after := condition.successor) else "")


def handicap_lines(scene: Scene, who: Combatant) -> list[str]:
    """Return one line on what all of someone's wounds cost them in a fight, if anything."""
    if not (who.wounds and who.standing and who.fights):
        return []
    effects, body, weapon = [], scene.body(who), scene.pack.weapon(who.sheet.weapon)
    if hit := sum(amount for _, amount in wound_reasons(scene, who)):
        effects.append(phrase("to_hit", amount=signed(hit)))
    if body.speed < who.sheet.speed:
        effects.append(phrase("slowed", speed=body.speed))
    # `body` also counts being disarmed, which is no wound.
    if body.weapon != weapon and examine(scene.pack, who.sheet, who.wounds).weapon != weapon:
        effects.append(phrase("cannot_wield", weapon=plain(weapon.name)))
    return [phrase("wounds", effects=", ".join(effects))] if effects else []


def effort_names(scene: Scene, who: Combatant) -> str:
    """List the efforts that suit someone who is down, as "Call Out or Hang On". Empty if none does."""
    names = [scene.pack.cards[name].name for name in suited_efforts(scene, who)]
    return joined(names, "or") if names else ""


def prognosis_lines(scene: Scene, who: Combatant, *, numbers: bool) -> list[str]:
    """Say what happens next to someone and how soon, the gravest first. Without `numbers`, never how soon."""
    if scene.encounter.phase == "ended" or who.role == "object":
        return []
    if who.status == "down":
        return [_down(scene, who, numbers)]
    if not numbers:
        return [phrase("bleeding_hidden")] if scene.bleeding(who) else []
    lines = []
    if scene.bleeding(who):
        stages = prognosis.blood_loss(scene, who)
        lines.append(_bleeding(scene, who, stages[:1] + [last for last in stages[1:][-1:] if last.turns <= FAR]))
    return lines + [respite_text(scene, who, each) for each in prognosis.respites(scene, who)]


def _down(scene: Scene, who: Combatant, numbers: bool) -> str:
    if not (dying := prognosis.dying(scene, who)):
        if can_be_roused(scene, who):
            return phrase("rousable")
        return phrase("stable" if who.downfall == "stabilised" else "roused_once" if who.roused else "unrousable")
    if who.doomed:
        return phrase("doomed")
    if not scene.encounter.settings.lethal:
        return phrase("dying_safely")
    if not numbers:
        return phrase("dying_hidden")
    check = phrase("check", stat=scene.numbers.endurance_stat.upper(), chance=f"{dying.chance:.0%}")
    return phrase("dying" if dying.safe_turns else "slipping", turns=counted(dying.safe_turns, "turn"), check=check)


def effort_lines(scene: Scene, who: Combatant) -> list[str]:
    """Say whether someone who is down still has this round's effort."""
    if scene.encounter.phase != "running" or not (names := effort_names(scene, who)):
        return []
    return [phrase("effort_left" if has_effort_left(scene, who) else "effort_made", efforts=names)]

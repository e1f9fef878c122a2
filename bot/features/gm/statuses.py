"""/gm status: a status from the rules or made up on the spot, for one combatant or a side."""

from discord import app_commands

from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, slash
from bot.framework.context import Context
from bot.framework.parsing import combatant_named, entry_named, is_whole_name
from bot.framework.when import WHEN, When, moments, submit_or_cue
from rules.combat.goals import members
from rules.content.definitions import Improvised
from rules.content.moments import AS_A_SIDE, Subject
from rules.flow.cues import names_to_come, subjects
from rules.flow.lineup import sides_of
from rules.model.commands import SetStatus
from rules.model.scene import Scene
from rules.util.names import clean_name, matches, squeezed
from rules.util.refusal import Refusal

Points = app_commands.Range[int, -100, 100]
PerCent = app_commands.Range[int, -100, 200]
MAKE_ONE_UP = "To make up a new one, give it a modifier, such as hit:-10."


@autocomplete.completer
async def statuses(interaction: Interaction) -> list[autocomplete.Offer]:
    scene = await autocomplete.scene_of(interaction)
    own, conditions = scene.encounter.improvised, scene.pack.conditions.items()
    return autocomplete.entries(dict(sorted(conditions, key=lambda item: (bool(item[1].at), item[0] not in own))))


@autocomplete.completer
async def bearers(interaction: Interaction) -> list[autocomplete.Offer]:
    scene = await autocomplete.scene_of(interaction)
    names = {squeezed(name) for name in names_to_come(scene)[0]}
    sides = [side + AS_A_SIDE if squeezed(side) in names else side for side in sides_of(scene)]
    return [*autocomplete.everyone(scene), *((side, "the whole side") for side in sides)]


def _subject(scene: Scene, typed: str, *, later: bool) -> Subject:
    """Find a combatant or a side. With `later`, for a cue, it may be someone who has yet to arrive."""
    is_side = any(squeezed(typed) in (squeezed(side), squeezed(side + AS_A_SIDE)) for side in sides_of(scene))
    if later or (is_side and not is_whole_name(typed, scene.encounter.roster)):
        return subjects(scene)(typed, False)
    return Subject(name=combatant_named(scene, typed).name)


def _status_named(scene: Scene, typed: str, *, later: bool) -> str | Improvised:
    """Find a status in the rules. With `later`, for a cue, it may be one that an earlier cue makes up."""
    for cue in scene.encounter.cues if later else ():
        status = cue.command.status if isinstance(cue.command, SetStatus) else None
        if isinstance(status, Improvised) and is_whole_name(typed, [status]):
            return status
    conditions = scene.pack.conditions
    try:
        return entry_named(typed, conditions, "status")
    except Refusal as refusal:
        is_ambiguous = matches(typed, ((each.name, key) for key, each in conditions.items()))
        raise Refusal(refusal.kind, refusal.reason if is_ambiguous else f"{refusal.reason} {MAKE_ONE_UP}") from None


@slash(
    "Put a status on someone or a whole side, or take it off. With a modifier, it is one of your own", group=GM_GROUP
)
@app_commands.describe(
    who="The combatant, or a side",
    status="One from the rules, or a new name with its modifiers",
    ticks="How long it lasts, at 2 ticks a turn; until removed if left out",
    source="Who caused it, for a charm or a fright",
    clear="Take it off instead",
    hit="A new status: added to hit, such as -10",
    dodge="A new status: added to dodge; below 0 they are easier to hit",
    check="A new status: added to every check, and to hit",
    damage="A new status: the change in damage chance, in per cent, such as -30",
    guard="A new status: the change in guard, in per cent, such as -50",
    actions="A new status: the actions that they have in a turn, such as 1",
    when=WHEN,
)
@app_commands.autocomplete(who=bearers, status=statuses, source=autocomplete.anyone, when=moments)
async def status(
    interaction: Interaction,
    who: str,
    status: str,
    ticks: int | None = None,
    source: str | None = None,
    clear: bool = False,
    hit: Points | None = None,
    dodge: Points | None = None,
    check: Points | None = None,
    damage: PerCent | None = None,
    guard: PerCent | None = None,
    actions: app_commands.Range[int, 0, 4] | None = None,
    when: When | None = None,
) -> None:
    ctx, later = Context.of(interaction), bool(when)
    is_new = not clear and any(each is not None for each in (hit, dodge, check, damage, guard, actions))

    def made_up(scene: Scene) -> Improvised:
        more = 0 if actions is None else actions - scene.numbers.actions
        return Improvised(
            name=clean_name(status, "A status's name"),
            hit=hit or 0,
            dodge=dodge or 0,
            check=check or 0,
            damage=(100 + (damage or 0)) / 100,
            defence=(100 + (guard or 0)) / 100,
            extra_actions=max(0, more),
            max_actions=actions if more < 0 else None,
        )

    def make(scene: Scene) -> SetStatus:
        return SetStatus(
            subject=_subject(scene, who, later=later),
            status=made_up(scene) if is_new else _status_named(scene, status, later=later),
            on=not clear,
            ticks=ticks,
            source=_subject(scene, source, later=later).name if source else None,
        )

    scene = (await ctx.gm_session()).scene
    hidden = any(each.hidden for each in members(scene, _subject(scene, who, later=later)))
    await submit_or_cue(ctx, when, make, discreet=hidden)

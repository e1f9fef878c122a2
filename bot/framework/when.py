"""The `when` option, which turns a GM's command into a cue."""

from collections.abc import Callable
from contextlib import suppress

from discord import app_commands

from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import Squares
from bot.framework.context import Context
from bot.framework.messages.post import MAX_OPTION_TEXT
from bot.render.cues import cue_set_post, last_foe_post
from rules.combat.awareness import is_unaware
from rules.content.moments import AS_A_SIDE, Moment, as_typed, parse_moment
from rules.flow.cues import names_to_come, subjects
from rules.model.commands import PLAYERS, Deferrable, Resume, SetCue
from rules.model.scene import Scene
from rules.session.authority import require_gm
from rules.session.session import Session
from rules.util.grid import square_name
from rules.util.names import fold
from rules.util.refusal import Refusal

WHEN = "Keep it secret until a moment, such as round 3, Party reaches H1:H10 or Abbot is down"
When = Squares  # a moment may list as many
ROUNDS_OFFERED = 3
ALARMS_OFFERED = 2  # guards, and as many doors


def read_moment(scene: Scene, typed: str) -> Moment:
    return parse_moment(typed, subjects(scene), scene.pack.resources, now=max(1, scene.encounter.round))


async def moments(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Suggest moments. What is typed comes first, as understood, so that no example replaces it by accident."""

    @autocomplete.completer
    async def examples(_: Interaction) -> list[autocomplete.Offer]:
        scene = await autocomplete.gm_scene(interaction)
        with suppress(Refusal):
            moment = read_moment(scene, typed)
            if len(text := as_typed(moment)) <= MAX_OPTION_TEXT and read_moment(scene, text) == moment:
                read.append(text)
        return [(each, "") for each in _examples(scene)]

    read: list[str] = []
    offered = [choice.value for choice in await examples(interaction, typed)]
    return autocomplete.labelled(values := list(dict.fromkeys(read + offered)), dict.fromkeys(values, ""))


def _examples(scene: Scene) -> list[str]:
    encounter, (names, sides) = scene.encounter, names_to_come(scene)
    right, bottom, soon = encounter.width - 1, encounter.height - 1, max(2, encounter.round + 1)
    far_edge = f"{square_name((right, 0))}:{square_name((right, bottom))}"
    players = {who.name for who in encounter.roster if not who.npc}
    names.sort(key=lambda name: name in players)
    exact = {side: side + AS_A_SIDE if fold(side) in map(fold, names) else side for side in sides}
    alarms = [f"{who.name} is alerted" for who in encounter.roster if is_unaware(scene, who)][:ALARMS_OFFERED]
    alarms += [f"Door {door.number} opens" for door in encounter.doors if door.state != "open"][:ALARMS_OFFERED]
    return [
        *(f"round {soon + later}" for later in range(ROUNDS_OFFERED)),
        f"{exact[PLAYERS]} reaches {far_edge}",
        f"all {PLAYERS} reach {far_edge}",
        "in 2 rounds",
        "every round",
        *(f"{delay}{each}" for each in alarms for delay in ("", "2 rounds after ")),
        *(f"{side} are down" for side in sides if side != PLAYERS),
        *(
            f"{name} {ending}"
            for name in names
            for ending in ("is down", "is wounded", "pain 50", f"reaches {far_edge}")
        ),
        *(f"{exact[side]} reaches {far_edge}" for side in sides),
        *(f"{name} is hit" for name in names),
        "every 3 rounds",
    ]


async def resume_or_ask(ctx: Context) -> None:
    """End a pause, or first ask the GM in private if it is for foes who still wait on a moment."""
    session = await ctx.session()
    if session.encounter.paused == "last_foe":
        require_gm(session.encounter, ctx.caller)
        await ctx.show(last_foe_post(session))
    else:
        await ctx.submit(lambda _: Resume())


async def submit_or_cue(
    ctx: Context, when: str | None, make: Callable[[Scene], Deferrable], *, discreet: bool = False
) -> None:
    """Carry out a GM's command, or with `when` set it as a cue and answer in private."""

    def build(session: Session) -> Deferrable | SetCue:
        require_gm(session.encounter, ctx.caller)  # before any refusal that would list what is waiting
        command = make(session.scene)
        return SetCue(when=read_moment(session.scene, when), command=command) if when else command

    await ctx.submit(build, discreet=discreet, reply=(lambda step: cue_set_post(step.after)) if when else None)

"""The `when` option that turns a GM's command into a cue, and /gm goal and /gm cues."""

from collections.abc import Callable
from contextlib import suppress

from discord import app_commands

from bot.commands import suggest
from bot.commands.declare import GM_GROUP, Line, Squares, slash
from bot.post import MAX_OPTION_TEXT
from bot.present.cues import cue_set_post, cues_view
from bot.visit import Interaction, Visit
from rules.basics.grid import square_name
from rules.basics.names import find
from rules.basics.refusal import Refusal
from rules.content.moments import Moment, as_typed, moment_named
from rules.model.commands import PLAYERS, Deferrable, SetCue, Win
from rules.model.scene import Scene
from rules.step.cues import names_to_come, subjects
from rules.table.authority import require_gm
from rules.table.sitting import Sitting

WHEN = "Keep it secret until a moment, such as round 3, Party reaches H1:H10 or Abbot is down"
When = Squares  # a moment may list as many
ROUNDS_OFFERED = 3


def _moment(scene: Scene, typed: str) -> Moment:
    return moment_named(typed, subjects(scene), scene.pack.resources)


async def moments(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """What has been typed comes first, as it would be read, so that a suggestion never takes its place by accident."""

    @suggest.completer
    async def examples(_: Interaction) -> list[suggest.Offer]:
        scene = await suggest.gm_scene(interaction)
        with suppress(Refusal):
            if len(text := as_typed(_moment(scene, typed))) <= MAX_OPTION_TEXT:
                read.append(text)
        return [(each, "") for each in _examples(scene)]

    read: list[str] = []
    offered = [choice.value for choice in await examples(interaction, typed)]
    return suggest.labelled(values := list(dict.fromkeys(read + offered)), dict.fromkeys(values, ""))


def _examples(scene: Scene) -> list[str]:
    encounter, (names, sides) = scene.encounter, names_to_come(scene)
    right, bottom, soon = encounter.width - 1, encounter.height - 1, max(2, encounter.round + 1)
    far_edge = f"{square_name((right, 0))}:{square_name((right, bottom))}"
    players = {who.name for who in encounter.roster if not who.npc}
    names.sort(key=lambda name: name in players)
    return [
        *(f"round {soon + later}" for later in range(ROUNDS_OFFERED)),
        f"{PLAYERS} reaches {far_edge}",
        f"all {PLAYERS} reach {far_edge}",
        *(f"{side} are down" for side in sides if side != PLAYERS),
        *(f"{name} {ending}" for name in names for ending in ("is down", "pain 50", f"reaches {far_edge}")),
        *(f"{side} reaches {far_edge}" for side in sides),
    ]


async def now_or_when(
    visit: Visit, when: str | None, make: Callable[[Scene], Deferrable], *, discreet: bool = False
) -> None:
    """Carries a GM's command out, or with `when` sets it as a cue and answers in private."""

    def build(sitting: Sitting) -> Deferrable | SetCue:
        require_gm(sitting.encounter, visit.caller)  # before any refusal that would list what is waiting
        command = make(sitting.scene)
        return SetCue(when=_moment(sitting.scene, when), command=command) if when else command

    await visit.submit(build, discreet=discreet, reply=(lambda step: cue_set_post(step.after)) if when else None)


@slash("Set a goal that everyone can see, and that wins the fight for a side", group=GM_GROUP)
@app_commands.describe(
    side="Who wins by it",
    when="Such as round 6, Cart reaches N1:N10 or Hostage is down",
    text="The goal in your own words, such as Hold the bridge",
)
@app_commands.autocomplete(side=suggest.sides, when=moments)
async def goal(interaction: Interaction, side: str, when: When, text: Line | None = None) -> None:
    visit = Visit.of(interaction)

    def build(sitting: Sitting) -> SetCue:
        require_gm(sitting.encounter, visit.caller)
        winner = find(side, ((each, each) for each in names_to_come(sitting.scene)[1]), "side")
        return SetCue(when=_moment(sitting.scene, when), command=Win(side=winner, text=" ".join((text or "").split())))

    await visit.submit(build)


@slash("List this encounter's cues and goals, privately, and drop any", name="cues", group=GM_GROUP)
async def list_cues(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await visit.show(cues_view(await visit.gm_sitting()))

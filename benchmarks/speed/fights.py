"""The fights that are measured, and what their players type."""

from collections.abc import Sequence

from benchmarks.people import next_play, typed
from benchmarks.speed.rig import Rig, Typed
from benchmarks.speed.standin import channel_of, server_of, snowflakes
from benchmarks.trials import PARTY
from rules.combat.choosing import choices
from rules.content.core import core_pack
from rules.content.preset import Preset
from rules.model.commands import ATTACK, PLAYERS, Add, Begin, Command, Enrol, Play, Start
from rules.model.settings import TableSettings
from rules.session.session import Caller, Session

FIRST_MEMBER = 600_000_000_000_000_000
MEMBERS_IN_A_FIGHT = 100
DEFAULTS = TableSettings()
BY_HAND = TableSettings(npcs="manual")


def gm_of(fight: int) -> int:
    return FIRST_MEMBER + fight * MEMBERS_IN_A_FIGHT


async def submit(rig: Rig, fight: int, command: Command) -> Session:
    """By the GM, straight to the referee: for the steps that are not measured."""
    channel = channel_of(fight)
    step = await rig.bot.referee.submit(
        channel,
        Caller(gm_of(fight), manager=True),
        lambda now: command,
        next(snowflakes),
    )
    rig.bot.outbox.nudge(channel)
    await rig.settle()
    return step.after


async def begin(
    rig: Rig,
    fight: int,
    settings: TableSettings = DEFAULTS,
    preset: Preset | None = None,
    party: Sequence[str] = PARTY,
    seed: int | None = None,
) -> Session:
    """Unless told otherwise, four ready-made characters against the four bandits of Toll Road."""
    pack, channel, gm = core_pack(), channel_of(fight), gm_of(fight)
    preset = preset or pack.encounters["toll_road"]
    start = Start(title=preset.name, gm=gm, seed=fight if seed is None else seed, settings=settings, preset=preset)
    await rig.bot.referee.start(server_of(channel), channel, Caller(gm), pack, start, next(snowflakes))
    additions = [
        Add(sheet=pack.characters[name], side=PLAYERS, npc=False, owner=gm + place)
        for place, name in enumerate(party, 1)
    ]
    await submit(rig, fight, Enrol(additions=additions))
    return await submit(rig, fight, Begin())


async def current(rig: Rig, fight: int) -> Session:
    return await rig.bot.referee.session(channel_of(fight), Caller(gm_of(fight), manager=True))


def is_live(session: Session) -> bool:
    return session.encounter.phase == "running" and not session.encounter.paused


def next_move(session: Session) -> Play:
    """A plain attack if a foe is in reach, and otherwise what the combatant's tactics would do."""
    scene = session.scene
    who = scene.combatants[session.encounter.turns[0].who]
    targets = [each for each in choices.targets(scene, who, ATTACK) if each.side != who.side]
    return Play(actor=who.id, card=ATTACK, target=targets[0].id) if targets else next_play(scene, who)


def as_typed(session: Session, play: Play) -> Typed:
    user = session.encounter.runner(session.encounter.combatants[play.actor])
    return Typed(session.channel, user, *typed(session.scene, play))

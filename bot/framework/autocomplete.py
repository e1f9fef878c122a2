"""Autocomplete. It offers what is legal now; the handlers still take any text."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from typing import Any

from discord import app_commands

from bot import workers
from bot.db.errors import Unreadable
from bot.framework.client import Interaction
from bot.framework.context import caller_of
from bot.framework.messages.post import MAX_OPTION_TEXT, MAX_OPTIONS
from bot.framework.messages.text import clip
from bot.framework.parsing import Named, as_destination, card_named, controlled_actor, target_named
from bot.render.describe import state_text
from bot.render.descriptions.aims import aim_suggestions
from bot.render.descriptions.offers import caught, hindrance, last_action, noted, risk, risks
from rules.combat.choosing import choices
from rules.combat.choosing.intent import likely_targets
from rules.combat.map.movement import leadable
from rules.content.pack import Pack
from rules.flow.lineup import sides_of
from rules.model.commands import ATTACK, COMMANDED, LEAD
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.authority import controls, require_gm, speakers_for
from rules.util.grid import distance, square_name
from rules.util.names import fold, squeezed
from rules.util.refusal import Refusal

SPOTS_SUGGESTED = 5  # squares to aim at
BEFORE_NOTE = " · "
Offer = tuple[str, str]  # the value, and a note shown after it
Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


def completer(source: Callable[[Interaction], Awaitable[Iterable[Offer]]], *, ranked: bool = False) -> Completer:
    """Make an autocomplete callback that filters the source's offers by what is typed. A refusal offers none.

    Those that begin with what is typed come first, unless the source has `ranked` them. A whole match always does.
    """

    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        try:
            offers = dict(await source(interaction))
        except (Refusal, Unreadable):
            return []
        wanted, keys = squeezed(typed), {value: squeezed(value) for value in offers}
        fitting = [value for value in offers if wanted in keys[value]]
        fitting.sort(key=lambda value: (keys[value] != wanted, not (ranked or keys[value].startswith(wanted))))
        return labelled(fitting, offers)

    return complete


def labelled(values: list[str], notes: Mapping[str, str]) -> list[app_commands.Choice[str]]:
    """Return the first 25 values as choices, each with a label that `labels.drop_notes` can turn back into it."""
    marked = [fold(value) for value in notes if BEFORE_NOTE in value]

    def label(value: str) -> str:
        note = " ".join(notes[value].split())
        start = f"{value}{BEFORE_NOTE}{note.partition(BEFORE_NOTE)[0]}"
        crowded = len(value + BEFORE_NOTE) >= MAX_OPTION_TEXT
        if not note or crowded or any(fold(start) in other for other in marked):
            return clip(value, MAX_OPTION_TEXT)
        return clip(f"{value}{BEFORE_NOTE}{note}", MAX_OPTION_TEXT)

    return [app_commands.Choice(name=label(value), value=value) for value in values[:MAX_OPTIONS]]


def filled(interaction: Interaction, option: str) -> str | None:
    """Return what has been typed so far in another option of the command."""
    value = getattr(interaction.namespace, option, None)
    return str(value) if value else None


def entries(table: Mapping[str, Named]) -> list[Offer]:
    return [(entry.name, getattr(entry, "text", "")) for entry in table.values()]


async def scene_of(interaction: Interaction) -> Scene:
    return (await interaction.client.referee.session(interaction.channel_id or 0, caller_of(interaction))).scene


async def gm_scene(interaction: Interaction) -> Scene:
    scene = await scene_of(interaction)
    require_gm(scene.encounter, caller_of(interaction))
    return scene


def from_pack(table: Callable[[Pack], Mapping[str, Named]]) -> Completer:
    """Make a completer for the entries of one table in the encounter's pack."""

    @completer
    async def offers(interaction: Interaction) -> list[Offer]:
        return entries(table((await scene_of(interaction)).pack))

    return offers


async def acting(interaction: Interaction) -> tuple[Scene, Combatant]:
    scene = await scene_of(interaction)
    return scene, controlled_actor(
        scene, caller_of(interaction), filled(interaction, "as"), filled(interaction, "card")
    )


def _targets(scene: Scene, actor: Combatant, card: str) -> list[Offer]:
    if card not in scene.pack.playable:  # an older fight's rules
        return []
    definition, last = scene.pack.playable[card], last_action(scene, actor, card)
    if definition.door:
        return [(f"Door {each.play.door}", last) for each in choices.door_plays(scene, actor, [card])]
    suited = choices.candidates(scene, actor, card)
    plays = {other.id: play for other, play in choices.plays_on(scene, actor, card, suited)}
    likely = set() if definition.move else {other.id for other in likely_targets(scene, actor, definition)}
    offers = []
    for other in sorted(suited, key=lambda other: (other.id not in likely, other.id not in plays)):
        note = "move toward" if definition.move else "ally" if other.side == actor.side else state_text(scene, other)
        note += f", {distance(actor.at, other.at)} away"
        if play := plays.get(other.id):
            name = as_destination(other) if definition.move else other.name
            offers.append((name, noted(caught(scene, play), risk(scene, play), last, note)))
        elif other.id in likely:
            offers.append((other.name, noted(hindrance(scene, actor, card, other), note)))
    spots = choices.spots(scene, actor, card, SPOTS_SUGGESTED)
    offers += [(square_name(each.spot), noted(caught(scene, each), "a square")) for each in spots if each.spot]
    squares = risks(scene, actor, definition, choices.destinations(scene, actor, card))
    return offers + [(square_name(square), noted(at_risk, last)) for square, at_risk in squares.items()]


def _chosen_card(interaction: Interaction, scene: Scene, actor: Combatant) -> str:
    if spell := filled(interaction, "spell"):
        return card_named(scene, actor, spell, actor.sheet.spells)
    typed = filled(interaction, "card")
    return card_named(scene, actor, typed) if typed else ATTACK


def targets_of(card: str | None = None) -> Completer:
    """Make a completer for a card's targets. With no card, it uses the one named in the command."""

    async def targets(interaction: Interaction) -> list[Offer]:
        scene, actor = await acting(interaction)
        chosen = LEAD if filled(interaction, "lead") else card or _chosen_card(interaction, scene, actor)
        return await workers.run_if_heavy(interaction.guild_id or 0, _targets, scene, actor, chosen, wait=False)

    return completer(targets, ranked=True)


async def _aims(interaction: Interaction) -> list[Offer]:
    scene, actor = await acting(interaction)
    card, typed = _chosen_card(interaction, scene, actor), filled(interaction, "target")
    targets = [target_named(scene, actor, card, typed)] if typed else choices.targets(scene, actor, card)[:1]
    return aim_suggestions(scene, actor, card, targets) if choices.can_play(scene, actor, card, aimed=True) else []


aims = completer(_aims, ranked=True)


@completer
async def hand(interaction: Interaction) -> list[Offer]:
    scene, actor = await acting(interaction)
    rarer = [card for card in choices.playable_innate(scene, actor) if card not in (*COMMANDED, *actor.sheet.spells)]
    return entries({card: scene.pack.playable[card] for card in (*choices.playable_hand(scene, actor), *rarer)})


@completer
async def actors(interaction: Interaction) -> list[Offer]:
    scene, caller = await scene_of(interaction), caller_of(interaction)
    encounter = scene.encounter
    able = [who for who in encounter.roster if who.fights or choices.suited_efforts(scene, who)]
    able = [who for who in able if controls(encounter, caller, who)]
    able.sort(key=lambda who: (encounter.turn_of(who) is None, not who.standing))
    return [(who.name, "their turn" if encounter.turn_of(who) else "" if who.standing else "down") for who in able]


def everyone(scene: Scene) -> list[Offer]:
    return [(who.name, state_text(scene, who)) for who in scene.encounter.roster]


@completer
async def anyone(interaction: Interaction) -> list[Offer]:
    return everyone(await scene_of(interaction))


@completer
async def others(interaction: Interaction) -> list[Offer]:
    """Offer everyone else in the fight, the nearest first."""
    scene, actor = await acting(interaction)
    found = [who for who in scene.combatants if who.present and who is not actor]
    return [(who.name, state_text(scene, who)) for who in sorted(found, key=lambda who: distance(actor.at, who.at))]


@completer
async def bystanders_beside(interaction: Interaction) -> list[Offer]:
    scene, actor = await acting(interaction)
    return [(who.name, state_text(scene, who)) for who in leadable(scene, actor)]


@completer
async def sides(interaction: Interaction) -> list[Offer]:
    return [(side, "") for side in sides_of(await scene_of(interaction))]


@completer
async def waiting(interaction: Interaction) -> list[Offer]:
    scene = await scene_of(interaction)
    return [(scene.combatants[turn.who].name, "") for turn in scene.encounter.turns]


@completer
async def speakers(interaction: Interaction) -> list[Offer]:
    scene = await scene_of(interaction)
    return [(who.name, state_text(scene, who)) for who in speakers_for(scene.encounter, caller_of(interaction)) if who]

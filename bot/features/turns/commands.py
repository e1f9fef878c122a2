"""The slash commands of a turn: /attack, /defend, /move, /play-card and the other actions."""

from collections.abc import Callable
from contextlib import suppress

from discord import app_commands

from bot.features.campaign.first_aid import between_fights, patient_offers
from bot.features.turns.choosing import ask_if_harmful
from bot.features.turns.menus import turn_menu
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import HalfProse, Prose, slash
from bot.framework.context import Context
from bot.framework.forms import with_words_returned
from bot.framework.options import AIM, DIFFICULTY, SUBDUE, action, stat_named, stats
from bot.framework.parsing import (
    card_named,
    combatant_named,
    controlled_actor,
    entry_named,
    parse_play,
    target_named,
    weapon_named,
)
from bot.render.refusals import refusal_post
from rules.combat.choosing.choices import neediest
from rules.combat.choosing.legality import require_action
from rules.combat.equipment.gear import weapon_choices
from rules.model.commands import (
    ACT,
    ATTACK,
    CHANGE_WEAPON,
    DEFEND,
    DEFEND_ALLY,
    FIRST_AID,
    FLEE,
    LEAD,
    MOVE,
    PASS,
    SPRINT,
    STABILISE,
    SURRENDER,
    Play,
)
from rules.model.events import CardPlayed, Presence, RulingAsked
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.refusal import Refusal

TO = "A square such as C4, or someone to move toward"


@autocomplete.completer
async def spells(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    return autocomplete.entries({spell: scene.pack.spells[spell] for spell in who.sheet.spells})


@autocomplete.completer
async def spare_weapons(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    return autocomplete.entries(weapon_choices(scene, who))


async def act_with(
    interaction: Interaction, actor: str | None, choose: Callable[[Scene, Combatant], Play], card: str | None = None
) -> None:
    ctx = Context.of(interaction)

    def build(session: Session) -> Play:
        play = choose(session.scene, controlled_actor(session.scene, ctx.caller, actor, card))
        ctx.attempt = session, play
        ask_if_harmful(session, play)
        return play

    step = await ctx.submit(build)
    played = any(isinstance(event, CardPlayed) and event.driver == "person" for event in step.events)
    played = played or any(isinstance(event, RulingAsked) for event in step.events)
    if not played and any(isinstance(event, Presence) for event in step.events):
        # It brought an away player back, but their turn had been played already.
        late = Refusal("out_of_turn", "Welcome back. It was not your turn, so that action has not been made.")
        await ctx.show(with_words_returned(refusal_post(late, (step.after, step.command)), ctx.words))


@slash("Attack someone, moving into reach first if one move is enough")
@app_commands.describe(target="Whom to attack", aim=AIM, subdue=SUBDUE)
@app_commands.autocomplete(target=autocomplete.targets_of(ATTACK), aim=autocomplete.aims)
@action
async def attack(
    interaction: Interaction,
    target: str,
    aim: str | None = None,
    say: Prose | None = None,
    actor: str | None = None,
    subdue: bool = False,
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        return parse_play(scene, who, ATTACK, target, aim, say).model_copy(update={"subdue": subdue})

    await act_with(interaction, actor, choose)


@slash("Raise your guard against the next attack, or shield an ally, and end your turn")
@app_commands.describe(ally="Take the attacks on this ally until your next turn")
@app_commands.autocomplete(ally=autocomplete.targets_of(DEFEND_ALLY))
@action
async def defend(
    interaction: Interaction, say: Prose | None = None, actor: str | None = None, ally: str | None = None
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        if not ally or target_named(scene, who, DEFEND, ally) is who:
            return parse_play(scene, who, DEFEND, say=say)
        require_action(scene.pack, DEFEND_ALLY)
        return parse_play(scene, who, DEFEND_ALLY, ally, say=say)

    await act_with(interaction, actor, choose)


@slash("Move up to your speed, for one of your turn's actions")
@app_commands.describe(to=TO, lead="A bystander or object beside you, to take along at half speed")
@app_commands.autocomplete(to=autocomplete.targets_of(MOVE), lead=autocomplete.bystanders_beside)
@action
async def move(
    interaction: Interaction, to: str, say: Prose | None = None, actor: str | None = None, lead: str | None = None
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        if not lead:
            return parse_play(scene, who, MOVE, to, say=say)
        require_action(scene.pack, LEAD)
        return parse_play(scene, who, LEAD, to, say=say).model_copy(update={"leads": combatant_named(scene, lead).id})

    await act_with(interaction, actor, choose)


@slash("Move up to twice your speed, and end your turn")
@app_commands.describe(to=TO)
@app_commands.autocomplete(to=autocomplete.targets_of(SPRINT))
@action
async def sprint(interaction: Interaction, to: str, say: Prose | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: parse_play(scene, who, SPRINT, to, say=say))


@slash("Play a card from your hand, use an item, or push, grapple or parley", name="play-card")
@app_commands.describe(card="The card", target="Its target or square, if it needs one", aim=AIM, subdue=SUBDUE)
@app_commands.autocomplete(card=autocomplete.hand, target=autocomplete.targets_of(), aim=autocomplete.aims)
@action
async def play_card(
    interaction: Interaction,
    card: str,
    target: str | None = None,
    aim: str | None = None,
    say: Prose | None = None,
    actor: str | None = None,
    subdue: bool = False,
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        play = parse_play(scene, who, card_named(scene, who, card), target, aim, say)
        return play.model_copy(update={"subdue": subdue})

    ctx = Context.of(interaction)
    session = await ctx.session()
    with suppress(Refusal):  # which the play itself will give again
        who = controlled_actor(session.scene, ctx.caller, actor, card)
        name = card_named(session.scene, who, card)
        if session.pack.playable[name].transfers and session.encounter.turn_of(who):
            # The command has no option for the thing, so its menu opens.
            await ctx.show(with_words_returned(turn_menu(session, who, ctx.caller, name), ctx.words))
            return
    await act_with(interaction, actor, choose, card)


async def _is_fighting(interaction: Interaction) -> bool:
    session = await interaction.client.encounters.load(interaction.channel_id or 0)
    return session is not None and session.encounter.phase != "ended" and not session.encounter.private


async def patients(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    fighting = await _is_fighting(interaction)
    complete = autocomplete.targets_of(FIRST_AID) if fighting else autocomplete.completer(patient_offers)
    return await complete(interaction, typed)


@slash("Give first aid: stop bleeding or dying, or get someone up")
@app_commands.describe(target="Who needs it; by default, whoever needs it most")
@app_commands.autocomplete(target=patients)
@action
async def aid(
    interaction: Interaction, target: str | None = None, say: Prose | None = None, actor: str | None = None
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        require_action(scene.pack, FIRST_AID)
        play = parse_play(scene, who, FIRST_AID, target, say=say)
        return play if target else play.model_copy(update={"target": neediest(scene, who).id})

    if await _is_fighting(interaction):
        await act_with(interaction, actor, choose)
    else:
        await between_fights(Context.of(interaction), target, actor)


@slash("Try to stop someone from dying")
@app_commands.describe(target="Who is dying")
@app_commands.autocomplete(target=autocomplete.targets_of(STABILISE))
@action
async def stabilise(interaction: Interaction, target: str, say: Prose | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: parse_play(scene, who, STABILISE, target, say=say))


@slash("End your turn, playing any forced duds", name="pass")
@action
async def pass_turn(interaction: Interaction, say: Prose | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: parse_play(scene, who, PASS, say=say))


@slash("Cast one of your spells")
@app_commands.describe(spell="The spell", target="Its target or square, if it needs one")
@app_commands.autocomplete(spell=spells, target=autocomplete.targets_of())
@action
async def cast(
    interaction: Interaction, spell: str, target: str | None = None, say: Prose | None = None, actor: str | None = None
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        known = {name: scene.pack.spells[name] for name in who.sheet.spells}
        if not known:
            raise Refusal("unknown", f"{who.name} knows no spells. See /hand for what they can do.")
        return parse_play(scene, who, entry_named(spell, known, f"spell of {who.name}'s"), target, say=say)

    await act_with(interaction, actor, choose)


@slash("Do anything else, in your own words, and end your turn")
@app_commands.describe(
    text="What you do",
    stat="A stat to check, if it could fail",
    difficulty=DIFFICULTY,
    target="Whom it is meant to affect; play then holds for the GM's ruling",
)
@app_commands.autocomplete(stat=stats, target=autocomplete.others)
@action
async def act(
    interaction: Interaction,
    text: HalfProse,
    stat: str | None = None,
    difficulty: int = 0,
    say: HalfProse | None = None,
    actor: str | None = None,
    target: str | None = None,
) -> None:
    if not text.strip():
        raise Refusal("invalid", "Say what you do, in the text option.")
    if difficulty and not stat:
        raise Refusal("invalid", "A difficulty belongs to a check. Name the stat too, or leave the difficulty out.")
    checked = stat_named(stat) if stat else None

    def choose(scene: Scene, who: Combatant) -> Play:
        play = parse_play(scene, who, ACT, target, say=f"{text.strip()}\n{say or ''}")
        return play.model_copy(update={"stat": checked, "difficulty": difficulty, "asks": bool(target)})

    await act_with(interaction, actor, choose)


@slash("Take up one of your spare weapons, or use your fists", name="change-weapon")
@app_commands.describe(weapon="The weapon to take up")
@app_commands.autocomplete(weapon=spare_weapons)
@action
async def change_weapon(
    interaction: Interaction, weapon: str, say: Prose | None = None, actor: str | None = None
) -> None:
    def choose(scene: Scene, who: Combatant) -> Play:
        chosen = weapon_named(scene, who, weapon) if weapon_choices(scene, who) else None
        return parse_play(scene, who, CHANGE_WEAPON, say=say).model_copy(update={"weapon": chosen})

    await act_with(interaction, actor, choose)


@slash("Give up, and leave the fight")
@action
async def surrender(interaction: Interaction, say: Prose | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: parse_play(scene, who, SURRENDER, say=say))


@slash("Run from the fight; an enemy in reach may get a free attack")
@action
async def flee(interaction: Interaction, say: Prose | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: parse_play(scene, who, FLEE, say=say))

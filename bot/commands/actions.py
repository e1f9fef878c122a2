"""What a combatant does in a turn."""

from collections.abc import Callable
from typing import TypeVar

from discord import app_commands

from bot.commands import suggest
from bot.commands.parsing import actor_for, card_named, play_of
from bot.visit import Interaction, SlashCommand, Visit
from rules.authority import require_control
from rules.commands import ATTACK, DEFEND, MOVE, PASS, SPRINT, STABILISE, Play
from rules.scene import Scene
from rules.sitting import Sitting
from rules.state import Combatant

F = TypeVar("F")
AIM = "A location to aim at; it is harder to hit"
TO = "A square such as C4, or someone to move toward"


def acting_as(handler: F) -> F:
    """Gives a command its `as` option, from a parameter named `actor`."""
    handler = app_commands.describe(actor="Who acts, if you run more than one or are the GM")(handler)
    return app_commands.rename(actor="as")(app_commands.autocomplete(actor=suggest.actors)(handler))


def action(handler: F) -> F:
    return acting_as(app_commands.describe(say="Your own words, shown with the result")(handler))


async def act_with(interaction: Interaction, actor: str | None, choose: Callable[[Scene, Combatant], Play]) -> None:
    visit = Visit.of(interaction)

    def build(sitting: Sitting) -> Play:
        who = actor_for(sitting.scene, visit.caller, actor)
        require_control(sitting.encounter, visit.caller, who)  # before any refusal that would list their hand
        return choose(sitting.scene, who)

    await visit.submit(build)


@app_commands.command(description="Attack someone, moving into reach first if one move is enough")
@app_commands.describe(target="Whom to attack", aim=AIM)
@app_commands.autocomplete(target=suggest.targets_of(ATTACK), aim=suggest.aims)
@action
async def attack(
    interaction: Interaction, target: str, aim: str | None = None, say: str | None = None, actor: str | None = None
) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, ATTACK, target, aim, say))


@app_commands.command(description="Raise your guard against the next attack, and end your turn")
@action
async def defend(interaction: Interaction, say: str | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, DEFEND, say=say))


@app_commands.command(description="Move up to your speed; your turn stays open")
@app_commands.describe(to=TO)
@app_commands.autocomplete(to=suggest.targets_of(MOVE))
@action
async def move(interaction: Interaction, to: str, say: str | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, MOVE, to, say=say))


@app_commands.command(description="Move up to twice your speed, and end your turn")
@app_commands.describe(to=TO)
@app_commands.autocomplete(to=suggest.targets_of(SPRINT))
@action
async def sprint(interaction: Interaction, to: str, say: str | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, SPRINT, to, say=say))


@app_commands.command(name="play-card", description="Play a card from your hand")
@app_commands.describe(card="The card", target="Its target or square, if it needs one", aim=AIM)
@app_commands.autocomplete(card=suggest.hand, target=suggest.targets_of(), aim=suggest.aims)
@action
async def play_card(
    interaction: Interaction,
    card: str,
    target: str | None = None,
    aim: str | None = None,
    say: str | None = None,
    actor: str | None = None,
) -> None:
    await act_with(
        interaction, actor, lambda scene, who: play_of(scene, who, card_named(scene, who, card), target, aim, say)
    )


@app_commands.command(description="Try to stop someone from dying")
@app_commands.describe(target="Who is dying")
@app_commands.autocomplete(target=suggest.targets_of(STABILISE))
@action
async def stabilise(interaction: Interaction, target: str, say: str | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, STABILISE, target, say=say))


@app_commands.command(name="pass", description="End your turn, playing any forced duds")
@action
async def pass_turn(interaction: Interaction, say: str | None = None, actor: str | None = None) -> None:
    await act_with(interaction, actor, lambda scene, who: play_of(scene, who, PASS, say=say))


COMMANDS: list[SlashCommand] = [attack, defend, move, sprint, play_card, stabilise, pass_turn]

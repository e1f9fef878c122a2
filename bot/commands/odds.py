"""/odds."""

from discord import app_commands

from bot import workers
from bot.commands import suggest
from bot.commands.actions import acting_as
from bot.commands.declare import slash
from bot.parsing.lookup import actor_for, combatant_named
from bot.post import Post
from bot.present.describe import state_words
from bot.present.odds import aid_embed, needs_aid, odds_embed
from bot.visit import Interaction, Visit
from rules.basics.refusal import Refusal
from rules.model.commands import ATTACK
from rules.play import choices
from rules.table.authority import require_control


@suggest.completer
async def targets(interaction: Interaction) -> list[suggest.Offer]:
    scene, who = await suggest.acting(interaction)
    others = choices.candidates(scene, who, ATTACK) + [who] * needs_aid(scene, who, who)
    return [(other.name, state_words(scene, other)) for other in others]


@slash("See, privately, your chances to hit, injure and drop someone")
@app_commands.describe(target="Whom you might attack, in reach or not")
@app_commands.autocomplete(target=targets)
@acting_as
async def odds(interaction: Interaction, target: str, actor: str | None = None) -> None:
    visit = Visit.of(interaction)
    scene = (await visit.sitting()).scene
    who = actor_for(scene, visit.caller, actor)
    require_control(scene.encounter, visit.caller, who)  # the table shows their hand
    other = combatant_named(scene, target)
    if not who.standing:
        raise Refusal("not_now", f"{who.name} is {who.status}, and cannot attack. See /status.")
    if needs_aid(scene, who, other):
        await visit.show(Post(embeds=[aid_embed(scene, visit.caller, who, other)]))
        return
    if other is who or not other.present:
        why = "is the attacker" if other is who else f"is out of the fight ({other.status})"
        raise Refusal("invalid", f"{other.name} {why}. Choose someone else as the target.")
    await visit.show(Post(embeds=[await workers.run(visit.guild, odds_embed, scene, visit.caller, who, other)]))

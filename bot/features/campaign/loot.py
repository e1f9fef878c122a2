"""The Loot button of a fight's ending, with which the winners take from the beaten and share things out."""

from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, Button, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.framework.router import combatant_at, component, require_encounter
from bot.render import layout
from bot.render.descriptions.belongings import held_lines, transfer_options
from rules.combat.equipment.belongings import looters, shares, spoils, why_not_taken
from rules.model.commands import Loot, Transfer
from rules.model.state import Combatant
from rules.session.authority import controls
from rules.session.session import Session, Step
from rules.util.refusal import Refusal

MENUS_A_PAGE = 4


def _value(transfer: Transfer) -> str:
    return f"{transfer.other},{transfer.count},{transfer.thing}"


def _panel(session: Session, who: Combatant, others: list[Combatant], page: int = 0) -> Post:
    scene = session.scene

    def menus(placeholder: str, options: list[Option], gives: int) -> list[Menu]:
        return layout.menus(placeholder, options, lambda at: id_of(ids.TakeLoot(session.id, who.id, gives, at)))

    found = menus("Take…", transfer_options(scene, spoils(scene), _value, taken=True), 0)
    lines = [f"**{plain(who.name)}** keeps what they take." if found else "Nothing is left to take."]
    if reason := why_not_taken(scene, who):
        lines.append(plain(reason))
    found += menus("Hand over…", transfer_options(scene, shares(scene, who), _value, taken=False), 1)
    start = page * MENUS_A_PAGE if page * MENUS_A_PAGE < len(found) else 0
    buttons = []
    if len(found) > MENUS_A_PAGE:
        buttons.append(Button(label="More", id=id_of(ids.Loot(session.id, who.id, start // MENUS_A_PAGE + 1))))
    if len(others) > 1:
        following = others[([each.id for each in others].index(who.id) + 1) % len(others)]
        buttons.append(Button(label=f"Loot as {following.name}", id=id_of(ids.Loot(session.id, following.id))))
    content = clip("\n".join(lines + held_lines(scene.pack, who.belongings, {})), MAX_CONTENT)
    return Post(content=content, rows=[*found[start:][:MENUS_A_PAGE], *layout.in_rows(buttons)])


def _own_looters(ctx: Context, session: Session) -> list[Combatant]:
    able = [who for who in looters(session.scene) if controls(session.encounter, ctx.caller, who)]
    return sorted(able, key=lambda who: who.keeper != ctx.user)


@component(ids.Loot)
async def open_loot(ctx: Context, pressed: ids.Loot) -> None:
    session = require_encounter(await ctx.session(), pressed.encounter)
    if not (able := _own_looters(ctx, session)):
        raise Refusal("not_now", "Loot is for the winners of a fight that is over, unless they were only sparring.")
    who = next((each for each in able if each.id == pressed.who), able[0])
    await ctx.show(_panel(session, who, able, pressed.page))


@component(ids.TakeLoot)
async def take_loot(ctx: Context, pressed: ids.TakeLoot) -> None:
    def build(session: Session) -> Loot:
        who = combatant_at(require_encounter(session, pressed.encounter), pressed.who)
        other, count, thing = pressed.choice.split(",", 2)
        transfer = Transfer(other=int(other), thing=thing, count=int(count))
        return Loot(who=who.id, transfer=transfer, gives=bool(pressed.gives))

    def redrawn(step: Step) -> Post:
        return _panel(step.after, step.after.encounter.combatants[pressed.who], _own_looters(ctx, step.after))

    await ctx.submit(build, reply=redrawn)

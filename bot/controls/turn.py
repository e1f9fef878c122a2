"""The turn prompt's buttons, and the menus behind them."""

from functools import partial

from bot.basics import lanes
from bot.controls.menus import TurnMenus, needs_menu
from bot.controls.rulings import ask_what
from bot.controls.stale import actor_of, combatant_at, same_encounter, turns_between
from bot.post import Option, Post
from bot.present import layout
from bot.present.controls import ChooseActor, id_of
from bot.present.picks import pick, picked
from bot.present.spent_menu import spent_menu
from bot.visit import Visit
from rules.basics.names import listing
from rules.basics.refusal import Refusal
from rules.model.commands import ACT, Away, End, Play, Resume
from rules.model.events import Paused, Resumed
from rules.play.legality import STATUS_PHRASES
from rules.resolver import open_turn
from rules.table.authority import controls, is_gm, own_combatants
from rules.table.sitting import Caller, Sitting


async def prompt(card: str, visit: Visit, encounter: int, first: int, last: int) -> None:
    """A public button, shared by all whose turns opened together. With no card, it opens the hand."""
    sitting = same_encounter(await visit.sitting(), encounter)
    if visit.user in sitting.encounter.away and sitting.encounter.phase != "ended":
        back = await visit.submit(lambda _: Away(user=visit.user, away=False))
        await visit.tell(f"Welcome back. {_prospects(back.after, visit.caller)}")
        return
    state, turns = sitting.encounter, turns_between(sitting, encounter, first, last)
    names = {turn.id: state.combatants[turn.who].name for turn in turns}
    mine = [turn for turn in turns if controls(state, visit.caller, state.combatants[turn.who])]
    if not mine:
        raise Refusal(
            "out_of_turn", f"These buttons are for {listing(names.values())}. {_prospects(sitting, visit.caller)}"
        )
    # Someone who runs several is asked which, so that a second tap cannot spend the next one's turn.
    owned = [who.id for who in state.roster if who.owner == visit.user and who.standing]
    if len(owned) == 1 and any(turn.who in owned for turn in mine):
        mine = [turn for turn in mine if turn.who in owned]
    elif first != last and (len(owned) > 1 or is_gm(state, visit.caller)):
        options = [Option(label=names[turn.id], value=str(turn.id)) for turn in mine]
        rows = layout.menus("Who acts?", options, lambda start: id_of(ChooseActor(encounter, card, start)))
        await visit.show(Post(content="Who acts?", rows=[*rows]))
        return
    await choose_card(visit, encounter, mine[0].id, None, "", card)


def _prospects(sitting: Sitting, caller: Caller) -> str:
    """When someone whose press did nothing can next act."""
    own = own_combatants(sitting.encounter, caller)
    if not own:
        return "To take part, use /join."
    if any(sitting.encounter.turn_of(who) for who in own):
        return "It is your turn: use the buttons on the newest message."
    if any(who.standing for who in own):
        return "I will ping you for your turn."
    return f"{own[0].name} {STATUS_PHRASES[own[0].status]}, and cannot act."


async def choose_actor(visit: Visit, encounter: int, card: str, _menu: int, turn: int) -> None:
    await choose_card(visit, encounter, turn, None, "", card)


async def choose_card(visit: Visit, encounter: int, turn: int, spent: int | None, _menu: str, card: str) -> None:
    """A card that needs no choice, and no confirming, is played at once."""
    definition = (await visit.sitting()).pack.playable.get(card)
    if card == ACT:
        await ask_what(visit, encounter, turn, spent)
    elif definition and not needs_menu(definition):
        await do(visit, encounter, turn, spent, pick(card))
    else:
        await open_menu(visit, encounter, turn, spent, card, 0)


async def open_menu(visit: Visit, encounter: int, turn: int, _spent: int | None, card: str, page: int) -> None:
    sitting = await visit.sitting()
    who = actor_of(sitting, visit.caller, encounter, turn)
    open_turn(sitting.scene, play := Play(actor=who.id, card=card))
    visit.attempt = sitting, play
    menus = TurnMenus(sitting, who, visit.caller)
    await visit.show(await lanes.soon(visit.guild, partial(menus.card, card) if card else menus.hand, page))


async def aim(visit: Visit, encounter: int, turn: int, _spent: int | None, _menu: str, choice: str) -> None:
    sitting = await visit.sitting()
    who = actor_of(sitting, visit.caller, encounter, turn)
    play = picked(choice, who, None, None)
    visit.attempt = sitting, play
    menus, target = TurnMenus(sitting, who, visit.caller), combatant_at(sitting, play.target or 0)
    await visit.show(await lanes.soon(visit.guild, menus.aim, play.card, target))


async def do(visit: Visit, encounter: int, turn: int, spent: int | None, *choice: str) -> None:
    def build(sitting: Sitting) -> Play:
        who = actor_of(sitting, visit.caller, encounter, turn)
        return picked(choice[-1], who, turn, spent).model_copy(update={"say": visit.words})

    # Only the answer to a press can edit its private message, so the result goes to the channel by the courier.
    await visit.submit(build, reply=spent_menu if visit.in_private_message else None)


async def resume(visit: Visit, encounter: int, step: int) -> None:
    sitting = same_encounter(await visit.sitting(), encounter)
    later = await visit.bot.encounters.log(sitting.id, step + 1)
    if any(isinstance(event, Paused | Resumed) for logged in later for event in logged.entry.events):
        raise Refusal("stale", "That pause is over. Use the newest message, or /encounter resume.")
    await visit.submit(lambda _: Resume())


async def draw(visit: Visit, encounter: int, _step: int) -> None:
    def build(sitting: Sitting) -> End:
        same_encounter(sitting, encounter)
        return End(as_offered=True)

    await visit.submit(build)

"""The turn prompt's buttons, and the menus behind them."""

from bot import workers
from bot.controls.catch_up import catch_up
from bot.controls.menus import TurnMenus, needs_menu
from bot.controls.rulings import ask_what
from bot.controls.stale import actor_of, combatant_at, same_encounter, turns_between
from bot.post import Option, Post
from bot.present import controls as c
from bot.present import layout
from bot.present.controls import id_of
from bot.present.picks import pick, picked
from bot.present.spent_menu import spent_menu
from bot.visit import Visit
from bot.visit.router import component
from rules.basics.names import listing
from rules.basics.refusal import Refusal
from rules.model.commands import ACT, FIRST_AID, Away, End, Play, Resume
from rules.model.events import Paused, Resumed
from rules.model.state import Combatant
from rules.play.legality import STATUS_PHRASES
from rules.resolver import open_turn
from rules.table.authority import controls, is_gm, own_combatants
from rules.table.sitting import Caller, Sitting


@component(c.Attack, c.Defend, c.Move, c.Cards, c.Aid)
async def prompt(visit: Visit, pressed: c.Prompted) -> None:
    """Answer an action's button on the prompt, which is shared by all whose turns opened together."""
    encounter, first, last = pressed.encounter, pressed.first, pressed.last
    card = {c.Cards.verb: "", c.Aid.verb: FIRST_AID}.get(pressed.verb, pressed.verb)  # no card opens the hand
    await catch_up(visit, encounter)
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
        rows = layout.menus("Who acts?", options, lambda start: id_of(c.ChooseActor(encounter, card, start)))
        await visit.show(Post(content="Who acts?", rows=[*rows]))
        return
    await choose_card(visit, c.ChooseCard(encounter, mine[0].id, None, "", card))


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


@component(c.ChooseActor)
async def choose_actor(visit: Visit, pressed: c.ChooseActor) -> None:
    await choose_card(visit, c.ChooseCard(pressed.encounter, pressed.choice, None, "", pressed.card))


@component(c.ChooseCard)
async def choose_card(visit: Visit, pressed: c.ChooseCard) -> None:
    """A card that needs no choice, and no confirming, is played at once."""
    encounter, turn, spent, card = pressed.encounter, pressed.turn, pressed.spent, pressed.choice
    definition = (await visit.sitting()).pack.playable.get(card)
    if card == ACT:
        await ask_what(visit, encounter, turn, spent)
    elif definition and not needs_menu(definition):
        await do(visit, c.Do(encounter, turn, spent, pick(card)))
    else:
        await open_menu(visit, c.OpenMenu(encounter, turn, spent, card, 0))


@component(c.OpenMenu)
async def open_menu(visit: Visit, pressed: c.OpenMenu) -> None:
    sitting, card = await visit.sitting(), pressed.card
    who = actor_of(sitting, visit.caller, pressed.encounter, pressed.turn)
    open_turn(sitting.scene, play := Play(actor=who.id, card=card))
    visit.attempt = sitting, play
    await visit.show(await workers.run_if_heavy(visit.guild, _menu, sitting, who, visit.caller, card, pressed.page))


def _menu(sitting: Sitting, who: Combatant, caller: Caller, card: str, page: int) -> Post:
    menus = TurnMenus(sitting, who, caller)
    return menus.card(card, page) if card else menus.hand(page)


@component(c.Aim)
async def aim(visit: Visit, pressed: c.Aim) -> None:
    sitting = await visit.sitting()
    who = actor_of(sitting, visit.caller, pressed.encounter, pressed.turn)
    play = picked(pressed.choice, who, None, None)
    visit.attempt = sitting, play
    target = combatant_at(sitting, play.target or 0)
    await visit.show(await workers.run_if_heavy(visit.guild, _aim_menu, sitting, who, visit.caller, play.card, target))


def _aim_menu(sitting: Sitting, who: Combatant, caller: Caller, card: str, target: Combatant) -> Post:
    return TurnMenus(sitting, who, caller).aim(card, target)


@component(c.Do)
async def do(visit: Visit, pressed: c.Do) -> None:
    def build(sitting: Sitting) -> Play:
        who = actor_of(sitting, visit.caller, pressed.encounter, pressed.turn)
        return picked(pressed.choice or pressed.pick, who, pressed.turn, pressed.spent).model_copy(
            update={"say": visit.words}
        )

    # Only the answer to a press can edit its private message, so the result goes to the channel by the courier.
    await visit.submit(build, reply=spent_menu if visit.in_private_message else None)


@component(c.Resume)
async def resume(visit: Visit, pressed: c.Resume) -> None:
    sitting = same_encounter(await visit.sitting(), pressed.encounter)
    later = await visit.bot.encounters.log(sitting.id, pressed.step + 1)
    if any(isinstance(event, Paused | Resumed) for logged in later for event in logged.entry.events):
        raise Refusal("stale", "That pause is over. Use the newest message, or /encounter resume.")
    await visit.submit(lambda _: Resume())


@component(c.CallDraw)
async def draw(visit: Visit, pressed: c.CallDraw) -> None:
    def build(sitting: Sitting) -> End:
        same_encounter(sitting, pressed.encounter)
        return End(as_offered=True)

    await visit.submit(build)

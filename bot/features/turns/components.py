"""The turn prompt's buttons, and the menus behind them."""

from bot import workers
from bot.features.turns.after_play import after_play, after_queuing
from bot.features.turns.choosing import ask_if_harmful, chooser, queuing
from bot.features.turns.effort_menu import effort_menu
from bot.features.turns.menus import aim_menu, needs_menu, turn_menu
from bot.features.turns.my_turn import my_turn_view, own_turns, whose_turn_text
from bot.features.turns.recap import add_recap
from bot.framework.context import Context
from bot.framework.forms import TEXT_FIELD, Form, TextField, submitted_values
from bot.framework.messages import ids
from bot.framework.messages.codecs import coming_turn, decode_play, encode_play
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Option, Post
from bot.framework.router import actor_of, combatant_at, component, require_encounter, turns_between
from bot.framework.when import resume_or_ask
from bot.render import layout
from bot.render.buttons import turn_is_open
from rules.combat.choosing.legality import STATUS_PHRASES, check_card, makes_efforts
from rules.model.commands import ACT, DEFEND, FIRST_AID, Away, End, Play, Resume, SetOrders
from rules.model.events import Paused, Resumed
from rules.model.state import Combatant
from rules.resolver import open_turn
from rules.session.authority import controls, is_gm, own_combatants, own_fallen, require_control
from rules.session.session import Caller, Session
from rules.util.grid import distance
from rules.util.names import listing
from rules.util.refusal import Refusal

TARGET_FIELD, NOBODY = "target", "nobody"  # in the form of an Act


@component(ids.Attack, ids.Defend, ids.Move, ids.Cards, ids.Aid)
async def prompt(ctx: Context, pressed: ids.Prompted) -> None:
    """Answer an action's button on the prompt, which is shared by all whose turns opened together."""
    encounter, first, last = pressed.encounter, pressed.first, pressed.last
    card = {ids.Cards.verb: "", ids.Aid.verb: FIRST_AID}.get(pressed.verb, pressed.verb)  # no card opens the hand
    await add_recap(ctx, encounter)
    session = require_encounter(await ctx.session(), encounter)
    if ctx.user in session.encounter.away and session.encounter.phase != "ended":
        session = (await ctx.submit(lambda _: Away(user=ctx.user, away=False))).after
        if not _waiting(session, ctx.user):
            await ctx.tell(f"Welcome back. {_next_chance(session, ctx.caller)}")
            return
        ctx.preface = "Welcome back."
    state, waiting = session.encounter, _waiting(session, ctx.user)
    shared = [turn for turn in state.turns if first <= turn.id <= last]
    mine = [turn for turn in shared if controls(state, ctx.caller, state.combatants[turn.who])]
    if not mine and not waiting and own_fallen(session.scene, ctx.caller):
        await open_efforts(ctx, ids.Efforts(encounter, None))
        return
    if not mine and not waiting:
        names = listing(state.combatants[turn.who].name for turn in turns_between(session, encounter, first, last))
        raise Refusal("out_of_turn", f"These buttons are for {names}. {_next_chance(session, ctx.caller)}")
    owned = [who.id for who in state.roster if who.owner == ctx.user and who.standing]
    own_turn = any(turn.who in owned for turn in mine)
    if own_turn and len(owned) == 1:
        mine = [turn for turn in mine if turn.who in owned]
    names_by_turn = {turn.id: state.combatants[turn.who].name for turn in mine}
    if not own_turn:
        names_by_turn |= {coming_turn(session, who): f"{who.name}, next turn" for who in waiting}
    # Someone who runs several is asked which, so that a second tap cannot spend the next one's turn.
    runs_several = len(owned) > 1 or (is_gm(state, ctx.caller) and not own_turn)
    turn = next(iter(names_by_turn))
    if len(names_by_turn) > 1 or (first != last and runs_several):
        options = [Option(label=name, value=str(each)) for each, name in names_by_turn.items()]
        rows = layout.menus("Who acts?", options, lambda start: id_of(ids.ChooseActor(encounter, card, start)))
        await ctx.show(Post(content="Who acts?", rows=[*rows]))
    elif turn < 0 and card == DEFEND and len(shared) <= last - first:
        # One of this prompt's turns is over, perhaps theirs: this may be a second tap, and not meant for the next.
        button = Button(label="Queue Defend", id=id_of(ids.Do(encounter, turn, 0, encode_play(card))), style="primary")
        await ctx.show(layout.short_post([f"It is not {waiting[0].name}'s turn. Defend on the next one?"], button))
    else:
        await choose_card(ctx, ids.ChooseCard(encounter, turn, None, "", card))


@component(ids.MyTurn)
async def my_turn(ctx: Context, _: ids.MyTurn) -> None:
    """Open whatever the presser can do now, under all that they have missed."""
    session = await ctx.session()
    state = session.encounter
    if state.phase != "running":
        why = "is over. /encounter log has its story" if state.phase == "ended" else "has not begun. See /status"
        raise Refusal("not_now", f"Nobody has a turn: the fight {why}.")
    takes_turns = own_turns(session, ctx.caller) or _waiting(session, ctx.user)
    fallen = own_fallen(session.scene, ctx.caller)
    if turn_is_open(state) and not (takes_turns or fallen):
        raise Refusal("out_of_turn", f"{whose_turn_text(session)} {_next_chance(session, ctx.caller)}")
    await add_recap(ctx, session.id, None if takes_turns else next(iter(fallen), None), asked=True)
    if turn_is_open(state) and not takes_turns:
        await open_efforts(ctx, ids.Efforts(session.id, None))
    else:
        await ctx.show(await workers.run_if_heavy(ctx.guild, my_turn_view, session, ctx.caller))


def _waiting(session: Session, user: int) -> list[Combatant]:
    """Return the user's combatants whose next turn can be queued."""
    state = session.encounter
    own = [who for who in state.roster if who.owner == user and who.standing and who.fights]
    return [who for who in own if state.phase == "running" and not state.turn_of(who)]


def _next_chance(session: Session, caller: Caller) -> str:
    """Say when the caller, whose press did nothing, can next act."""
    own = own_combatants(session.encounter, caller)
    if not own:
        return "To take part, use /join."
    if any(session.encounter.turn_of(who) for who in own):
        return "It is your turn: use the buttons on the newest message."
    if any(who.standing for who in own):
        return "I will ping you for your turn."
    if fallen := own_fallen(session.scene, caller):
        return f"{fallen[0].name} is down, but can make one effort a round. See /hand."
    return f"{own[0].name} {STATUS_PHRASES[own[0].status]}, and cannot act."


@component(ids.ChooseActor)
async def choose_actor(ctx: Context, pressed: ids.ChooseActor) -> None:
    await choose_card(ctx, ids.ChooseCard(pressed.encounter, pressed.choice, None, "", pressed.card))


@component(ids.ChooseCard)
async def choose_card(ctx: Context, pressed: ids.ChooseCard) -> None:
    """Open the chosen card's menu or form, or play it at once if it needs neither."""
    encounter, turn, spent, card = pressed.encounter, pressed.turn, pressed.spent, pressed.choice
    definition = (await ctx.session()).pack.playable.get(card)
    if card == ACT:
        await open_act_form(ctx, encounter, turn, spent)
    elif definition and not needs_menu(definition):
        await do(ctx, ids.Do(encounter, turn, spent, encode_play(card)))
    else:
        await open_menu(ctx, ids.OpenMenu(encounter, turn, spent, card, 0))


@component(ids.OpenMenu)
async def open_menu(ctx: Context, pressed: ids.OpenMenu) -> None:
    session, card = await ctx.session(), pressed.card
    who = chooser(session, ctx.caller, pressed)
    play = Play(actor=who.id, card=card)
    if pressed.turn >= 0:
        open_turn(session.scene, play)
    ctx.attempt = session, play
    await ctx.show(await workers.run_if_heavy(ctx.guild, turn_menu, session, who, ctx.caller, card, pressed.page))


@component(ids.Aim)
async def aim(ctx: Context, pressed: ids.Aim) -> None:
    """Strike, if an aim was chosen. If only a target was, offer the aims at them."""
    session = await ctx.session()
    who = chooser(session, ctx.caller, pressed)
    play = decode_play(pressed.choice, who, None, None)
    if play.aim:
        await _make(ctx, pressed, pressed.choice, confirmed=False)
        return
    ctx.attempt = session, play
    target = combatant_at(session, play.target or 0)
    await ctx.show(await workers.run_if_heavy(ctx.guild, aim_menu, session, who, ctx.caller, play.card, target))


@component(ids.Do)
async def do(ctx: Context, pressed: ids.Do) -> None:
    if not ctx.in_private_message and not ctx.preface:  # a button of the prompt, so perhaps the turn's first press
        await add_recap(ctx, pressed.encounter)
    await _make(ctx, pressed, pressed.choice or pressed.play, confirmed=False)


@component(ids.DoAnyway)
async def do_anyway(ctx: Context, pressed: ids.DoAnyway) -> None:
    await _make(ctx, pressed, pressed.play + pressed.choice, confirmed=True)


async def _make(ctx: Context, pressed: ids.InTurn, text: str, *, confirmed: bool) -> None:
    """Make an encoded play, or queue it if its turn is yet to come."""
    queued = pressed.turn < 0

    def build(session: Session) -> Play | SetOrders:
        who = chooser(session, ctx.caller, pressed)
        play = decode_play(text, who, pressed.turn, pressed.spent).model_copy(update={"say": ctx.words})
        if play.target is not None:
            combatant_at(session, play.target)
        if not confirmed:
            ask_if_harmful(session, play, queued=queued)
        return queuing(session, who, play) if queued else play

    # Only the answer to a press can edit its private message, so the result goes to the channel by the outbox.
    await ctx.submit(build, reply=after_queuing if queued else after_play if ctx.in_private_message else None)


@component(ids.Efforts)
async def open_efforts(ctx: Context, pressed: ids.Efforts) -> None:
    session = require_encounter(await ctx.session(), pressed.encounter)
    scene, named = session.scene, int(pressed.choice) if pressed.choice else pressed.who
    able = [who for who in scene.combatants if makes_efforts(who) and controls(scene.encounter, ctx.caller, who)]
    fallen = [who for who in able if who.id == named] or own_fallen(scene, ctx.caller) or able
    if not fallen:
        raise Refusal("not_now", f"Efforts are for a character who is down. {_next_chance(session, ctx.caller)}")
    if len(fallen) > 1:
        options = [Option(label=who.name, value=str(who.id)) for who in fallen]
        rows = layout.menus("Whose effort?", options, lambda start: id_of(ids.Efforts(session.id, None, start + 1)))
        await ctx.show(Post(content="Whose effort?", rows=[*rows]))
        return
    await add_recap(ctx, session.id, fallen[0])
    await ctx.show(await workers.run_if_heavy(ctx.guild, effort_menu, session, fallen[0]))


@component(ids.MakeEffort)
async def make_effort(ctx: Context, pressed: ids.MakeEffort) -> None:
    def build(session: Session) -> Play:
        who = combatant_at(require_encounter(session, pressed.encounter), pressed.who)
        require_control(session.encounter, ctx.caller, who)
        play = decode_play(pressed.choice or pressed.play, who, None, None)
        if play.target is not None:
            combatant_at(session, play.target)
        return play

    await ctx.submit(build, reply=after_play)


async def open_act_form(ctx: Context, encounter: int, turn: int, spent: int | None) -> None:
    session = await ctx.session()
    scene, who = session.scene, actor_of(session, ctx.caller, encounter, turn)
    play = Play(actor=who.id, card=ACT, turn=turn, spent=spent)
    ctx.attempt = session, play
    open_turn(scene, play)
    check_card(scene, who, ACT)  # before they have written anything
    others = [each for each in scene.combatants if each.present and each is not who]
    others.sort(key=lambda each: distance(each.at, who.at))
    options = [Option(label="Nobody", value=NOBODY), *(Option(label=each.name, value=str(each.id)) for each in others)]
    field = TextField(TEXT_FIELD, "What do you do?", "The GM rules on it before play goes on.")
    menu = TARGET_FIELD, "To whom", options[:MAX_OPTIONS]
    await ctx.ask(Form(id_of(ids.Attempted(encounter, turn, spent)), who.name, [field], menus=[menu]))


@component(ids.Attempted)
async def attempted(ctx: Context, pressed: ids.Attempted) -> None:
    encounter, turn, spent = pressed.encounter, pressed.turn, pressed.spent
    chosen = submitted_values(ctx.interaction.data).get(TARGET_FIELD, "")

    def build(session: Session) -> Play:
        who = actor_of(session, ctx.caller, encounter, turn)
        if not ctx.words:
            raise Refusal("invalid", "There are no words in that. Say what you do.")
        target = combatant_at(session, int(chosen)).id if chosen.isdigit() else None
        return Play(actor=who.id, card=ACT, target=target, say=ctx.words, turn=turn, spent=spent, asks=True)

    await ctx.submit(build, reply=lambda _: Post(content="The GM has been asked for a ruling."))


@component(ids.Resume)
async def resume(ctx: Context, pressed: ids.Resume) -> None:
    session = require_encounter(await ctx.session(), pressed.encounter)
    later = await ctx.bot.encounters.log(session.id, pressed.step + 1)
    if any(isinstance(event, Paused | Resumed) for logged in later for event in logged.entry.events):
        raise Refusal("stale", "That pause is over. Use the newest message, or /encounter resume.")
    if pressed.waves in ("never", "wait", "now"):
        await ctx.submit(lambda _: Resume.model_validate({"waves": pressed.waves}))
    else:
        await resume_or_ask(ctx)


@component(ids.CallDraw)
async def draw(ctx: Context, pressed: ids.CallDraw) -> None:
    def build(session: Session) -> End:
        require_encounter(session, pressed.encounter)
        return End(as_offered=True)

    await ctx.submit(build)

"""An Act from the menu, and the GM's panel for ruling on one."""

from dataclasses import replace

from bot.controls.stale import actor_of, combatant_at, same_encounter
from bot.controls.writing import modal_of
from bot.parsing.lookup import square_named
from bot.post import MAX_OPTIONS, Option, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.drafting import SAY_FIELD, TEXT_FIELD, Blank, Box
from bot.present.ruling import Panel
from bot.present.ruling_draft import RulingDraft
from bot.visit import Visit
from bot.visit.router import component
from bot.visit.words import given
from rules.basics.grid import distance
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_PROSE
from rules.model.commands import ACT, Adjudicate, Play
from rules.play.legality import check_card
from rules.resolver import open_turn
from rules.step.rulings import attempt_of
from rules.table.authority import require_gm
from rules.table.sitting import Sitting

TARGET_FIELD, NOBODY = "target", "nobody"
SQUARE_FIELD = "square"
HALF_PROSE = (MAX_PROSE - 1) // 2  # so that a refusal can hand both texts back


async def ask_what(visit: Visit, encounter: int, turn: int, spent: int | None) -> None:
    sitting = await visit.sitting()
    scene, who = sitting.scene, actor_of(sitting, visit.caller, encounter, turn)
    play = Play(actor=who.id, card=ACT, turn=turn, spent=spent)
    visit.attempt = sitting, play
    open_turn(scene, play)
    check_card(scene, who, ACT)  # before they have written anything
    others = sorted(
        (each for each in scene.combatants if each.present and each is not who),
        key=lambda each: distance(each.at, who.at),
    )
    options = [Option(label="Nobody", value=NOBODY), *(Option(label=each.name, value=str(each.id)) for each in others)]
    blank = Blank(TEXT_FIELD, "What do you do?", "The GM rules on it before play goes on.")
    box = Box(
        id_of(c.Attempted(encounter, turn, spent)),
        who.name,
        "",
        [(TARGET_FIELD, "To whom", options[:MAX_OPTIONS])],
        (blank,),
    )
    await visit.ask(modal_of(box))


@component(c.Attempted)
async def attempted(visit: Visit, pressed: c.Attempted) -> None:
    encounter, turn, spent = pressed.encounter, pressed.turn, pressed.spent
    chosen = given(visit.interaction.data).get(TARGET_FIELD, "")

    def build(sitting: Sitting) -> Play:
        who = actor_of(sitting, visit.caller, encounter, turn)
        if not visit.words:
            raise Refusal("invalid", "There are no words in that. Say what you do.")
        target = combatant_at(sitting, int(chosen)).id if chosen.isdigit() else None
        return Play(actor=who.id, card=ACT, target=target, say=visit.words, turn=turn, spent=spent, asks=True)

    await visit.submit(build, reply=lambda _: Post(content="The GM has been asked for a ruling."))


def _panel(visit: Visit, sitting: Sitting, pressed: c.OfRuling, draft: str = "") -> Panel:
    require_gm(same_encounter(sitting, pressed.encounter).encounter, visit.caller)
    attempt = attempt_of(sitting.scene, pressed.turn)
    return Panel(sitting, attempt, RulingDraft.read(draft or pressed.draft, attempt))


@component(c.Rule)
async def show_panel(visit: Visit, pressed: c.Rule) -> None:
    await visit.show(_panel(visit, await visit.sitting(), pressed, pressed.choice).post())


@component(c.NarrateRuling)
async def ask_for_words(visit: Visit, pressed: c.NarrateRuling) -> None:
    panel = _panel(visit, await visit.sitting(), pressed)
    words = Blank(TEXT_FIELD, "What happens", required=False, most=HALF_PROSE)
    blanks = (
        [replace(words, label="If it works"), replace(words, id=SAY_FIELD, label="If it fails")]
        if panel.ruling.stat
        else [words]
    )
    if panel.draft.needs_square(panel.attempt):
        blanks.insert(0, Blank(SQUARE_FIELD, "To which square", "Such as C4.", most=5))
    box = Box(
        id_of(c.RulingWritten(pressed.encounter, pressed.turn, pressed.draft)), "Your ruling", "", [], tuple(blanks)
    )
    await visit.ask(modal_of(box))


@component(c.Decide, c.RulingWritten)
async def decide(visit: Visit, pressed: c.OfRuling) -> None:
    fields = given(visit.interaction.data)

    def build(sitting: Sitting) -> Adjudicate:
        to = square_named(fields[SQUARE_FIELD]) if SQUARE_FIELD in fields else None
        written = {"to": to, "text": fields.get(TEXT_FIELD, ""), "otherwise": fields.get(SAY_FIELD, "")}
        return _panel(visit, sitting, pressed).ruling.model_copy(update=written)

    await visit.submit(build, reply=lambda _: Post(content="Ruled. `/encounter undo` takes it back."))

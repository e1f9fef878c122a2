"""A GM's edits in words."""

from typing import Literal, assert_never

from bot.basics.text import clip, plain
from bot.present.describe import condition_effects, counted, level_text, wound_text
from bot.present.settings import settings_line
from bot.present.wording import WORDING, line, spot
from rules.basics.grid import square_name
from rules.basics.terms import Severity, words
from rules.content.definitions import Improvised
from rules.model import commands
from rules.model.events import Edited, Undone
from rules.model.scene import Scene
from rules.play.turns import run_by_person

WOUND_KINDS: dict[str, tuple[Severity, Literal[0, 1, 2] | None]] = {
    "flesh wound": ("minor", None),
    "injury": ("inhibited", None),
    "injury, minor effect": ("inhibited", 0),
    "injury, moderate effect": ("inhibited", 1),
    "injury, severe effect": ("disabled", 2),
    "critical": ("broken", None),
    "severed": ("missing", None),
}
MOST_SQUARES = 80  # characters


def edit_text(scene: Scene, event: Edited, *, reveal: bool) -> str:
    edit = event.edit
    match edit:
        case commands.Narrate():
            return "\n".join(f"> {line}" for line in plain(edit.text).splitlines())
        case commands.Configure():
            return f"The GM sets the table's ways: {settings_line(edit.settings)}."
        case commands.Appoint():
            return f"<@{edit.user}> is {'now' if edit.gm else 'no longer'} a GM of this encounter."
        case commands.Reshape():
            return f"The GM redraws the map: {edit.width} by {edit.height}, with {counted(len(edit.walls), 'wall')}."
        case commands.Redraw():
            changes = redrawing_text(scene, edit)
            return line("ground_changes", changes=changes) if event.unbidden else f"The GM redraws the map: {changes}."
        case commands.Unveil():
            return "The encounter is open."
        case commands.GiveWound() if event.unbidden:
            who = scene.combatants[edit.who]
            return line("is_wounded", name=plain(who.name), spot=spot(scene, who, edit.location, edit.part))
        case _ if event.unbidden:
            return ""  # what it changes tells of it
        case commands.SetStatus():
            status = status_name(scene, edit.status)
            return f"The GM {_status_change(status, plain(edit.subject.name), edit.ticks, on=edit.on)}."
        case _:
            return f"The GM {_personal(scene, edit, event, reveal)}."


def redrawing_text(scene: Scene, edit: commands.Redraw) -> str:
    if edit.width and edit.height:
        size = [f"{edit.width} by {edit.height}"]
    else:
        size = [f"{count} {what}" for count, what in ((edit.width, "columns"), (edit.height, "rows")) if count]
    laid = {"bare ground": edit.clear} | {
        scene.pack.terrain[kind].name.lower(): at for kind, at in edit.terrain.items()
    }
    muster = [f"the party musters at {square_name(edit.muster)}"] if edit.muster else []
    return "; ".join(
        [*size, *(f"{plain(name)} at {clip(at, MOST_SQUARES)}" for name, at in laid.items() if at), *muster]
    )


def status_name(scene: Scene, status: str | Improvised) -> str:
    if isinstance(status, str):
        return plain(scene.pack.conditions[status].name)
    return f"{plain(status.name)} ({condition_effects(scene.pack, status.condition)})"


def _status_change(status: str, name: str, ticks: int | None, *, on: bool) -> str:
    length = f" for {counted(ticks, 'tick')}" if ticks else ""
    return f"puts {status} on {name}{length}" if on else f"takes {status} off {name}"


def undo_text(scene: Scene, event: Undone) -> str:
    def name(who: int | None) -> str:
        # A later undo may have taken back their adding.
        return plain(scene.combatants[who].name) if who is not None and who < len(scene.combatants) else "someone"

    what = "the last step**"
    if deed := event.deed:
        card = plain(scene.pack.playable[deed.card].name) if deed.card in scene.pack.playable else "action"
        what = WORDING.steps[deed.command].format(who=name(deed.who), card=card, added=plain(deed.added))
        what += f" on {name(deed.other)}" * (deed.other is not None) + "**" + f", by <@{deed.user}>" * bool(deed.user)
    after = "The encounter is private again, until `/encounter open`." * event.private_again
    kept = " The words are kept, under **Write**." * event.words_kept
    spared = f" {line('spared', names=', '.join(map(name, event.sparring)))}" * bool(event.sparring)
    return f"↩️ **The GM undoes {what}. {after or 'The dice from here on are fresh.'}{kept}{spared}"


def _personal(scene: Scene, edit: commands.Edit, event: Edited, reveal: bool) -> str:
    who = scene.combatants[edit.who]
    name, numbers = plain(who.name), reveal or not who.hidden
    match edit:
        case commands.GiveWound():
            part = None if edit.severity == "missing" else edit.part
            return f"wounds {name}'s {spot(scene, who, edit.location, part)}"
        case commands.ClearWound():
            if len(event.cleared) == 1:
                return f"clears a wound of {name}'s ({wound_text(scene, who, event.cleared[0])})"
            return f"clears {counted(len(event.cleared), 'wound')} on {name}"
        case commands.SetCondition():
            made_up = scene.encounter.improvised.get(edit.condition) if numbers and edit.on else None
            status = status_name(scene, made_up or edit.condition)
            return _status_change(status, name, edit.ticks if numbers else None, on=edit.on)
        case commands.SetResource():
            table = scene.pack.resources[edit.resource]
            return f"sets {name}'s {plain(table.name.lower())}" + f" to {level_text(table, edit.value)}" * numbers
        case commands.SetState():
            return f"rules that {name} {'has' if edit.state in ('fled', 'surrendered') else 'is'} {words(edit.state)}"
        case commands.Place():
            where = [f"on {square_name(edit.at)}" if edit.at else "", f"with {plain(edit.side)}" if edit.side else ""]
            return f"puts {name} {', '.join(filter(None, where))}"
        case commands.HandOver():
            if edit.owner:
                return f"hands {name} to <@{edit.owner}>, who is called to their turns"
            return f"takes charge of {name}" if run_by_person(scene, who) else f"leaves {name} to their tactics"
        case commands.GiveItem():
            items = plain(scene.pack.items[edit.item].name) + f" ×{abs(edit.count)}" * (abs(edit.count) > 1)
            return f"gives {items} to {name}" if edit.count > 0 else f"takes {items} from {name}"
        case commands.Hide():
            return f"{'hides' if edit.hidden else 'reveals'} {name}'s numbers"
        case _:
            assert_never(edit)

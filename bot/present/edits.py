"""A GM's edits in words."""

from typing import assert_never

from bot.basics.text import plain
from bot.present.describe import amount_text, counted, wound_text
from bot.present.settings import settings_line
from rules.basics.grid import square_name
from rules.basics.terms import words
from rules.model import commands
from rules.model.events import Edited
from rules.model.scene import Scene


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
        case commands.Unveil():
            return "The encounter is open."
        case _:
            return f"The GM {_personal(scene, edit, event, reveal)}."


def _personal(scene: Scene, edit: commands.Edit, event: Edited, reveal: bool) -> str:
    who = scene.combatants[edit.who]
    name, numbers = plain(who.name), reveal or not who.hidden
    match edit:
        case commands.GiveWound():
            return f"wounds {name}"
        case commands.ClearWound():
            if len(event.cleared) == 1:
                return f"heals {name} ({wound_text(scene, who, event.cleared[0])})"
            return f"heals {counted(len(event.cleared), 'wound')} on {name}"
        case commands.SetCondition():
            status = plain(scene.pack.conditions[edit.condition].name)
            length = f" for {counted(edit.ticks, 'tick')}" if edit.ticks and numbers else ""
            return f"puts {status} on {name}{length}" if edit.on else f"takes {status} off {name}"
        case commands.SetResource():
            table = scene.pack.resources[edit.resource]
            return f"sets {name}'s {plain(table.name.lower())}" + f" to {amount_text(table, edit.value)}" * numbers
        case commands.SetState():
            return f"rules that {name} {'has' if edit.state in ('fled', 'surrendered') else 'is'} {words(edit.state)}"
        case commands.Place():
            where = [f"on {square_name(edit.at)}" if edit.at else "", f"with {plain(edit.side)}" if edit.side else ""]
            return f"puts {name} {', '.join(filter(None, where))}"
        case commands.HandOver():
            return f"hands {name} to <@{edit.owner}>" if edit.owner else f"takes charge of {name}"
        case commands.Hide():
            return f"{'hides' if edit.hidden else 'reveals'} {name}'s numbers"
        case _:
            assert_never(edit)

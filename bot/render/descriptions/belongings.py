"""Text for a character's belongings: spare weapons, items and keepsakes."""

from collections.abc import Callable

from bot.framework.messages.post import Option
from bot.framework.messages.text import plain
from bot.render.wording import definite
from rules.combat.equipment.belongings import name_of
from rules.content.belongings import Things
from rules.content.pack import Pack
from rules.model.commands import Transfer
from rules.model.scene import Scene


def thing_text(pack: Pack, thing: str, count: int) -> str:
    """Name a thing with its count. The text is not escaped."""
    return name_of(pack, thing) + (f" ×{count:,}" if count > 1 else "")


def thing_phrase(pack: Pack, thing: str, count: int) -> str:
    """Name a thing as a sentence would: "the Club", or "30 crowns". The text is not escaped."""
    name = name_of(pack, thing)
    if count == 1:
        return definite(name)
    return f"{count:,} {name}" if name.endswith("s") and not name.endswith("ss") else thing_text(pack, thing, count)


def things_text(pack: Pack, things: Things) -> str:
    return ", ".join(thing_text(pack, thing, count) for thing, count in things.items())


def held_lines(pack: Pack, kept: Things, borrowed: Things) -> list[str]:
    groups = ("Belongings", kept), ("For this fight only", borrowed)
    return [f"{title}: {plain(things_text(pack, things))}" for title, things in groups if things]


def transfer_options(
    scene: Scene, transfers: list[Transfer], value_of: Callable[[Transfer], str], *, taken: bool
) -> list[Option]:
    """List transfers for a menu. A heap that is handed over can also go by ones, tens, hundreds and so on."""
    options = []
    for whole in transfers:
        parts = [] if taken else [10**power for power in range(len(str(whole.count))) if 10**power < whole.count]
        for count in (*parts, whole.count):
            label = f"{thing_text(scene.pack, whole.thing, count)} {'from' if taken else 'to'} "
            value = value_of(whole.model_copy(update={"count": count}))
            options.append(Option(label=label + scene.combatants[whole.other].name, value=value))
    return options

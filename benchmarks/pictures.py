"""The CPU time that each kind of picture takes to draw. Exits 1 if one is slow. Saves them in a folder, if given."""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.trials import PARTY
from bot.features.simulation.views import findings, findings_post
from bot.framework.messages.pictures import Picture
from bot.render.body import body_picture
from bot.render.images.draw import draw
from bot.render.map import map_picture, reach_of
from rules.content.core import core_pack
from rules.content.moments import IsDown, Reaches, Subject
from rules.model.commands import FOES, PLAYERS, Add, Begin, Command, Redraw, SetCue, Start, Win
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.resolver import resolve, start
from rules.tools.simulation import simulate
from rules.util.grid import square_name
from rules.util.terms import SEVERITIES

MOST_MS = 80  # twice the slowest median, since a machine's speed varies
REPEATS = 15


def _scene(width: int, height: int, party: int, foes: int) -> Scene:
    """Two lines that have met, with every third combatant hurt and a few fallen."""
    pack = core_pack()
    encounter, _ = start(Start(title="The mill", gm=1, seed=1))
    walls = (*((2, y) for y in range(1, height // 2)), *((x, height - 2) for x in range(width // 2, width - 1)))
    encounter = replace(encounter, width=width, height=height, walls=walls)
    for n in range(party):
        sheet, at = pack.characters[PARTY[n % len(PARTY)]], (width // 2 - 1 - n // 4 * 2, 2 + n % 4)
        encounter, _ = resolve(pack, encounter, Add(sheet=sheet, side=PLAYERS, npc=False, owner=n + 2, at=at))
    for n in range(foes):
        sheet, at = pack.creatures["bandit" if n % 4 else "wolf"], (width // 2 + n // 6, 1 + n % 6)
        encounter, _ = resolve(pack, encounter, Add(sheet=sheet, side=FOES, npc=True, at=at))
    encounter, _ = resolve(pack, encounter, Begin(ambush=PLAYERS))
    for n, who in enumerate(encounter.combatants[1::3]):
        _wound(Scene(pack, encounter), who.id, n % 4 + 1)
    for n, who in enumerate(encounter.combatants[party + 5 :: 7]):
        who.status = "dead" if n % 2 else "down"
    return Scene(pack, encounter)


def _with_terrain(scene: Scene, *, chequered: bool = False) -> Scene:
    """Every kind of terrain, a hostage, a cart, and goals for both sides."""
    pack, encounter = scene.pack, scene.encounter
    width, height = encounter.width, encounter.height
    taken = {who.at for who in encounter.roster} | {(0, 0), (1, height - 1)}
    laid: dict[str, list[str]] = {kind: [] for kind in pack.terrain}
    for x, y in product(range(width), range(height)):
        turn = (x + 3 * y) % len(laid) if chequered else (x // 2 + 5 * (y // 3)) % (2 * len(laid))
        for kind in list(laid)[turn : turn + 1]:
            if (x, y) not in taken or not pack.terrain[kind].is_closed:
                laid[kind].append(square_name((x, y)))
    hostage, cart = Subject(name="Villager"), Subject(name="Cart")
    commands: list[Command] = [
        Redraw(terrain={kind: " ".join(squares) for kind, squares in laid.items()}),
        Add(sheet=pack.creatures["villager"], side=FOES, npc=True, role="bystander", at=(0, 0)),
        Add(sheet=pack.creatures["cart"], side=FOES, npc=True, at=(1, height - 1)),
        SetCue(when=Reaches(subject=cart, squares="K1:N2"), command=Win(side=PLAYERS)),
        SetCue(when=Reaches(subject=Subject(name=FOES, is_side=True), squares="A4:A7"), command=Win(side=FOES)),
        SetCue(when=IsDown(subject=hostage), command=Win(side=FOES)),
    ]
    for command in commands:
        encounter, _ = resolve(pack, encounter, command)
    return Scene(pack, encounter)


def _wound(scene: Scene, who: int, count: int) -> None:
    combatant = scene.combatants[who]
    places = reversed(scene.plan(combatant).locations.items())
    combatant.wounds = tuple(
        Wound(name, next(iter(scene.pack.parts[row.parts or row.kind])), severity, artery=count % 2)
        for (name, row), severity in zip(places, SEVERITIES[:count], strict=False)
    )
    scene.forget(combatant, body=True)


def pictures() -> dict[str, Picture]:
    scenes = {"2": _scene(14, 10, 1, 1), "30": _scene(14, 10, 6, 24), "60-26x26": _scene(26, 26, 8, 52)}
    scenes["terrain"] = _with_terrain(_scene(14, 10, 3, 4))
    scenes["terrain-26x26"] = _with_terrain(_scene(26, 26, 8, 50), chequered=True)
    found: dict[str, Picture] = {
        f"map-{name}": map_picture(scene, reach_of(scene, scene.combatants[0])) for name, scene in scenes.items()
    }
    for name, scene, fights in (("8", _scene(14, 10, 4, 4), 100), ("30", scenes["30"], 10)):
        tally = simulate(scene.pack, scene.encounter, fights, seed=1)
        chart = findings_post(findings(scene.encounter, tally), rounds=tally.rounds).embeds[-1].image
        assert chart
        found[f"chart-{name}"] = chart
    duel = scenes["2"]
    fighter, wolf = duel.combatants
    found["body-fresh"] = body_picture(duel, fighter, reveal=True)
    _wound(duel, fighter.id, len(SEVERITIES))
    found["body-ruined"] = body_picture(duel, fighter, reveal=True)
    found["body-small"] = body_picture(duel, fighter, reveal=True, small=True)
    found["body-wolf"] = body_picture(duel, wolf, reveal=True)
    return found


def main(folder: str | None = None) -> int:
    slowest = 0.0
    for name, picture in pictures().items():
        times = []
        for _ in range(REPEATS):
            began = process_time()
            png = draw(picture)
            times.append(1000 * (process_time() - began))
        slowest = max(slowest, median(times))
        print(f"{name}: median {median(times):.0f} ms of CPU, first {times[0]:.0f} ms, {len(png) // 1024} KiB")
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, f"{name}.png").write_bytes(png)
    return int(slowest > MOST_MS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))

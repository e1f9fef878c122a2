"""Holds the ready-made encounters to their targets. Exits 1 if one is missed. See docs/balance.md."""

import argparse
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.model.commands import PLAYERS
from rules.tools.simulation import Tally, ready_made, simulate

PARTY = ("ada", "bram", "cato", "dara")
OTHER_PARTIES = (("edda", "falk", "gwen", "hale"), ("ada", "dara", "edda", "hale"), ("bram", "cato", "falk", "gwen"))
HEADHUNTER = "headhunter"


def play(preset: str, party: tuple[str, ...], fights: int, seed: int, headhunter: str | None = None) -> Tally:
    """The headhunter keeps their own tactics, but for aiming at the head whenever they may."""
    pack = core_pack()
    sheets = {name: pack.characters[name] for name in party}
    if headhunter:
        habit = pack.tactics_of(sheets[headhunter]).model_copy(update={"always_aims_at": "head"})
        pack = Pack(
            **{name: getattr(pack, name) for name in Pack.model_fields}
            | {"tactics": pack.tactics | {HEADHUNTER: habit}}
        )
        sheets[headhunter] = sheets[headhunter].model_copy(update={"tactics": HEADHUNTER})
    return simulate(pack, ready_made(pack, preset, list(sheets.values())), fights, seed)


def win_rate(tally: Tally) -> float:
    return tally.wins[PLAYERS] / tally.fights


def figures(preset: str, tally: Tally) -> dict[str, tuple[str, bool]]:
    """Each figure as it is shown, and whether it meets its target."""
    foes = sum(group.count for group in core_pack().encounters[preset].groups)
    early = max(tally.down_before_turn[foes + place] for place in range(len(PARTY))) / tally.fights
    median, long = tally.rounds_at(0.5), tally.rounds_at(0.95)
    hits, wins, duds = tally.hits / tally.attacks, win_rate(tally), tally.with_dud / tally.fights
    return {
        "Median rounds": (str(median), median <= 6),
        "95th percentile": (str(long), long <= 12),
        "Hits": (f"{hits:.0%}", 0.55 <= hits <= 0.75),
        "Party wins": (f"{wins:.0%}", 0.75 <= wins <= 0.95),
        "With a dud": (f"{duds:.0%}", duds >= 0.6),
        "Down before first turn": (f"{early:.1%}", early < 0.03),
    }


def print_table(rows: dict[str, dict[str, tuple[str, bool]]], corner: str) -> None:
    columns = list(next(iter(rows.values())))
    print(f"| {corner} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(shown if met else f'{shown} (missed)' for shown, met in row.values())} |")
    print(flush=True)


def lead_over(ours: Tally, theirs: Tally) -> tuple[float, float]:
    """The difference in win rate, and the half-width of its 95% interval."""
    variance = sum(win_rate(each) * (1 - win_rate(each)) / each.fights for each in (ours, theirs))
    return win_rate(ours) - win_rate(theirs), 1.96 * math.sqrt(variance)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=600, help="for each encounter; the comparisons take a part")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.fights < 10:
        parser.error("--fights must be 10 or more")
    pack = core_pack()
    titles = {preset: pack.encounters[preset].name for preset in pack.encounters}

    with ProcessPoolExecutor() as pool:

        def tour(party: tuple[str, ...], fights: int, headhunter: str | None = None) -> dict[str, Tally]:
            each = partial(play, party=party, fights=fights, seed=options.seed, headhunter=headhunter)
            return dict(zip(titles, pool.map(each, titles), strict=True))

        standard = tour(PARTY, options.fights)
        rows = {titles[preset]: figures(preset, tally) for preset, tally in standard.items()}
        print_table(rows, "Encounter")

        judging, aiming, beaten = sum(standard.values(), Tally()), {}, False
        for name in PARTY:
            hunting = sum(tour(PARTY, options.fights // 3, name).values(), Tally())
            lead, error = lead_over(judging, hunting)
            beaten = beaten or lead > error
            aiming[pack.characters[name].name] = {
                "Party wins": (f"{win_rate(hunting):.1%}", True),
                "Points lost by it": (f"{100 * lead:.1f} ± {100 * error:.1f}", True),
            }
        print_table(aiming, "Always aims at the head")
        if not beaten:
            print("Missed: nobody is shown to do better than by always aiming at the head.\n")

        others = {
            ", ".join(pack.characters[name].name for name in party): {
                titles[preset]: (f"{win_rate(tally):.0%}", True)
                for preset, tally in tour(party, options.fights // 6).items()
            }
            for party in OTHER_PARTIES
        }
        print_table(others, "Wins of other parties")
    return int(not (beaten and all(met for row in rows.values() for _, met in row.values())))


if __name__ == "__main__":
    sys.exit(main())

"""Measures the ready-made content. Exits 1 if a figure is out of bounds. See docs/balance.md."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from benchmarks import wounds
from benchmarks.shares import Row, Share, all_within, print_table, share, shown
from benchmarks.trials import BATTLES, PARTY, Trial, play, read_options
from rules.content.core import core_pack
from rules.model.commands import DEFEND_ALLY, PLAYERS
from rules.tools.simulation import Tally

OTHER_PARTIES = (
    ("edda", "falk", "gwen", "hale"),
    ("ada", "dara", "edda", "hale"),
    ("bram", "cato", "falk", "gwen"),
    ("ada", "cato", "isolde", "jory"),
)
WARD = "dara"
HUNTED = Trial(tactics=(("ada", "bodyguard"),), foes_tactics="assassin", unarmoured=WARD)
BLOODLESS_FIGHTS = 1000
Table = tuple[str, dict[str, Row]]


@dataclass
class Runs:
    pool: Executor
    fights: int
    seed: int

    def tour(self, trial: Trial, fights: int) -> dict[str, Tally]:
        """So many fights of each ready-made encounter that has no goals."""
        trials = [replace(trial, preset=preset) for preset in BATTLES]
        return dict(zip(BATTLES, self.pool.map(partial(play, fights=fights, seed=self.seed), trials), strict=True))

    def watch(self, trial: Trial) -> dict[str, wounds.Wounds]:
        """A tour that also counts the party's wounds."""
        trials = [replace(trial, preset=preset) for preset in BATTLES]
        watched = self.pool.map(partial(wounds.watch, fights=self.fights, seed=self.seed), trials)
        return dict(zip(BATTLES, watched, strict=True))

    def total(self, trial: Trial, fights: int) -> Tally:
        return sum(self.tour(trial, fights).values(), Tally())


def won(tally: Tally) -> Share:
    return share(tally.wins[PLAYERS], tally.fights)


def bereaved(tally: Tally) -> Share:
    return share(tally.with_death[PLAYERS], tally.fights)


def figures(preset: str, tally: Tally) -> Row:
    """Each figure as it is shown, and whether it is within its bounds."""
    foes = sum(group.count for group in core_pack().encounters[preset].groups)
    early = share(max(tally.down_before_turn[foes + place] for place in range(len(PARTY))), tally.fights)
    median, long = tally.rounds_at(0.5), tally.rounds_at(0.95)
    hits, wins, duds = share(tally.hits, tally.attacks), won(tally), share(tally.with_dud, tally.fights)
    return {
        "Median rounds": (str(median), median <= 6),
        "95th percentile": (str(long), long <= 12),
        "Hits": (f"{hits.value:.0%}", hits.could_be(0.62, 0.78)),
        "Party wins": (shown(wins), wins.could_be(0.75, 0.95)),
        "With a dud": (f"{duds.value:.0%}", duds.could_be(0.73)),
        "Down before first turn": (f"{early.value:.1%}", early.could_be(0, 0.02)),
    }


def wounds_in_play(seen: wounds.Wounds) -> Table:
    """Wounds must keep coming up, and no one aim or card may crowd out the rest."""
    name, plays = seen.most_played(core_pack())
    rows = {
        "A character bleeds": (share(seen.marks[wounds.BLEEDS], seen.characters), 0.25, 1),
        "has a pain condition": (share(seen.marks[wounds.IN_PAIN], seen.characters), 0.3, 1),
        "is dealt a dud": (share(seen.marks[wounds.DUD], seen.characters), 0.33, 1),
        "is dead, or has a limb or part severed": (share(seen.marks[wounds.LOST], seen.characters), 0, 0.07),
        "is dead, or has any critical injury": (share(seen.marks[wounds.RUINED], seen.characters), 0, 0.16),
        f"Plays that are the commonest item or technique ({name})": (share(plays, seen.plays.total()), 0, 0.06),
    } | {
        f"Aimed blows at: {place}": (share(seen.aims[place], seen.aims.total()), 0.01, 0.6)
        for place in (wounds.HEAD, wounds.JOINTS, wounds.LEGS, wounds.TORSO)
    }
    return "The party's wounds and plays", {
        label: {"Per cent": (shown(figure), figure.could_be(least, most))}
        for label, (figure, least, most) in rows.items()
    }


def ways_to_play(runs: Runs, usual: Tally) -> Table:
    rows: dict[str, Row] = {}
    for name, tally, least_cost in (
        ("By tactics", usual, 0),
        ("By habit", runs.total(Trial().by_habit(), runs.fights // 3), 0.18),
        ("Never tending a wound", runs.total(Trial().unaided(), runs.fights), 0.08),
    ):
        losses, deaths = won(usual).less(won(tally)), bereaved(tally).less(bereaved(usual))
        rows[name] = {
            "Party wins": (shown(won(tally)), True),
            "Someone dies": (shown(bereaved(tally)), True),
            "More losses": ("", True) if tally is usual else (shown(losses), losses.could_be(least_cost)),
            "More deaths": ("", True) if tally is usual else (shown(deaths), True),
        }
    return "The party plays", rows


def defending(runs: Runs) -> Table:
    rows: dict[str, Row] = {}
    shares = []
    for name, trial in {"Never defends": replace(HUNTED, without=(DEFEND_ALLY,)), "May defend": HUNTED}.items():
        tour = runs.tour(trial, runs.fights // 3)
        safe = sum(tally.won_standing[replace(trial, preset=each).place_of(WARD)] for each, tally in tour.items())
        total = sum(tour.values(), Tally())
        shares.append(share(safe, total.wins[PLAYERS]))
        gain = shares[-1].less(shares[0])
        rows[name] = {
            "Party wins": (shown(won(total)), True),
            "Won with her standing, of all fights": (shown(share(safe, total.fights)), True),
            "Of the wins": (shown(shares[-1]), True),
            "Gain": (shown(gain), gain.could_be(0.15)) if trial is HUNTED else ("", True),
        }
    return "The party", rows


def lone_knight(runs: Runs) -> Table:
    halves = runs.pool.map(partial(play, Trial(), runs.fights // 2), (runs.seed, runs.seed + 1))
    tally = sum(halves, Tally())
    median = tally.rounds_at(0.5)
    row = {
        "Median rounds": (str(median), 4 <= median <= 7),
        "Middle half": (f"{tally.rounds_at(0.25)} to {tally.rounds_at(0.75)}", True),
        "Loses": (shown(won(tally)), won(tally).could_be(0.68, 0.8)),
    }
    return "Elite", {"Knight of rank 4": row}


def bloodless(runs: Runs) -> Table:
    tally = runs.total(Trial(lethal=False), BLOODLESS_FIGHTS // len(BATTLES))
    dead, maimed = tally.dead.total(), tally.maimed.total()
    row = {"Dead": (str(dead), not dead), "Maimed": (str(maimed), not maimed), "Party wins": (shown(won(tally)), True)}
    return "Not lethal", {f"{tally.fights} fights": row}


def other_parties(runs: Runs) -> Table:
    pack = core_pack()
    return "Wins of other parties", {
        ", ".join(pack.characters[name].name for name in party): {
            pack.encounters[preset].name: (shown(won(tally)), won(tally).could_be(0.5))
            for preset, tally in runs.tour(Trial(party=party), runs.fights // 6).items()
        }
        for party in OTHER_PARTIES
    }


def aiming(runs: Runs, usual: Tally) -> Table:
    """Always aiming at the head must not become the best way to play."""
    wins = {name: won(runs.total(Trial(headhunter=name), runs.fights // 3)) for name in PARTY}
    return "Always aims at the head", {
        core_pack().characters[name].name: {
            "Party wins": (shown(each), True),
            "Points lost by it": (shown(won(usual).less(each)), won(usual).less(each).could_be(-0.02)),
        }
        for name, each in wins.items()
    }


def tables(runs: Runs) -> Iterator[Table]:
    watched = runs.watch(Trial())
    standard = {preset: each.tally for preset, each in watched.items()}
    usual = sum(standard.values(), Tally())
    yield "Encounter", {core_pack().encounters[each].name: figures(each, tally) for each, tally in standard.items()}
    yield wounds_in_play(sum(watched.values(), wounds.Wounds()))
    yield defending(runs)
    yield lone_knight(runs)
    yield ways_to_play(runs, usual)
    yield other_parties(runs)
    yield bloodless(runs)
    yield aiming(runs, usual)


def main() -> int:
    options = read_options(__doc__, fights=300, fights_help="for each encounter; the comparisons take a part", seed=1)
    failed = False
    with ProcessPoolExecutor(options.workers) as pool:
        for corner, rows in tables(Runs(pool, options.fights, options.seed)):
            print_table(rows, corner)
            failed |= not all_within(rows)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Fights to simulate: who meets whom, and under what change to the rules."""

import argparse
from dataclasses import dataclass, replace

from rules.content.core import core_pack
from rules.content.definitions import Card
from rules.content.pack import Pack
from rules.content.preset import Group, Preset
from rules.model.commands import DEFEND, FIRST_AID
from rules.model.state import Encounter
from rules.tools.simulation import Tally, ready_made, simulate

PARTY = ("ada", "bram", "cato", "dara")
# The ready-made encounters that are fought to the last, and those that have goals.
BATTLES = tuple(name for name, preset in core_pack().encounters.items() if not preset.goals)
SET_PIECES = tuple(name for name in core_pack().encounters if name not in BATTLES)
LONE_KNIGHT = "lone_knight"
KNIGHT = Preset(name="Lone Knight", groups=[Group(creature="knight", elite=4, at="L5")])
WITHHELD = "withheld"


@dataclass(frozen=True)
class Trial:
    preset: str = LONE_KNIGHT
    party: tuple[str, ...] = PARTY
    tactics: tuple[tuple[str, str], ...] = ()  # characters, each with tactics other than their own
    foes_tactics: str | None = None
    headhunter: str | None = None  # keeps their own tactics, but for aiming at the head whenever they may
    without: tuple[str, ...] = ()  # innate cards that the party never plays
    remedies: bool = True  # in the party's kit
    unarmoured: str | None = None  # and so the one whom assassins go for
    lethal: bool = True  # unless the encounter itself says otherwise

    def unaided(self) -> "Trial":
        """The party never tends a wound. It keeps the items that it throws at foes."""
        return replace(self, without=(FIRST_AID, DEFEND), remedies=False)

    def by_habit(self) -> "Trial":
        return replace(self, tactics=tuple((name, "habit") for name in self.party))

    def place_of(self, character: str) -> int:
        """Their id as a combatant: the foes join first."""
        return sum(group.count for group in self.pack().encounters[self.preset].groups) + self.party.index(character)

    def encounter(self, pack: Pack) -> Encounter:
        encounter = ready_made(pack, self.preset, [pack.characters[name] for name in self.party])
        encounter.settings = encounter.settings.model_copy(update={"lethal": self.lethal and encounter.settings.lethal})
        return encounter

    def pack(self) -> Pack:
        core = core_pack()
        characters, creatures, tactics = dict(core.characters), dict(core.creatures), dict(core.tactics)
        for name in self.party:
            sheet = characters[name]
            chosen = dict(self.tactics).get(name)
            changes = {"shuns": [WITHHELD]} | ({"always_aims_at": "head"} if name == self.headhunter else {})
            tactics[name] = (core.tactics[chosen] if chosen else core.tactics_of(sheet)).model_copy(update=changes)
            kit = [item for item in sheet.kit if self.remedies or core.items[item].target == "enemy"]
            characters[name] = sheet.model_copy(update={"tactics": name, "kit": kit})
        if self.unarmoured:
            characters[self.unarmoured] = characters[self.unarmoured].model_copy(update={"armour": None})
        if self.foes_tactics:
            for name, sheet in creatures.items():
                creatures[name] = sheet.model_copy(update={"tactics": self.foes_tactics})
        withheld = {name: _tagged(core.cards[name], WITHHELD) for name in self.without}
        return Pack(
            **{name: getattr(core, name) for name in Pack.model_fields}
            | {
                "characters": characters,
                "creatures": creatures,
                "tactics": tactics,
                "cards": core.cards | withheld,
                "encounters": core.encounters | {LONE_KNIGHT: KNIGHT},
            }
        )


def _tagged(card: Card, tag: str) -> Card:
    return card.model_copy(update={"tags": [*card.tags, tag]})


def play(trial: Trial, fights: int, seed: int) -> Tally:
    pack = trial.pack()
    return simulate(pack, trial.encounter(pack), fights, seed)


def read_options(description: str | None, *, fights: int, fights_help: str, seed: int) -> argparse.Namespace:
    """The command line of a benchmark that plays trials, with these defaults."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--fights", type=int, default=fights, help=fights_help)
    parser.add_argument("--seed", type=int, default=seed)
    parser.add_argument("--workers", type=int, help="processes to use; one for each core by default")
    options = parser.parse_args()
    if options.fights < 10:
        parser.error("--fights must be 10 or more")
    if options.workers is not None and options.workers < 1:
        parser.error("--workers must be 1 or more")
    return options

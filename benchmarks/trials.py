"""Fights to simulate: who meets whom, and under what change to the rules."""

from dataclasses import dataclass, replace

from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.preset import Group, Preset
from rules.model.commands import FIRST_AID
from rules.tools.simulation import Tally, ready_made, simulate

PARTY = ("ada", "bram", "cato", "dara")
LONE_KNIGHT = "lone_knight"
KNIGHT = Preset(name="Lone Knight", groups=[Group(creature="knight", elite=4, at="L5")])
HEADHUNTER = "headhunter"


@dataclass(frozen=True)
class Trial:
    preset: str = LONE_KNIGHT
    party: tuple[str, ...] = PARTY
    tactics: tuple[tuple[str, str], ...] = ()  # characters, each with tactics other than their own
    foes_tactics: str | None = None
    headhunter: str | None = None  # keeps their own tactics, but for aiming at the head whenever they may
    without: tuple[str, ...] = ()  # innate cards, for both sides
    kit: bool = True  # the party's
    lethal: bool = True

    def unaided(self) -> "Trial":
        return replace(self, without=(FIRST_AID,), kit=False)

    def place_of(self, character: str) -> int:
        """Their id as a combatant: the foes join first."""
        return sum(group.count for group in self.pack().encounters[self.preset].groups) + self.party.index(character)

    def pack(self) -> Pack:
        core = core_pack()
        characters, creatures, tactics = dict(core.characters), core.creatures, dict(core.tactics)
        habits = dict(self.tactics)
        if self.headhunter:
            own = core.tactics_of(characters[self.headhunter])
            tactics[HEADHUNTER] = own.model_copy(update={"always_aims_at": "head"})
            habits[self.headhunter] = HEADHUNTER
        for name, sheet in characters.items():
            changes = {"tactics": habits.get(name, sheet.tactics), "kit": sheet.kit if self.kit else []}
            characters[name] = sheet.model_copy(update=changes)
        if self.foes_tactics:
            creatures = {
                name: each.model_copy(update={"tactics": self.foes_tactics}) for name, each in creatures.items()
            }
        return Pack(
            **{name: getattr(core, name) for name in Pack.model_fields}
            | {
                "characters": characters,
                "creatures": creatures,
                "tactics": tactics,
                "cards": {name: card for name, card in core.cards.items() if name not in self.without},
                "encounters": core.encounters | {LONE_KNIGHT: KNIGHT},
            }
        )


def play(trial: Trial, fights: int, seed: int) -> Tally:
    pack = trial.pack()
    encounter = ready_made(pack, trial.preset, [pack.characters[name] for name in trial.party])
    encounter.settings = encounter.settings.model_copy(update={"lethal": trial.lethal})
    return simulate(pack, encounter, fights, seed)

"""A ruling as far as the GM has chosen it. It travels in the ids of the panel, so nothing is kept in memory."""

from dataclasses import astuple, dataclass
from typing import cast, get_args

from bot.present.events.edits import WOUND_KINDS
from rules.basics.refusal import Refusal
from rules.basics.terms import Stat
from rules.model.commands import Adjudicate, Play, Upshot
from rules.model.scene import Scene
from rules.step.rulings import OVER, usual_check

WAIVED, TO_A_SQUARE = "none", "to"
UPSHOTS: dict[str, Upshot] = {upshot[0]: upshot for upshot in get_args(Upshot)}
WOUNDS = {f"{severity}{'' if grade is None else grade}": name for name, (severity, grade) in WOUND_KINDS.items()}


@dataclass(frozen=True)
class RulingDraft:
    who: int
    difficulty: int
    check: str = ""  # WAIVED, "cha" or "cha-mnd"; until one is chosen, the usual for the upshot
    upshot_key: str = "n"
    detail: str = ""  # a status's id, a key of WOUNDS, or for a move its squares or TO_A_SQUARE
    turns: int = 2  # that a status lasts; 0 is until it is removed

    def __str__(self) -> str:
        return ".".join(map(str, astuple(self)))

    @staticmethod
    def read(text: str, attempt: Play) -> "RulingDraft":
        """No text is the first draft."""
        if not text:
            return RulingDraft(attempt.actor if attempt.target is None else attempt.target, attempt.difficulty)
        who, difficulty, check, upshot, detail, turns = text.split(".")
        return RulingDraft(int(who), int(difficulty), check, upshot, detail, int(turns))

    @property
    def upshot(self) -> Upshot:
        return UPSHOTS[self.upshot_key]

    def needs_square(self, attempt: Play) -> bool:
        return self.upshot == "moved" and (self.detail == TO_A_SQUARE or self.who == attempt.actor)

    def ruling(self, scene: Scene, attempt: Play) -> Adjudicate:
        if self.who >= len(scene.combatants):
            raise Refusal("stale", OVER)
        stat, against = usual_check(attempt, scene.combatants[self.who], self.upshot)
        if self.check:
            own, _, theirs = self.check.partition("-")
            stat = None if own == WAIVED else cast(Stat, own)
            against = cast(Stat, theirs) if theirs and self.who != attempt.actor else None
        severity, grade = WOUND_KINDS[WOUNDS.get(self.detail, "injury")]
        return Adjudicate(
            turn=attempt.turn or 0,
            who=self.who,
            stat=stat,
            against=against,
            difficulty=self.difficulty if stat else 0,
            upshot=self.upshot,
            squares=int(self.detail) if self.detail.isdigit() else 1,
            severity=severity,
            grade=grade,
            status=self.detail or None if self.upshot == "status" else None,
            ticks=self.turns * scene.numbers.ticks_per_turn or None,
        )

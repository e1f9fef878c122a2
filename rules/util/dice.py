"""Dice streams. A stream is rebuilt from the seed saved with the encounter, so no step uses global state."""

import random
from collections import deque
from collections.abc import Iterable

SEED_RANGE = 2**53


class Dice:
    """Uses only `Random.random`, the one method whose sequence Python keeps the same across versions."""

    def __init__(self, seed: int) -> None:
        self._fraction = random.Random(seed).random

    def roll(self, sides: int) -> int:
        return int(self._fraction() * sides) + 1

    def d100(self) -> int:
        return int(self._fraction() * 100) + 1

    def shuffled(self, cards: list[str]) -> list[str]:
        return sorted(cards, key=lambda _: self._fraction())

    def next_seed(self) -> int:
        return int(self._fraction() * SEED_RANGE)


class OutOfDice(Exception):
    """A scripted step needed more d100s than it was given."""


class ScriptedDice(Dice):
    """Gives the listed d100s in order. Shuffles and initiative still come from the seed."""

    def __init__(self, seed: int, rolls: Iterable[int]) -> None:
        super().__init__(seed)
        self.unused = deque(rolls)

    def d100(self) -> int:
        if not self.unused:
            raise OutOfDice
        return self.unused.popleft()

"""How many lines of the bot's own text a whole fight leaves in the channel, at a phone's width, and how it repeats."""

import argparse
import asyncio
import logging
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import simcord

from benchmarks.by_post import Group, Stuck, Style, gather
from benchmarks.people import Person
from benchmarks.phone import WIDTH, own_lines
from benchmarks.phrases import commonest, sentences
from bot.app import Fleshwound
from rules.session.session import Session

# Neither bound is applied to full detail, or to a short run, which varies too much.
MOST_LINES = 9  # for an action
MOST_SHARE = 0.05  # of the story's sentences that any one phrase is in
FIGHTS = 20
TOO_MANY_EDITS = 30046
SETTLING_SECONDS = 60


@dataclass(frozen=True)
class Remains:
    """What one fight leaves, from /encounter start to the ending."""

    messages: list[list[str]]
    actions: int  # players' commands that made a step, once the fight had begun
    turns: int  # anyone's, in which something was played
    sentences: list[str]  # of the story, with names and numbers blanked

    @property
    def lines(self) -> int:
        return sum(map(len, self.messages))


class PromptGroup(Group):
    """Everyone answers at once and types every turn, so that no reminder or deadline adds a line."""

    def __init__(self, env: simcord.Env, bot: Fleshwound, style: Style, seed: int, *, edits_fail: bool) -> None:
        super().__init__(env, bot, style, seed)
        self._edits_fail, self._actions = edits_fail, 0
        self._seen: set[int] = set()
        self._uneditable: set[int] = set()

    async def remains(self) -> Remains:
        await self._set_up()
        while (encounter := (await self._session()).encounter).phase != "ended":
            awaited = [person for person in self.people if self._waits_for(encounter, person)]
            if not awaited:
                raise Stuck(f"Round {encounter.round} waits for nobody.")
            await self._look_in(awaited[0])
        await self.env.advance_time(SETTLING_SECONDS)  # for the last edits in the background
        self.env.backend.faults.clear()

        left = [message for message in self.channel.history() if not message.is_system()]
        if any(message.edited_at for message in left if message.id in self._uneditable):
            raise Stuck("A step's message was edited, though such edits were meant to fail.")
        names = {person.member.id: person.member.name for person in self.people}
        messages = [lines for message in left if (lines := own_lines(message, names))]
        told = sentences(left, (await self._session()).scene)
        return Remains(messages, self._actions, len(await self._first_plays()), told)

    async def _type(self, person: Person, command: str, /, **options: Any) -> Session:
        session = await super()._type(person, command, **options)
        self._actions += person is not self.gm and command != "join"
        if self._edits_fail:
            self._refuse_edits()
        return session

    def _refuse_edits(self) -> None:
        """The tracker is spared: refused an edit, it would be posted anew or left stale, which is another measure."""
        for message in self.channel.history():
            if message.id not in self._seen and not message.pinned:
                path = f"/channels/{self.channel.id}/messages/{message.id}"
                self.env.inject_error("PATCH", path, status=400, code=TOO_MANY_EDITS, times=None)
                self._uneditable.add(message.id)
            self._seen.add(message.id)


async def play(fights: int, seed: int, detail: str | None, *, edits_fail: bool) -> list[Remains]:
    """Each fight has a channel of its own. A `detail` is set by a command, whose answer counts like any other."""
    style = Style("at once", {"detail": detail} if detail else {}, queuing=False)
    async with gather(style, seed) as group:
        return [
            await PromptGroup(group.env, group.bot, style, seed, edits_fail=edits_fail).remains() for _ in range(fights)
        ]


def per_action(fights: list[Remains]) -> float:
    return sum(fight.lines for fight in fights) / sum(fight.actions for fight in fights)


def row(label: str, fights: list[Remains]) -> str:
    lines, turns = sum(fight.lines for fight in fights), sum(fight.turns for fight in fights)
    return f"| {label} | {per_action(fights):.1f} | {lines / turns:.1f} | {lines / len(fights):.0f} |"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lines", description=__doc__)
    parser.add_argument("--fights", type=int, default=FIGHTS, help=f"default: {FIGHTS}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--detail", choices=("story", "full"), help="default: the bot's own")
    parser.add_argument("--show", action="store_true", help="print what the first fight leaves")
    args = parser.parse_args(argv)
    if args.fights < 1:
        parser.error("--fights must be 1 or more")
    logging.getLogger("discord").setLevel(logging.ERROR)

    usual = asyncio.run(play(args.fights, args.seed, args.detail, edits_fail=False))
    if args.show:
        print(*("\n".join([*lines, "─" * WIDTH]) for lines in usual[0].messages), sep="\n", end="\n\n")
    actions, turns = sum(fight.actions for fight in usual), sum(fight.turns for fight in usual)
    print(f"{args.fights} fights, seed {args.seed}: {actions} actions by players, {turns} turns by anyone.\n")
    print("| Edits of steps' messages | Lines an action | Lines a turn | Lines a fight |\n|---|---|---|---|")
    print(row("succeed", usual), flush=True)
    print(row("all fail", asyncio.run(play(args.fights, args.seed, args.detail, edits_fail=True))))
    phrase, share = commonest([each for fight in usual for each in fight.sentences])
    worst = sorted(commonest(fight.sentences)[1] for fight in usual)
    print(f'\nThe commonest phrase, "{phrase}", is in {share:.1%} of the sentences.')
    print(f"A fight's own commonest is in {median(worst):.1%} of its sentences (median), and at most {worst[-1]:.1%}.")
    faults = {
        f"an action should leave at most {MOST_LINES} lines of {WIDTH} characters": per_action(usual) > MOST_LINES,
        f"no phrase should be in more than {MOST_SHARE:.0%} of the sentences": share > MOST_SHARE,
    }
    failed = [fault for fault, found in faults.items() if found and args.fights >= FIGHTS and args.detail != "full"]
    for fault in failed:
        print(f"\nOut of bounds: {fault}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

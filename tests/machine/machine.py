"""The state machine: members do anything at all to the real bot, and nothing may go wrong."""

import asyncio

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.machine.game import Game
from tests.machine.moves import make_a_move


class Fleshwound(RuleBasedStateMachine):
    """It has one rule, which picks a move by weight: Hypothesis weighs rules alike, and few fights would be played."""

    def __init__(self, tally, seed, agenda, failures):
        super().__init__()
        if failures:  # Hypothesis would play the whole game again, only to report it
            raise failures[0]
        self.game, self.loop, self.failures = Game(tally, agenda), asyncio.new_event_loop(), failures
        self.game.luck.seed(seed)
        self.loop.run_until_complete(self.game.open())

    def _run(self, work):
        try:
            self.loop.run_until_complete(work)
        except Exception as error:
            self.failures.append(error)
            error.add_note("\n".join(["The last things done:", *self.game.trail]))
            raise

    @rule(luck=st.integers(0, 2**16), text=st.text(max_size=8))
    def something_happens(self, luck, text):
        game = self.game
        game.luck.seed(game.luck.getrandbits(64) + luck)
        game.text = text
        self._run(make_a_move(game))
        game.tally.steps += 1

    @invariant()
    def no_turn_is_stuck(self):
        for server in self.game.servers:
            encounter = server.encounter
            if encounter and encounter.phase == "running" and not encounter.paused:
                assert encounter.turns, "nobody is to act"
                assert all(encounter.combatants[turn.who].standing and not turn.over for turn in encounter.turns)
                wake_at = server.session.clock.wake_at
                assert wake_at or not encounter.settings.deadline_hours, "the deadline is not running"
                assert not wake_at or wake_at > self.game.env.now().timestamp() - 1, "a deadline was not served"

    def teardown(self):
        try:
            for server in [] if self.failures else self.game.servers:
                self._run(self.game.check_record(server))
        finally:
            self.loop.run_until_complete(self.game.stack.aclose())
            self.loop.close()


def play(tally, seed, games, steps, agenda=()):
    """Each game has a new file and new servers. A failure is not shrunk, as that would take hours."""
    settings = hypothesis.settings(
        max_examples=games,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    failures = []
    machine = hypothesis.seed(seed)(lambda: Fleshwound(tally, seed, agenda, failures))
    try:
        run_state_machine_as_test(machine, settings=settings)
    except hypothesis.errors.Flaky:  # its word for the replay that was cut short
        if not failures:
            raise
    if failures:
        raise failures[0]

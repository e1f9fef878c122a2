"""The state machine: members do anything at all to the real bot, and nothing may go wrong."""

import asyncio

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.machine.moves import make_a_move
from tests.machine.session import Session


class Fleshwound(RuleBasedStateMachine):
    """It has one rule, which picks a move by weight: Hypothesis weighs rules alike, and few fights would be played."""

    def __init__(self, tally, seed, agenda, failures):
        super().__init__()
        if failures:  # Hypothesis would play the whole session again, only to report it
            raise failures[0]
        self.session, self.loop, self.failures = Session(tally, agenda), asyncio.new_event_loop(), failures
        self.session.luck.seed(seed)
        self.loop.run_until_complete(self.session.open())

    def _run(self, work):
        try:
            self.loop.run_until_complete(work)
        except Exception as error:
            self.failures.append(error)
            error.add_note("\n".join(["The last things done:", *self.session.trail]))
            raise

    @rule(luck=st.integers(0, 2**16), text=st.text(max_size=8))
    def something_happens(self, luck, text):
        session = self.session
        session.luck.seed(session.luck.getrandbits(64) + luck)
        session.text = text
        self._run(make_a_move(session))
        session.tally.steps += 1

    @invariant()
    def no_turn_is_stuck(self):
        for server in self.session.servers:
            encounter = server.encounter
            if encounter and encounter.phase == "running" and not encounter.paused:
                assert encounter.turns, "nobody is to act"
                assert all(encounter.combatants[turn.who].standing and not turn.over for turn in encounter.turns)
                wake_at = server.sitting.clock.wake_at
                assert wake_at or not encounter.settings.deadline_hours, "the deadline is not running"
                assert not wake_at or wake_at > self.session.env.now().timestamp() - 1, "a deadline was not served"

    def teardown(self):
        try:
            for server in [] if self.failures else self.session.servers:
                self._run(self.session.check_record(server))
        finally:
            self.loop.run_until_complete(self.session.stack.aclose())
            self.loop.close()


def play(tally, seed, sessions, steps, agenda=()):
    """Each session has a new file and new servers. A failure is not shrunk, as that would take hours."""
    settings = hypothesis.settings(
        max_examples=sessions,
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

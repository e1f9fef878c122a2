"""The process of one trial. It reads a plan from its parent, and writes back the figures."""

import asyncio
import pickle
import sys

from benchmarks.speed.trials import TRIALS, Plan

if __name__ == "__main__":
    plan: Plan = pickle.load(sys.stdin.buffer)
    pickle.dump(asyncio.run(TRIALS[plan.trial](plan)), sys.stdout.buffer)

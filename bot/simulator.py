"""Plays simulations in a worker process, a slice at a time, so that no channel waits and servers take turns."""


class Simulator:
    async def close(self) -> None:
        """Ends the simulations that are running, and the worker."""

"""Keeps what the caches hold from costing more than its bytes. Python has no way of its own to ask for either."""

import ctypes
import gc

from rules.basics import work
from rules.basics.terms import Data

_M_ARENA_MAX = -8  # from glibc's malloc.h
_untrack = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_GC_UnTrack", ctypes.pythonapi))


def share_one_heap() -> None:
    """Or glibc gives each thread its own, and each of those stays as large as that thread's largest job made it."""
    if mallopt := getattr(ctypes.pythonapi, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def spare_the_collector(value: object) -> None:
    """No garbage collection walks it again. Reference counts still free it, so it must never be part of a cycle.

    `gc.freeze` would also take in every request that is in flight, and those are cycles.
    """
    if not gc.is_tracked(value):
        return
    if isinstance(value, Data):
        spare_the_collector(value.__dict__)
        spare_the_collector(value.__pydantic_fields_set__)
    elif type(value) in (list, dict, tuple, set, frozenset):
        work.breathe()
        for each in filter(gc.is_tracked, gc.get_referents(value)):
            spare_the_collector(each)
    else:
        return
    _untrack(value)

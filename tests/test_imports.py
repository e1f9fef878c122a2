"""Released import paths still lead somewhere, and no module depends on another being imported first."""

import inspect
import re
from graphlib import TopologicalSorter
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import grimp
import pytest

from rules.old_paths import MOVED

ROOT = Path(__file__).parents[1]
# A line for each module: its path, then its public names and methods, and each function's arguments.
RELEASED = {
    file.stem: [line.split() for line in file.read_text().splitlines()]
    for file in sorted((ROOT / "tests/fixtures").glob("release-*-names.txt"))
}


@pytest.mark.parametrize("release", RELEASED)
def test_released_modules_keep_their_names_and_their_arguments(release):
    for path, *names in RELEASED[release]:
        module = import_module(path)
        for name, _, arguments in (each.rstrip(")").partition("(") for each in names):
            found = attrgetter(name)(module)
            if arguments:
                released, now = arguments.split(","), inspect.signature(found).parameters
                assert [each for each in now if each in released] == released, (path, name)
                added = (now[each] for each in now.keys() - released)
                assert all(each.default is not inspect.Parameter.empty for each in added), (path, name)


def test_an_old_path_gives_the_same_module_as_the_new_one():
    for old, new in MOVED.items():
        if ":" not in old:
            assert import_module(old) is import_module(new)
            assert import_module(old).__spec__.name == new
    with pytest.raises(ModuleNotFoundError):
        import_module("rules.never_was")


def test_nothing_in_the_project_uses_an_old_path():
    old = "|".join(re.escape(path) for path in MOVED if ":" not in path)
    using = re.compile(rf"(?:from|import) ({old})\s")
    folders = ("rules", "bot", "tests", "benchmarks", "scripts")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    assert [(file.name, path) for file in files for path in using.findall(file.read_text("utf-8"))] == []


def test_no_modules_import_one_another_in_a_ring():
    """So each can be imported first. The layers keep a package's `__init__` from closing a ring with another's."""
    graph = grimp.build_graph("rules", "bot", exclude_type_checking_imports=True, cache_dir=None)
    order = TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    assert "bot.controls.orders" in list(order.static_order())

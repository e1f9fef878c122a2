"""Release 1's import paths still lead somewhere, and no module depends on another being imported first."""

import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from rules.old_paths import MOVED

ROOT = Path(__file__).parents[1]
# A line for each module: its path, then its public names, and each function's arguments.
RELEASED = [line.split() for line in (ROOT / "tests/fixtures/release-1-names.txt").read_text().splitlines()]

# Each module is imported in a process of its own, forked from one that has loaded only what lies beneath the package.
EACH_FIRST = """
import gc, multiprocessing, pydantic, sys
gc.disable()
pydantic.create_model("Warm", field=(int, pydantic.Field(ge=0)))  # pydantic loads most of itself on first use
pydantic.BaseModel.model_config["defer_build"] = True  # most of the time of an import, and none of its order
import {beneath}
sys.dont_write_bytecode, sys.pycache_prefix = False, {cache!r}
context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
assert "{package}" not in sys.modules
for module in sys.argv[1:]:
    process = context.Process(target=__import__, args=(module,))
    process.start()
    process.join()
    print(module, process.exitcode)
"""


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line[0])
def test_a_released_module_keeps_its_names_and_their_arguments(line):
    path, *names = line
    module = import_module(path)
    for name, _, arguments in (each.rstrip(")").partition("(") for each in names):
        found = getattr(module, name)
        if arguments:
            released, now = arguments.split(","), inspect.signature(found).parameters
            assert [each for each in now if each in released] == released, name
            assert all(now[each].default is not inspect.Parameter.empty for each in now.keys() - released), name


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


@pytest.mark.parametrize(
    ("package", "beneath"),
    [
        ("rules", "asyncio, pydantic.main, pydantic.type_adapter"),
        (
            "bot",
            "aiosqlite, discord.ext.commands, filelock, pydantic_settings, PIL.ImageDraw, "
            "rules.referee, rules.tools.house_rules, rules.tools.simulation",
        ),
    ],
    ids=["rules", "bot"],
)
def test_each_module_can_be_imported_first(package, beneath, tmp_path):
    files = [file for file in (ROOT / package).rglob("*.py") if file.stem != "__main__"]
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in files]
    script = EACH_FIRST.format(package=package, beneath=beneath, cache=str(tmp_path))
    run = subprocess.run([sys.executable, "-c", script, *modules], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout.splitlines() == [f"{module} 0" for module in modules], run.stderr

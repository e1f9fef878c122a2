"""`fleshwound replay`: play scenario files through the real resolver."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from rules.util.refusal import Refusal

if TYPE_CHECKING:
    from rules.content.pack import Pack
    from rules.tools.scenario import Played, Scenario


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "play scenario files, tell their story and check what they expect"
    parser = subparsers.add_parser("replay", help=summary, description=summary)
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a scenario, in JSON")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file, not the story")
    parser.add_argument(
        "--pack", metavar="FILE", action="append", default=[], type=Path, help="house rules, in TOML; may be repeated"
    )
    parser.set_defaults(handler=handle)


def handle(args: argparse.Namespace) -> int:
    pack = _load_pack(args.pack)
    if pack is None:
        return 1
    passed = [_replay(pack, path, as_json=args.json) for path in args.files]
    return 0 if all(passed) else 1


def _load_pack(paths: list[Path]) -> Pack | None:
    """Lay house rules over the core pack. If a file is faulty, print a line for each fault and return None."""
    from rules.content.core import core_pack
    from rules.tools.house_rules import MAX_BYTES, overlay

    pack = core_pack()
    for path in paths:
        try:
            with path.open("rb") as file:
                pack = overlay(pack, file.read(MAX_BYTES + 1), stored=True)
        except OSError as error:
            _complain(path, f"cannot read it ({error.strerror}). Check the path")
            return None
        except Refusal as refusal:
            for fault in refusal.reason.splitlines():
                _complain(path, fault)
            return None
    return pack


def _replay(pack: Pack, path: Path, *, as_json: bool) -> bool:
    from rules.tools.scenario import MAX_BYTES, ScenarioError, play_scenario, read_scenario

    try:
        with path.open("rb") as file:
            scenario = read_scenario(file.read(MAX_BYTES + 1))
        results = play_scenario(pack, scenario)
    except OSError as error:
        _complain(path, f"cannot read it ({error.strerror}). Check the path")
        return False
    except (ScenarioError, Refusal) as error:
        _complain(path, str(error))
        return False
    print(_as_json(results) if as_json else _as_story(scenario, results))
    for number, played in enumerate(results, 1):
        for failure in played.failures:
            _complain(path, f"step {number}: {failure}")
    return not any(played.failures for played in results)


def _complain(path: Path, problem: str) -> None:
    print(f"fleshwound: {path}: {' '.join(problem.split())}", file=sys.stderr)


def _as_json(results: list[Played]) -> str:
    steps = [
        {
            "refused": played.refusal is not None,
            "outcomes": played.outcomes,
            "events": [asdict(event) for event in played.events],
            "combatants": played.combatants,
        }
        for played in results
    ]
    return json.dumps({"steps": steps})


def _as_story(scenario: Scenario, results: list[Played]) -> str:
    from bot.render.events import detail_lines
    from bot.render.wording import without_markdown

    lines = [scenario.title]
    for number, (step, played) in enumerate(zip(scenario.steps, results, strict=True), 1):
        lines.append(f"Step {number}: {step.actor}, {step.card or step.spell or step.action}")
        if played.refusal is not None:
            lines.append(f"  Refused: {played.refusal}")
        lines += [f"  {without_markdown(line)}" for line in detail_lines(played.scene, played.events, reveal=True)]
    return "\n".join([*lines, ""])

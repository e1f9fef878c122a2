"""Keeps the import paths of earlier releases working. It is in `rules` because both packages can import that."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType

# "module": where it is now. "module:name", with the module as it is called today: a name that has left it.
MOVED = {
    "bot.commands.order_conditions": "bot.parsing.order_conditions",
    "bot.commands.order_parsing": "bot.parsing.orders",
    "bot.commands.parsing": "bot.parsing.lookup",
    "bot.controls.dispatch": "bot.dispatch",
    "bot.controls.drafts": "bot.present.drafts",
    "bot.controls.order_choices": "rules.step.order_choices",
    "bot.controls.picks": "bot.present.picks",
    "bot.controls.views": "bot.present.views",
    "bot.permissions": "bot.delivery.permissions",
    "bot.settings": "bot.basics.settings",
    "bot.startup": "bot.basics.startup",
    "bot.text": "bot.basics.text",
    "bot.throttle": "bot.visit.throttle",
    "rules.absence": "rules.step.absence",
    "rules.appraisal": "rules.forecasts.appraisal",
    "rules.attacks": "rules.play.attacks",
    "rules.authority": "rules.table.authority",
    "rules.between_fights": "rules.play.between_fights",
    "rules.body": "rules.model.body",
    "rules.cards": "rules.play.cards",
    "rules.checks": "rules.play.checks",
    "rules.choices": "rules.play.choices",
    "rules.clock": "rules.table.clock",
    "rules.commands": "rules.model.commands",
    "rules.conditions": "rules.play.conditions",
    "rules.core": "rules.content.core",
    "rules.definitions": "rules.content.definitions",
    "rules.dice": "rules.basics.dice",
    "rules.edits": "rules.step.edits",
    "rules.effects": "rules.play.effects",
    "rules.events": "rules.model.events",
    "rules.exact": "rules.basics.exact",
    "rules.faults": "rules.content.faults",
    "rules.fight": "rules.play.fight",
    "rules.flow": "rules.step.flow",
    "rules.grid": "rules.basics.grid",
    "rules.harm": "rules.forecasts.harm",
    "rules.history": "rules.table.history",
    "rules.house_rules": "rules.tools.house_rules",
    "rules.language": "rules.content.language",
    "rules.legality": "rules.play.legality",
    "rules.lineup": "rules.play.lineup",
    "rules.magic": "rules.play.magic",
    "rules.movement": "rules.play.movement",
    "rules.names": "rules.basics.names",
    "rules.odds": "rules.forecasts.odds",
    "rules.order": "rules.model.order",
    "rules.orders": "rules.step.orders",
    "rules.outcomes": "rules.forecasts.outcomes",
    "rules.pack": "rules.content.pack",
    "rules.plays": "rules.play.plays",
    "rules.predicates": "rules.play.predicates",
    "rules.preset": "rules.content.preset",
    "rules.record": "rules.table.record",
    "rules.references": "rules.content.references",
    "rules.refusal": "rules.basics.refusal",
    "rules.scenario": "rules.tools.scenario",
    "rules.scene": "rules.model.scene",
    "rules.settings": "rules.model.settings",
    "rules.sheet": "rules.content.sheet",
    "rules.simulation": "rules.tools.simulation",
    "rules.sitting": "rules.table.sitting",
    "rules.soundness": "rules.tools.soundness",
    "rules.state": "rules.model.state",
    "rules.tables": "rules.content.tables",
    "rules.tactics": "rules.forecasts.tactics",
    "rules.terms": "rules.basics.terms",
    "rules.triggers": "rules.play.triggers",
    "rules.turns": "rules.play.turns",
    "rules.wounds": "rules.play.wounds",
    "bot.app:REQUESTS_PER_SECOND": "bot.delivery.sender:REQUESTS_PER_SECOND",
    "bot.app:SECONDS_WITHOUT_UPLOADS": "bot.delivery.sender:SECONDS_WITHOUT_UPLOADS",
    "bot.commands.dice:EXAMPLES": "bot.parsing.notation:EXAMPLES",
    "bot.commands.pace:LEAST_HOURS": "bot.parsing.times:LEAST_HOURS",
    "bot.commands.pace:OFF": "bot.parsing.times:OFF",
    "bot.scheduler:WAKE": "bot.delivery.alarm:WAKE",
    "bot.commands.data:HANDLERS": "bot.dispatch:HANDLERS",
    "bot.controls.help:HANDLERS": "bot.dispatch:HANDLERS",
    "bot.controls.orders:HANDLERS": "bot.dispatch:HANDLERS",
    "bot.controls.reading:HANDLERS": "bot.dispatch:HANDLERS",
    "bot.controls.turn:HANDLERS": "bot.dispatch:HANDLERS",
    "rules.tools.scenario:Step": "rules.tools.scenario:ScriptedStep",
    "bot.controls.menus:MAX_ROWS": "bot.controls.turn_page:MAX_ROWS",
    "bot.controls.menus:BUTTONS_A_ROW": "bot.controls.turn_page:BUTTONS_A_ROW",
    "bot.controls.menus:MAX_ID": "bot.controls.turn_page:MAX_ID",
    "bot.controls.menus:QUICK_TARGETS": "bot.controls.target_menus:QUICK_TARGETS",
    "bot.present.prompt:RECENT_SHOWN": "bot.present.missed:RECENT_SHOWN",
    "bot.present.story:arithmetic": "bot.present.why:arithmetic",
    "bot.commands.gm:reshape": "bot.commands.terrain:redraw",
    "bot.commands.edits:status": "bot.commands.status:status",
    "bot.commands.edits:statuses": "bot.commands.status:statuses",
    "bot.commands.lineup:their_characters": "bot.commands.enrolling:their_characters",
    "bot.commands.gm:server": "bot.commands.server:server",
    "rules.play.lineup:lay_out": "rules.step.presets:lay_out",
    "rules.play.lineup:preset_of": "rules.step.presets:preset_of",
}
_LEFT_BEHIND = {old.partition(":")[0] for old in MOVED if ":" in old}


class _Alias(Loader):
    """An old path gives the very same module as the new one."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


class _Forwarding(Loader):
    """Loads a module as usual, and has it fetch the names that have left it."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def exec_module(self, module: ModuleType) -> None:
        def forward(name: str) -> object:
            if new := MOVED.get(f"{module.__name__}:{name}"):
                return resolve_name(new)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        assert module.__spec__
        module.__spec__.loader = module.__loader__ = self._loader
        vars(module)["__getattr__"] = forward
        self._loader.exec_module(module)


class Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MOVED:
            return ModuleSpec(name, _Alias())
        spec = PathFinder.find_spec(name, path) if name in _LEFT_BEHIND else None
        if spec and spec.loader:
            spec.loader = _Forwarding(spec.loader)
        return spec

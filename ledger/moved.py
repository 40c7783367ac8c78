"""Keeps released import paths working, from the table in `moved.txt`."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
MOVED: dict[str, str] = dict(line.split() for line in _LINES if not line.startswith("#"))


def _lost_names() -> dict[str, dict[str, str]]:
    """By today's module: the names that left it, and the submodules that left a package."""
    lost: dict[str, dict[str, str]] = {}
    for old, new in MOVED.items():
        module, _, name = old.rpartition(":" if ":" in old else ".")
        lost.setdefault(MOVED.get(module, module), {})[name] = new
    return lost


_LOST = _lost_names()


def resolve(place: str) -> object:
    module, _, name = place.partition(":")
    return getattr(import_module(module), name) if name else import_module(module)


def lost_name(module: str, name: str) -> object:
    """A module's `__getattr__`."""
    if name not in _LOST.get(module, ()):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return resolve(_LOST[module][name])


class _Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # The very same module, so that patching it through either path has one effect.
        sys.modules[self.name] = import_module(MOVED[self.name])


class _Forwarding(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(lost_name, self.name)
        super().exec_module(module)


class Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MOVED:
            return ModuleSpec(name, _Alias(name, ""))
        if name in _LOST and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _Forwarding(name, spec.origin)
            return spec
        return None

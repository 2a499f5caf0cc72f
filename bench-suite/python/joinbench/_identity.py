"""A digest of all that a function's result can depend on, so that a sweep never reuses a stale run.

It covers the code as it is loaded, with its defaults, its closure, the globals that it names and the
modules that it imports, and so on through each of the user's own functions, classes and modules.
An installed library counts by its version and by the time and size of its file.
"""

import dis
import functools
import hashlib
import importlib
import os
import pickle
import site
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from ._planners import Planner

_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    os.path.dirname(__file__),
)
# Python keeps these beside a definition. None of them can be edited on its own.
_BOOKKEEPING = {
    *("__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__", "__warningregistry__"),
    *("__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "_abc_impl", "__annotations__"),
}


def identity(function: Planner) -> str:
    """The digest. A function that depends on something with no digest, such as a lock, gets a new one each time."""
    try:
        return _digest([function, sys.modules[__package__], sys.version_info[:2]], {})
    except Exception:  # noqa: BLE001 (pickling runs the user's code, which may raise anything)
        return uuid.uuid4().hex


def _digest(value: object, seen: dict[int, tuple[int, object]]) -> str:
    hasher = hashlib.sha256()
    pickler = _Describer(SimpleNamespace(write=hasher.update))
    # Without the memo, equal values give equal bytes whether or not they are the same object.
    pickler.fast, pickler.seen = True, seen
    pickler.dump(value)
    return hasher.hexdigest()


class _Describer(pickle.Pickler):
    """Pickles data as usual, and describes code by its content where pickle would only name it."""

    seen: dict[int, tuple[int, object]]

    def persistent_id(self, value: object) -> object:
        if type(value) in (set, frozenset) and isinstance(value, set | frozenset):
            return ["set", sorted(_digest(item, self.seen) for item in value)]
        if isinstance(value, CodeType):
            names = [value.co_names, value.co_varnames, value.co_freevars, value.co_argcount, value.co_kwonlyargcount]
            return [value.co_code, value.co_consts, names, value.co_flags, getattr(value, "co_exceptiontable", b"")]
        if isinstance(value, FunctionType | type | ModuleType):
            if id(value) in self.seen:
                return ["again", self.seen[id(value)][0]]
            self.seen[id(value)] = len(self.seen), value
            return _definition(value)
        if isinstance(value, Planner):
            return [value.function, value.warm_starts]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, MappingProxyType):
            return [dict(value)]
        # Decorators such as functools.cache and staticmethod keep the function here.
        if type(value).__module__ in ("functools", "builtins") and hasattr(value, "__wrapped__"):
            return [type(value).__name__, value.__wrapped__]
        return None

    def reducer_override(self, value: object) -> Any:
        # An object that pickles as a name, as a compiled function does, may hide code of the user's.
        if hasattr(value, "__wrapped__"):
            return list, ([type(value), value.__wrapped__],)
        return NotImplemented


def _definition(value: FunctionType | type | ModuleType) -> list[object]:
    if isinstance(value, ModuleType):
        return _module(value)
    if isinstance(value, type):
        module = sys.modules.get(value.__module__)
        if _is_library(module) and value.__module__ != "types":
            return [module, value.__qualname__]
        return [value.__qualname__, value.__bases__, _members(value)]
    cells = [cell.cell_contents for cell in value.__closure__ or ()]
    own = [value.__code__, value.__defaults__, value.__kwdefaults__, cells, vars(value)]
    module = sys.modules.get(value.__globals__.get("__name__", ""))
    if _is_library(module):
        return [module, own]
    steps = list(_instructions(value.__code__))
    names = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
    if {"globals", "eval", "exec", "__import__"} & set(names) or "import_module" in value.__code__.co_names:
        raise pickle.PicklingError("what it depends on is known only when it runs")
    imported = [importlib.import_module(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
    return [own, {name: value.__globals__[name] for name in names if name in value.__globals__}, imported]


def _module(module: ModuleType) -> list[object]:
    file = vars(module).get("__file__")
    if _is_library(module):
        status = os.stat(file) if file else None
        return [module.__name__, str(vars(module).get("__version__")), status and (status.st_mtime_ns, status.st_size)]
    # A package's modules that are not imported yet may be imported during the run.
    sources = sorted(path for folder in vars(module).get("__path__", ()) for path in Path(folder).rglob("*.py"))
    compiled = [Path(file)] if file and not file.endswith(".py") else []
    return [_members(module), [path.read_bytes() for path in sources + compiled]]


def _members(owner: type | ModuleType) -> dict[str, object]:
    return {name: value for name, value in vars(owner).items() if name not in _BOOKKEEPING}


def _is_library(module: ModuleType | None) -> bool:
    if module is None or module.__name__ in ("__main__", "__mp_main__"):
        return False
    file = vars(module).get("__file__")
    return file.startswith(_LIBRARIES) if file else module.__name__.partition(".")[0] in sys.stdlib_module_names


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)

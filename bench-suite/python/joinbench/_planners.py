"""Python functions as planners."""

from __future__ import annotations

import functools
import json
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias, overload

from . import _native
from ._problem import Plan, Problem

PlanningFunction: TypeAlias = Callable[..., Mapping[str, Any] | None]


class Search:
    """One run of a planner: its limits, its seed and its warm starts, and the record of its progress."""

    def __init__(self, native: _native.Search, seed: int) -> None:
        self._native = native
        self.seed = seed
        """The scenario's seed. A planner that draws from it alone gives the same plan each time."""

    def should_stop(self) -> bool:
        """Whether the time or the work is used up. Long work must ask often, and then return its best plan."""
        return self._native.should_stop()

    def count(self, evaluations: int = 1) -> None:
        """Adds to the count of work, which `work_limit` limits. `Problem.cost` does not count by itself."""
        self._native.count(evaluations)

    def improved(self, plan: Mapping[str, Any]) -> None:
        """Notes a new best plan, for the chart of cost over time. It stands if the planner returns None."""
        self._native.improved(plan)

    @functools.cached_property
    def warm_starts(self) -> list[Plan]:
        """The plans of the planners named in `@planner(warm_starts=...)`, regions first. Any may be missing."""
        return list(json.loads(self._native.warm_starts()))

    @property
    def evaluations(self) -> int:
        """The work that has been counted."""
        return self._native.evaluations()

    @property
    def elapsed(self) -> float:
        """The seconds since the planner began, without its warm starts."""
        return self._native.elapsed()

    @property
    def remaining(self) -> float | None:
        """The seconds that are left, or None without a time limit."""
        return self._native.remaining()

    @property
    def remaining_work(self) -> int | None:
        """The evaluations that are left, or None without a work limit."""
        return self._native.remaining_work()


class Planner:
    """A function with what `planner` has said of it. Calling it calls the function."""

    def __init__(
        self, function: PlanningFunction, name: str, warm_starts: list[str], files: list[str | PathLike[str]]
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function, self.name, self.warm_starts, self.files = function, name, warm_starts, files

    def __call__(self, problem: Problem, search: Search, **settings: Any) -> Mapping[str, Any] | None:
        return self.function(problem, search, **settings)

    def __reduce__(self) -> str | tuple[Any, ...]:
        # As a decorator's result it has taken the function's name, under which pickle looks for the function.
        name = getattr(self, "__qualname__", "")
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            return name
        return Planner, (self.function, self.name, self.warm_starts, self.files)


@overload
def planner(
    function: PlanningFunction,
    *,
    name: str | None = None,
    warm_starts: Iterable[str] = (),
    files: Iterable[str | PathLike[str]] = (),
) -> Planner: ...
@overload
def planner(
    *, name: str | None = None, warm_starts: Iterable[str] = (), files: Iterable[str | PathLike[str]] = ()
) -> Callable[[PlanningFunction], Planner]: ...
def planner(
    function: PlanningFunction | None = None,
    *,
    name: str | None = None,
    warm_starts: Iterable[str] = (),
    files: Iterable[str | PathLike[str]] = (),
) -> Planner | Callable[[PlanningFunction], Planner]:
    """Says more of a planner than a plain function can. It also serves as a decorator.

    Args:
        function: It takes a `Problem`, a `Search` and any settings as keywords, and returns a plan.
        name: The name of its rows. By default it is the function's.
        warm_starts: The planners to run first, for `search.warm_starts`. Their time and work count as its own.
        files: The files that it reads. A sweep reuses a saved run only while they are unchanged.
    """
    if function is None:
        return functools.partial(planner, name=name, warm_starts=warm_starts, files=files)
    if not callable(function):
        raise TypeError(f"planners: give names and functions, not {function!r}")
    starts = [warm_starts] if isinstance(warm_starts, str) else list(warm_starts)
    paths: list[str | PathLike[str]] = [files] if isinstance(files, str | PathLike) else list(files)
    inner = function.func if isinstance(function, functools.partial) else function
    if isinstance(inner, Planner):
        starts, paths = starts or inner.warm_starts, paths or inner.files
    name = _name_of(function) if name is None else name
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError(f"name: {name!r} cannot name a planner")
    return Planner(function, name, starts, paths)


def _name_of(function: object) -> str:
    if isinstance(function, Planner):
        return function.name
    if isinstance(function, functools.partial):
        settings = [(key, value) for key, value in function.keywords.items() if isinstance(value, str | int | float)]
        return _name_of(function.func) + "".join(f":{key}={value}" for key, value in settings)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def planner_names() -> list[str]:
    """The names of the built-in planners. `joinbench planners` describes each."""
    return _native.planner_names()


@dataclass
class Function:
    """What the extension knows of a function."""

    name: str
    identity: str
    warm_starts: list[str]
    files: list[str | PathLike[str]]


def call(function: Planner, problem: _native.Problem, search: _native.Search, settings: str) -> tuple[str, str] | None:
    """Runs a function and reports its plan. If it fails, this gives the reason and the traceback."""
    try:
        plan = function.function(Problem(problem), Search(search, problem.seed()), **json.loads(settings))
        try:
            if plan is not None:
                search.improved(plan)
        except _native.InvalidPlan as error:
            return f"invalid plan: {error}", ""
    except Exception as error:  # noqa: BLE001 (any failure is a row of the results)
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        lines = traceback.format_exception(type(error), error, own_frames)
        summary = next(line for line in traceback.format_exception_only(error) if not line.startswith(" "))
        return _encodable(summary.splitlines()[0][:500]), _encodable("".join(lines))
    return None


def _encodable(text: str) -> str:
    """A message may quote a file name that is no valid Unicode."""
    return text.encode(errors="backslashreplace").decode()

"""Running planners on one problem, or on a sweep of many."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

from . import _arrays, _native
from ._identity import identity
from ._planners import Function, PlanningFunction, call, planner
from ._problem import Problem
from ._progress import Bar, Progress
from ._results import Results

Planners: TypeAlias = str | PlanningFunction | Iterable[str | PlanningFunction] | None
Path: TypeAlias = str | PathLike[str]


def _library_status() -> tuple[int, int]:
    status = os.stat(_native.__file__)
    return status.st_mtime_ns, status.st_size


_LIBRARY_AT_IMPORT = _library_status()


class Entrants(Bar):
    """The planners of a job with their limits. It also listens to the job, to run its functions and show its bar."""

    def __init__(
        self,
        planners: Planners,
        progress: Progress,
        time_limit: float | None = None,
        work_limit: int | None = None,
        *,
        are_saved: bool = False,
    ) -> None:
        super().__init__(progress)
        listed = [each if isinstance(each, str) else planner(each) for each in _as_list(planners)]
        own = [each for each in listed if not isinstance(each, str)]
        self._by_name = {each.name: each for each in own}
        self.names = [each if isinstance(each, str) else each.name for each in listed]
        # Any function may be the warm start of another, so it depends on them all.
        digests = [identity(each) if are_saved else "" for each in own]
        self.functions = [
            Function(
                each.name,
                "".join(digests) if self._starts_from_function(each.warm_starts) else digest,
                each.warm_starts,
                each.files,
            )
            for each, digest in zip(own, digests, strict=True)
        ]
        self.time_limit = None if time_limit is None else float(_arrays.numbers("time_limit", time_limit, (), least=0))
        self.work_limit = count("work_limit", work_limit, 0, 1e18)

    def _starts_from_function(self, warm_starts: list[str]) -> bool:
        return bool(
            {name.partition(":")[0].strip().lower() for name in warm_starts}
            & {name.partition(":")[0].lower() for name in self._by_name}
        )

    def plan(
        self, name: str, problem: _native.Problem, search: _native.Search, settings: str
    ) -> tuple[str, str] | None:
        return call(self._by_name[name], problem, search, settings)


@dataclass
class Execution:
    """How a sweep is carried out."""

    out: Path | None
    jobs: int | None
    retry_failed: bool
    force: bool
    library: str = _native.__file__

    def __post_init__(self) -> None:
        self.jobs = count("jobs", self.jobs, 1, 1e6)
        # Runs are saved under the digest of that file, which must be the code that makes them.
        if self.out is not None and _library_status() != _LIBRARY_AT_IMPORT:
            raise RuntimeError("joinbench was installed again after it was imported; restart Python")


def _as_list(planners: Planners) -> list[str | PlanningFunction]:
    if isinstance(planners, str):
        return [*planners.split(",")]
    return [planners] if callable(planners) else [] if planners is None else list(planners)


def count(name: str, value: int | None, least: float, most: float) -> int | None:
    """A whole number within its limits, where 1e6 will do."""
    return None if value is None else int(_arrays.numbers(name, value, (), least=least, most=most, whole=True))


def compare(
    problem: Problem,
    planners: Planners = None,
    *,
    time_limit: float | None = None,
    work_limit: int | None = None,
    simulate: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Results:
    """Runs each planner in turn, and then scores and simulates its plan, as `joinbench compare` does.

    Args:
        problem: What `load` or a `from_` function gave.
        planners: Functions, and names with any settings such as `"gradient:starts=8"`. The default is
            every built-in planner that aims at cost. A function that raises an exception gets a failed row.
        time_limit: The seconds that each planner has.
        work_limit: The evaluations that each planner has.
        simulate: Whether each plan also plays a round in the simulator.
        threads: The threads to use. The default is one for each core.
        progress: Whether to show a bar, as a terminal and a notebook do by default. Or else a function
            to call with the runs that are done, the runs in all and the step.
    """
    stage = "simulation" if simulate else "evaluation"
    return _on_one(problem, Entrants(planners, progress, time_limit, work_limit), stage, threads)


def lifetime(
    problem: Problem,
    planners: Planners = None,
    *,
    time_limit: float | None = None,
    work_limit: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Results:
    """Runs each planner's plan until the network stops delivering, as `joinbench lifetime` does.

    The arguments are those of `compare`. The default is every built-in planner.
    """
    return _on_one(problem, Entrants(planners, progress, time_limit, work_limit), "lifetime", threads)


def _on_one(problem: Problem, entrants: Entrants, stage: str, threads: int | None) -> Results:
    if not isinstance(problem, Problem):
        raise TypeError(f"problem: give a Problem, such as joinbench.load gives, not a {type(problem).__name__}")
    with closing(entrants):
        return Results(
            _native.compare(problem._native, entrants, stage, count("threads", threads, 1, 1024) or 0, entrants)
        )


def sweep(
    base: Problem | Path | Mapping[str, Any] | None = None,
    planners: Planners = None,
    *,
    over: Mapping[str, Any] | None = None,
    out: Path | None = None,
    jobs: int | None = None,
    retry_failed: bool = False,
    force: bool = False,
    progress: Progress = None,
    **keys: Any,
) -> Results:
    """Runs every planner on every instance of an experiment, as `joinbench sweep` does.

    Args:
        base: A problem whose scenario is varied, an experiment file, or a dictionary of such a file's
            keys. The default is the paper's scenario.
        planners: Functions and names, which are added to any that the experiment lists.
        over: The keys to vary with their values, as in an experiment's `[sweep]`.
        out: A folder for the runs and the report. Each run is saved as it ends, and is reused while the
            build, the input and the function are unchanged. Without a folder nothing is written.
        jobs: How many runs go at once. It is one if any planner is a function, so that times are fair.
        retry_failed: Whether saved runs that failed are run again.
        force: Whether to replace files in `out` that joinbench did not write.
        progress: As for `compare`.
        **keys: Any other keys of an experiment file, such as `seeds`, `set`, `run` and `time_limit`.
    """
    problem, file = None, None
    if isinstance(base, Problem):
        problem = base._native
    elif isinstance(base, Mapping):
        keys = {**base, **keys}
    else:
        file = base
    keys = {key: value for key, value in {**keys, "sweep": over or keys.get("sweep")}.items() if value is not None}
    if problem and "scenario" in keys:
        raise ValueError("scenario: the problem is the scenario; leave one of the two out")
    listed = _as_list(keys.pop("planners", ())) + _as_list(planners)
    with closing(Entrants(listed, progress, are_saved=out is not None)) as entrants:
        return Results(
            _native.sweep(problem, file, keys, entrants, Execution(out, jobs, retry_failed, force), entrants)
        )

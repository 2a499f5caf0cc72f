"""The standard suite, which scores any planner against the best known plans.

`joinbench.load("suite:NAME")` gives one of its instances as a problem.
"""

import json
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from . import _native
from ._problem import Plan
from ._progress import Progress
from ._results import Results
from ._running import Entrants, Execution, Path, Planners

__all__ = ["best_plan", "instances", "run"]


def instances(track: str | None = None) -> list[dict[str, Any]]:
    """The instances of one track or of all, each with its `name`, `track`, `nodes`, `best` and `bound`."""
    return list(json.loads(_native.suite_instances(track)))


def best_plan(name: str) -> Plan:
    """The best known plan of the instance of this name."""
    return dict(json.loads(_native.suite_plan(name)))


def run(
    track: str,
    planners: Planners = None,
    *,
    instances: Iterable[str] | None = None,
    time_limit: float | None = None,
    work_limit: int | None = None,
    out: Path | None = None,
    jobs: int | None = None,
    retry_failed: bool = False,
    force: bool = False,
    progress: Progress = None,
) -> Results:
    """Runs planners on a track, as `joinbench suite run` does. The results' first table is the scoreboard.

    Args:
        track: One of `region`, `any`, `equal` and `lifetime`.
        planners: Functions and names. The default is the track's built-in planners.
        instances: The names of the instances to run. The default is all of the track.
        time_limit: The seconds that each planner has for each instance, on one thread. The default is 10.
        work_limit: The evaluations that each planner has for each instance.

    The other arguments are those of `joinbench.sweep`.
    """
    names = None if instances is None else [instances] if isinstance(instances, str) else list(instances)
    if names == []:
        raise ValueError("instances: name at least one, or leave this out for all")
    with closing(Entrants(planners, progress, time_limit, work_limit, are_saved=out is not None)) as entrants:
        return Results(_native.run_suite(track, names, entrants, Execution(out, jobs, retry_failed, force), entrants))

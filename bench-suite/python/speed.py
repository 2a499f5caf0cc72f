"""Measures the Python package against its targets, and exits with 1 if it misses one: `make bench-python`.

The argument is a folder with `reference.py`, the separate implementation that `cost` must outrun.
Without that file, `cost` is held to the rates that this takes on an ordinary machine.
"""

import json
import math
import os
import runpy
import signal
import subprocess
import sys
import threading
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import joinbench

# For each planner's plan: how many times as fast as the reference, or else how many plans a second.
TARGETS = {"graph-dp": (5, 60_000), "split": (10, 10_000)}
BATCH = 5000
MOST_SECONDS_TO_STOP = 1.0
Line = tuple[bool | None, str]


def rate(work: Callable[[], object]) -> float:
    """Calls a second, with warm caches, in the best of five rounds."""
    work()
    timer = timeit.Timer(work)
    calls, _ = timer.autorange()
    return calls / min(timer.repeat(5, calls))


def scoring(reference: Path) -> Iterator[Line]:
    problem, other = joinbench.load(), None
    if reference.exists():
        exported = subprocess.check_output([sys.executable, "-m", "joinbench", "instance"])
        other = runpy.run_path(str(reference))["Instance"].from_export(json.loads(exported))
    results = joinbench.compare(problem, list(TARGETS), simulate=False, progress=False)
    for name, (least_ratio, least_rate) in TARGETS.items():
        plan = results.plan(name)
        ours = rate(partial(problem.cost, plan))
        text = f"cost of {name}'s plan: {ours:,.0f} a second"
        if other is None:
            yield ours >= least_rate, f"{text}; the target is {least_rate:,}"
        else:
            rescore = partial(other.rescore_parts if "parts" in plan else other.rescore, plan)
            ratio, agrees = ours / rate(rescore), math.isclose(rescore(), problem.cost(plan))
            yield (
                agrees and ratio >= least_ratio,
                f"{text}, {ratio:.1f} times the reference; the target is {least_ratio}",
            )
        yield (
            None,
            f"costs of {BATCH:,} such plans: {BATCH * rate(partial(problem.costs, [plan] * BATCH)):,.0f} a second",
        )


def seconds_to_stop(work: Callable[[], object], after: float) -> float:
    """The time from Ctrl-C to `KeyboardInterrupt`, or 0 if the work had ended by then."""
    timer = threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT])
    due = time.monotonic() + after
    try:
        timer.start()
        work()
        timer.cancel()
        timer.join()
    except KeyboardInterrupt:
        return time.monotonic() - due
    return 0.0


def stopping() -> Iterator[Line]:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    large = {"network.nodes": 100_000, "network.radius": 0.05}
    works: dict[str, Callable[[], object]] = {
        "compare": lambda: joinbench.compare(joinbench.load(), progress=False),
        "lifetime": lambda: joinbench.lifetime(joinbench.load(), progress=False),
        "a sweep of 100,000 nodes": lambda: joinbench.sweep(None, "split", set=large, seeds=9, progress=False),
    }
    for name, work in works.items():
        slowest = max(seconds_to_stop(work, after) for after in (0.05, 0.5, 2.0))
        yield slowest < MOST_SECONDS_TO_STOP, f"Ctrl-C stops {name} within {slowest:.2f} s"


def main() -> int:
    missed = False
    for lines in (scoring(Path(*sys.argv[1:2], "reference.py")), stopping()):
        for is_met, text in lines:
            print({True: "met   ", False: "MISSED", None: "      "}[is_met], text, flush=True)
            missed |= is_met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

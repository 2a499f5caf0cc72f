"""Threads, processes and signals. Nothing here is timed: `make bench-python` measures how soon Ctrl-C acts."""

import doctest
import multiprocessing
import pickle
import signal
import subprocess
import sys
import time

import joinbench
import pytest

# Each of these would take far longer than a test may.
ENDLESS = {
    "planner": "joinbench.compare(joinbench.load(), 'brute-force', progress=say)",
    "sweep": "joinbench.sweep(None, 'brute-force', seeds=100, progress=say)",
    "function": "joinbench.compare(small, lambda *_: (say(), time.sleep(1000)))",
    "batch": "plan = joinbench.compare(small, 'naive').plan(0); say(); small.costs([plan] * 10**7)",
}
PATIENCE = 120


def work(problem):
    results = joinbench.compare(problem, ["centroid", "graph-dp"], simulate=False)
    return results, problem.costs([results.plan("graph-dp")] * 50)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_process_works_after_its_parent_has(method, field):
    _, costs = work(field)
    with multiprocessing.get_context(method).Pool(1) as pool:
        results, their_costs = pool.apply_async(work, [field]).get(PATIENCE)
    assert their_costs.tolist() == costs.tolist()
    assert results.figure("maps").svg.startswith("<svg")


def test_a_panic_is_an_ordinary_exception(six):
    unpickle, (data,) = six.__reduce__()
    with pytest.raises(RuntimeError, match="every node needs an id"):
        unpickle(data.replace(b'"ids":["r",', b'"ids":['))


def test_an_invalid_plan_crosses_processes():
    assert isinstance(pickle.loads(pickle.dumps(joinbench.InvalidPlan("why"))), joinbench.InvalidPlan)


@pytest.mark.parametrize("case", ENDLESS)
def test_ctrl_c_interrupts_and_leaves_the_package_usable(case):
    """The script interrupts itself from a second thread, which runs only if the work has released the GIL."""
    script = f"""
import os, signal, threading, time, joinbench
signal.signal(signal.SIGINT, signal.default_int_handler)
small = joinbench.load(set={{"network.nodes": 100, "network.radius": 2}})
timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
say = lambda *_: timer.ident or timer.start()
try:
    {ENDLESS[case]}
except KeyboardInterrupt:
    print(joinbench.compare(small, "naive").to_dict()["runs"][0]["status"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=PATIENCE, text=True) == "feasible\n"


def test_the_command_ends_as_the_binary_does(tmp_path):
    words = [sys.executable, "-m", "joinbench"]
    failed = subprocess.run([*words, "compare", "missing.toml"], check=False, capture_output=True, text=True)
    assert (failed.returncode, failed.stderr[:19]) == (1, "error: missing.toml")

    started = tmp_path / "started"
    line = [*words, "compare", "--set=network.nodes=100", "--set=network.radius=2", "--planners=mine"]
    # A background job ignores Ctrl-C, and its children would too unless it has a handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*line, f"--command=mine=touch '{started}'; sleep 1000"]) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT


def test_the_package_docstring_is_true():
    assert doctest.testmod(joinbench) == (0, 4)

import functools
import pickle
import runpy
import threading

import joinbench
import pytest

PLAN = {"region": ["a", "b"], "entry_r": "a", "entry_s": "a"}


def fixed(problem, search, entry="a"):
    return PLAN | {"entry_r": entry}


@joinbench.planner(warm_starts=["fixed", "split"])
def follower(problem, search):
    region, open_plan = search.warm_starts
    assert region["region"] == PLAN["region"]
    return open_plan


def runs(*arguments, **keywords):
    return {run["planner"]: run for run in joinbench.compare(*arguments, **keywords).to_dict()["runs"]}


def test_a_function_is_scored_and_simulated_under_its_name(six):
    other = functools.partial(fixed, entry="b")
    found = runs(six, [fixed, other, "fixed:entry=b", lambda *_: PLAN, joinbench.planner(fixed, name="ours")])
    assert list(found) == ["fixed", "fixed:entry=b", "lambda", "ours"]
    assert found["fixed"]["cost"] == six.cost(PLAN)
    assert found["fixed"]["simulated"]["transmissions"] == pytest.approx(six.cost(PLAN), rel=0.05)
    assert runs(six, [fixed, "fixed:entry=b"])["fixed:entry=b"]["cost"] == six.cost(PLAN | {"entry_r": "b"})


def test_failures_are_rows(six):
    def broken(problem, search):
        return 1 / 0

    def invalid(problem, search):
        return PLAN | {"region": ["nowhere"]}

    def silent(problem, search):
        pass

    found = runs(six, [broken, invalid, silent, "graph-dp"])
    assert [run["status"] for run in found.values()] == ["failed", "failed", "failed", "optimal"]
    assert found["broken"]["reason"] == "ZeroDivisionError: division by zero"
    assert "in broken\n    return 1 / 0" in found["broken"]["stderr"]
    assert "ZeroDivisionError" in repr(joinbench.compare(six, broken))
    assert "nowhere" in found["invalid"]["reason"] and "no plan" in found["silent"]["reason"]


def test_faulty_planners_are_refused_before_any_runs(six):
    for planners, fault in [
        (["graf-dp"], "graph-dp"),
        ([joinbench.planner(fixed, name="split")], "already named"),
        ([joinbench.planner(fixed, warm_starts="splat")], "split"),
    ]:
        with pytest.raises(ValueError, match=fault):
            joinbench.compare(six, planners)


def test_the_search_keeps_limits_and_improvements(six):
    def patient(problem, search):
        assert (search.seed, threading.current_thread()) == (1, threading.main_thread())
        search.improved(PLAN | {"entry_r": "b"})
        search.improved(PLAN)
        while not search.should_stop():
            search.count(3)

    run = runs(six, patient, work_limit=30)["patient"]
    assert (run["status"], run["evaluations"]) == ("time-limit", 30)
    assert [point["cost"] for point in run["trace"][:2]] == six.costs([PLAN | {"entry_r": "b"}, PLAN]).tolist()
    run = runs(six, patient, time_limit=0.05)["patient"]
    assert (run["status"], run["cost"]) == ("time-limit", six.cost(PLAN))


def test_warm_starts_are_plans(six):
    found = runs(six, [fixed, "split", pickle.loads(pickle.dumps(follower))])
    assert found["follower"]["cost"] == found["split"]["cost"]


def test_a_planner_may_use_the_whole_package_on_one_thread(six):
    def nested(problem, search):
        copy = pickle.loads(pickle.dumps(problem))
        plan = joinbench.compare(problem, "graph-dp").plan("graph-dp")
        assert problem.costs([plan]) == copy.cost(plan)
        return plan

    table = joinbench.sweep(six, [nested, "graph-dp"], over={"query.selectivity": [0.01, 0.5]}).to_pandas()
    assert table.cost[::2].tolist() == table.cost[1::2].tolist()
    assert runs(six, nested, threads=1)["nested"]["cost"] > 0


def test_the_example_improves_on_its_start_and_repeats(field, examples):
    annealer = runpy.run_path(str(examples / "annealer.py"))["annealer"]
    first, again = (runs(field, ["sink-region", annealer], work_limit=2000, simulate=False) for _ in range(2))
    assert first["annealer"]["cost"] == again["annealer"]["cost"] < first["sink-region"]["cost"]

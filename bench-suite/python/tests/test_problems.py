import math
import pickle
import shutil

import joinbench
import networkx as nx
import numpy as np
import pandas as pd
import pytest

QUERY = {
    "sink": {"node": 4},
    "selectivity": 0.01,
    "r": {"nodes": [0], "tuples": 100, "window": 10},
    "s": {"nodes": [1], "tuples": 50, "window": 10},
}
LINE = np.column_stack([np.arange(5), np.zeros(5)])
CHAIN = [[0, 1], [1, 2], [2, 3], [3, 4]]
PLAN = {"region": [2, 3], "entry_r": 2, "entry_s": 2}
# R goes 2 hops and S 1, both cross one link, and 15 results go 1.5 hops.
TERMS = {"route_r": 200, "route_s": 50, "spread": 150, "results": 22.5, "fetch": 0}
COST = sum(TERMS.values())


def line(**changes):
    return joinbench.from_arrays(**{"positions": LINE, "radius": 1, "memory": 10, "query": QUERY} | changes)


def test_every_constructor_gives_the_cost_found_by_hand():
    table = pd.DataFrame(CHAIN, columns=["src", "dst"]).assign(pdr=1.0)
    problems = [
        line(),
        line(positions=None, radius=None, links=CHAIN),
        joinbench.from_pandas(table, memory=10, query=QUERY),
        joinbench.from_pandas(table.astype(float).groupby(["src", "dst"]).mean(), memory=10, query=QUERY),
        joinbench.from_networkx(nx.path_graph(5), memory=10, query=QUERY),
        joinbench.from_networkx(line().to_networkx(), query=QUERY),
    ]
    assert [problem.terms(PLAN) for problem in problems] == [pytest.approx(TERMS)] * 6


def test_a_link_costs_its_expected_transmissions():
    both_ways = CHAIN + [ends[::-1] for ends in CHAIN]
    ratios = [0.8] * 4 + [0.5] * 4
    graph = nx.DiGraph((a, b, {"weight": np.float32(ratio)}) for (a, b), ratio in zip(both_ways, ratios, strict=True))
    problems = [
        line(radius=None, links=both_ways, pdr=ratios),
        line(radius=None, links=CHAIN, etx=[2.5] * 4),
        joinbench.from_networkx(graph, set={"network.link_columns": "pdr=weight"}, memory=10, query=QUERY),
        joinbench.from_networkx(graph, columns="pdr=weight", memory=10, query=QUERY),
    ]
    assert [problem.route_cost(0, 4) for problem in problems] == [10] * 4
    with pytest.raises(ValueError, match="graph: .*etx=weight"):
        joinbench.from_networkx(graph, memory=10, query=QUERY)


def test_column_numbers_are_no_link():
    problem = joinbench.from_pandas(pd.DataFrame([[0, 2], [2, 1], [1, 4]]), memory=10, query=QUERY)
    assert problem.route(0, 1) == ["0", "2", "1"]


def test_nodes_have_their_own_resources():
    problem = line(memory=[0, 0, 5, 15, 0], battery=np.arange(1, 6))
    assert (problem.memories.tolist(), problem.batteries.tolist()) == ([0, 0, 5, 15, 0], [1, 2, 3, 4, 5])
    assert problem.terms(PLAN)["results"] == pytest.approx(15 * 1.25)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("positions", {"positions": LINE.T}),
        ("positions", {"positions": np.empty((0, 2))}),
        ("positions", {"positions": [[0, 0], [1]]}),
        ("positions", {"positions": [["a", "b"]]}),
        ("positions", {"positions": LINE + 1j}),
        (r"positions\[0, 0\] is nan", {"positions": LINE * np.nan}),
        ("ids", {"ids": list("abcd")}),
        ("ids", {"ids": list("abcda")}),
        ("ids", {"ids": [0, 1, 2, 3, np.nan]}),
        ("memory", {"memory": [1, 2]}),
        ("memory", {"memory": -1}),
        (r"memory\[4\]", {"memory": [10, 10, 10, 10, 0.5]}),
        ("battery", {"battery": np.zeros(5)}),
        ("radius", {"radius": math.inf}),
        ("radius", {"links": CHAIN}),
        ("links", {"radius": None, "links": [[0, 5]]}),
        ("links", {"radius": None, "links": [[0, -1]]}),
        ("links", {"radius": None, "positions": None, "links": [[0, 10**11]]}),
        ("pdr", {"radius": None, "links": CHAIN, "pdr": [1, 1, 1, 90]}),
        ("etx", {"radius": None, "links": CHAIN, "etx": [1, 1]}),
        ("query.sink", {"query": QUERY | {"sink": None}}),
    ],
)
def test_a_bad_argument_is_named(name, changes):
    with pytest.raises(ValueError, match=f"^{name}"):
        line(**changes)


def test_overrides_may_be_text_or_values():
    forms = [
        {"network.nodes": "200", "network.radius": "1.5", "query.sink": "[5, 5]"},
        {"network": {"nodes": np.int64(200), "radius": 1.5}, "query.sink": np.array([5, 5])},
    ]
    first, second = (joinbench.load(set=form) for form in forms)
    assert first.scenario == second.scenario and len(first.ids) == 200
    with pytest.raises(ValueError, match="radios.*radius"):
        joinbench.load(set={"network.radios": 1})


def test_a_network_that_falls_apart_warns():
    with pytest.warns(UserWarning, match="the sink is cut off"):
        line(positions=LINE + [[0, 0], [0, 0], [0, 0], [0, 0], [9, 0]], query=QUERY | {"sink": [13, 0]})


def test_arrays_are_read_only_and_made_once(field):
    for name in ("ids", "positions", "links", "link_costs", "memories", "batteries"):
        array = getattr(field, name)
        assert array is getattr(field, name)
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert not any(table.flags.writeable for table in field.hop_tables)


def test_arrays_and_routes_agree_with_the_command(field, command):
    exported = command("instance", on_field=True)
    assert field.query == exported["query"]
    assert field.ids[field.links].tolist() == exported["links"]
    assert field.positions.tolist() == [[node["x"], node["y"]] for node in exported["nodes"]]
    for name, table in field.hop_tables._asdict().items():
        assert dict(zip(field.ids, table, strict=True)) == exported["hop_tables"][name]
    assert field.route("17", 42) == command("route", "17", "42", "--json", on_field=True)["path"]
    assert field.neighbours("17") == sorted(field.to_networkx()["17"], key=field.index)
    with pytest.raises(ValueError, match="nowhere"):
        field.route_cost("17", "nowhere")


def test_costs_are_those_of_the_comparison(field, compared):
    runs = compared.to_dict()["runs"]
    plans = [compared.plan(run["planner"]) for run in runs]
    assert field.costs(plans * 100).tolist() == pytest.approx([run["cost"] for run in runs] * 100)
    assert [field.cost(run) for run in runs] == field.costs(iter(plans)).tolist()
    assert field.costs([]).shape == (0,)


def test_a_plan_may_hold_numpy_values_and_sets():
    problem = line()
    for region in (problem.ids[[2, 3]], np.array([2.0, 3.0]), {"2", "3"}, range(2, 4)):
        assert problem.cost({"region": region, "entry_r": np.int64(2), "entry_s": np.str_("2")}) == COST


def test_an_invalid_plan_says_what_is_wrong():
    endless = []
    endless.append(endless)
    faults = {
        "nowhere": PLAN | {"region": ["nowhere"]},
        "connected": PLAN | {"region": [2, 4]},
        "entry_s": {"region": [2, 3], "entry_r": 2},
        "region": PLAN | {"region": "23"},
        "NaN": PLAN | {"entry_r": math.nan},
        "nested": PLAN | {"region": endless},
        "object": PLAN | {"region": object()},
        "dictionary": [2, 3],
        "twice": {"parts": [{"share": 1, "stores": {2: {}, "2": {}}, "r": {"entry": 2}, "s": {"entry": 2}}]},
        "length 3": {"parts": [{"share": 1, "stores": {}, "r": {"tree": [[1, 2, 3]]}, "s": {}}]},
    }
    problem = line()
    for fault, plan in faults.items():
        with pytest.raises(joinbench.InvalidPlan, match=fault):
            problem.cost(plan)
    with pytest.raises(joinbench.InvalidPlan, match=r"plans\[1\]: .*nowhere"):
        problem.costs([PLAN, faults["nowhere"]])
    assert problem.costs([*faults.values(), PLAN], invalid=math.inf).tolist() == [math.inf] * len(faults) + [COST]


def test_the_best_quotas_are_the_best_of_all():
    problem = line(memory=7)
    flows = {"r": {"entry": 1, "tree": [[1, 2]]}, "s": {"entry": 2, "tree": [[2, 3]]}}

    def plan(r, s):
        return {"parts": [{"share": 1, "stores": {1: {"s": 10 - s}, 2: {"r": r, "s": s}, 3: {"r": 10 - r}}} | flows]}

    least = problem.costs((plan(r, s) for r in range(11) for s in range(11)), invalid=math.inf).min()
    assert problem.cost(problem.best_quotas(**flows)) == pytest.approx(least)
    with pytest.raises(joinbench.InvalidPlan, match="room"):
        problem.best_quotas({"entry": 1}, {"entry": 2})


def test_a_pickled_problem_needs_no_file(examples, tmp_path):
    for name in ("six-nodes.toml", "six-nodes.csv"):
        shutil.copy(examples / name, tmp_path)
    (tmp_path / "readings.csv").write_text("time,node,value\n1,r,5\n2,s,5\n3,s,6\n4,r,6\n")
    (tmp_path / "resources.csv").write_text("id,memory,battery\na,30,5\n")
    files = {"readings.file": "readings.csv", "readings.predicate": "equal", "network.resources": "resources.csv"}
    problem = joinbench.load(tmp_path / "six-nodes.toml", set=files)
    shutil.rmtree(tmp_path)
    copy = pickle.loads(pickle.dumps(problem))
    assert (copy.scenario, copy.query, copy.memories.max()) == (problem.scenario, problem.query, 30)
    assert joinbench.compare(copy, "graph-dp").to_dict()["runs"][0]["simulated"]["results"] == 2


def test_readings_come_from_a_table(tmp_path):
    readings = pd.DataFrame({"time": [1, 2, 3], "node": [0, 1, 1], "value": [20.5, 20.5, 19.0]})
    joinbench.compare(line(readings=readings, set={"readings.predicate": "equal"}), "graph-dp").save(tmp_path, dpi=36)
    assert len(pd.read_csv(tmp_path / "joined.csv")) == 1

#!/usr/bin/env python3
"""The best region by HiGHS on a textbook model, against graph-dp. It fails if their costs disagree.

Needs the packages of requirements.txt. Set JOINBENCH to use a binary that is already built.
"""
import argparse
import json
import math
import sys
import time
from dataclasses import dataclass
from typing import Any

from commands import execute, joinbench_binary, overrides
from highspy import Highs, HighsModelStatus

# The paper's field and query with fewer nodes. A region needs eight of them.
SETTINGS = ["network.routing=shortest", "network.memory=2000", "query.selectivity=1e-4"]
SIDE, DEGREE = 10, 10
TOLERANCE = 1e-6

Instance = dict[str, Any]


@dataclass
class Answer:
    """The least cost found, which is infinite if there is none, and a bound on every region's."""
    cost: float
    bound: float

    def is_proven(self) -> bool:
        return self.bound >= self.cost * (1 - TOLERANCE)


def flow_model(instance: Instance, size: int) -> Highs:
    """The cheapest region of `size` nodes. R's entry sends each a unit of flow, which keeps them connected."""
    query, hops = instance["query"], instance["hop_tables"]
    workload, nodes = query["workloads"][0], [node["id"] for node in instance["nodes"]]
    model = Highs()
    model.silent()
    chosen = {node: model.addBinary(obj=workload["results"] * hops["to_sink"][node] / size) for node in nodes}
    entries = [{node: model.addBinary(obj=query[table]["tuples"] * hops[f"from_{table}"][node]) for node in nodes}
               for table in "rs"]
    model.changeObjectiveOffset(workload["per_link"] * (size - 1))
    model.addConstr(model.qsum(chosen.values()) == size)
    for entry in entries:
        model.addConstr(model.qsum(entry.values()) == 1)
        model.addConstrs(entry[node] <= chosen[node] for node in nodes)
    inflow: dict[str, list[Any]] = {node: [] for node in nodes}
    outflow: dict[str, list[Any]] = {node: [] for node in nodes}
    for a, b in instance["links"]:
        for start, end in (a, b), (b, a):
            flow = model.addVariable()
            outflow[start].append(flow)
            inflow[end].append(flow)
    for node in nodes:
        arriving, leaving = model.qsum(inflow[node]), model.qsum(outflow[node])
        model.addConstr(arriving + size * entries[0][node] == leaving + chosen[node])
        model.addConstr(arriving <= (size - 1) * chosen[node])
    return model


def solve(instance: Instance, limit: float) -> tuple[Answer, float]:
    """The answer, and the solver's CPU seconds. The cost has a mean over the region, so each size has its own model.

    Sizes rise until crossing the region alone costs more than the best so far, which also cuts off each search.
    """
    workload = instance["query"]["workloads"][0]
    best, seconds = math.inf, 0.0
    for size in range(workload["least_size"], len(instance["nodes"]) + 1):
        crossing = workload["per_link"] * (size - 1)
        if crossing >= best:
            break
        model = flow_model(instance, size)
        options = {"threads": 1, "mip_rel_gap": 0.0, "objective_bound": best, "time_limit": max(limit - seconds, 0.0)}
        for option, value in options.items():
            model.setOptionValue(option, value)
        started = time.process_time()
        model.run()
        seconds += time.process_time() - started
        best = min(best, model.getInfo().objective_function_value if model.getSolution().value_valid else math.inf)
        match model.getModelStatus():
            case HighsModelStatus.kTimeLimit:
                return Answer(best, crossing), seconds
            case HighsModelStatus.kOptimal | HighsModelStatus.kInfeasible | HighsModelStatus.kObjectiveBound:
                continue
            case status:
                sys.exit(f"HiGHS ended with {status.name}")
    return Answer(best, best), seconds


def verdict(peer: Answer, ours: Answer) -> str:
    if max(peer.bound, ours.bound) > min(peer.cost, ours.cost) * (1 + TOLERANCE):
        sys.exit(f"a cost lies below a bound: HiGHS has {peer}, and graph-dp has {ours}")
    if peer.is_proven() and ours.is_proven():
        return "both prove it"
    unproven = [name for name, answer in [("HiGHS", peer), ("graph-dp", ours)] if not answer.is_proven()]
    return f"no proof from {' or '.join(unproven)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nodes", type=int, nargs="+", default=[50, 100, 250])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--time-limit", type=float, default=60, help="HiGHS's seconds for each instance")
    options, binary = parser.parse_args(), joinbench_binary()
    print(f"{'nodes':>5}{'seed':>5}{'HiGHS cost':>12}{'CPU s':>8}{'graph-dp cost':>15}{'CPU s':>8}")
    for nodes in options.nodes:
        radius = round(SIDE * math.sqrt(DEGREE / (math.pi * nodes)), 2)
        for seed in options.seeds:
            scenario = overrides(*SETTINGS, f"network.nodes={nodes}", f"network.radius={radius}", f"network.seed={seed}")
            peer, peer_seconds = solve(json.loads(execute(binary, "instance", *scenario)[0]), options.time_limit)
            report, seconds = execute(binary, "compare", "--planners", "graph-dp", "--no-simulate", "--json", *scenario)
            run = json.loads(report)["runs"][0]
            ours = Answer(run["cost"], run["lower_bound"])
            print(f"{nodes:5}{seed:5}{peer.cost:12,.0f}{peer_seconds:8.2f}{ours.cost:15,.0f}{seconds:8.3f}",
                  f" {verdict(peer, ours)}", flush=True)
    print("\nHiGHS's time is the solver's alone. graph-dp's is that of the whole command, with its hop tables.")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""An outside planner: it reads the instance on stdin and prints a plan on stdout.

    joinbench compare --command mine='python3 examples/outside_planner.py'

Both tables enter at one node, and the region grows from there toward the sink.
"""
import heapq
import json
import sys
from typing import Any

Json = dict[str, Any]


def grow(entry: str, size: int, neighbours: dict[str, list[str]], to_sink: dict[str, int]) -> list[str]:
    """A connected region that always takes the neighbour nearest the sink."""
    region: list[str] = []
    frontier, seen = [(0, entry)], {entry}
    while len(region) < size:
        _, node = heapq.heappop(frontier)
        region.append(node)
        for other in set(neighbours[node]) - seen:
            seen.add(other)
            heapq.heappush(frontier, (to_sink[other], other))
    return region


def plan(instance: Json) -> Json:
    query, hops = instance["query"], instance["hop_tables"]
    neighbours: dict[str, list[str]] = {node["id"]: [] for node in instance["nodes"]}
    for a, b in instance["links"]:
        neighbours[a].append(b)
        neighbours[b].append(a)
    # A stream has one workload. Static tables have one for each table that could be stored.
    workload = min(query["workloads"], key=lambda workload: workload["least_size"])

    def cost_of_joining_at(node: str) -> float:
        routes = sum(query[name]["weight"] * query[name]["tuples"] * hops[f"from_{name}"][node] for name in "rs")
        return float(routes + workload["results"] * hops["to_sink"][node])

    entry = min(neighbours, key=cost_of_joining_at)
    region = grow(entry, workload["least_size"], neighbours, hops["to_sink"])
    return {"format": 1, "stored": workload["stored"], "entry_r": entry, "entry_s": entry, "region": region}


if __name__ == "__main__":
    print(json.dumps(plan(json.load(sys.stdin.buffer))))

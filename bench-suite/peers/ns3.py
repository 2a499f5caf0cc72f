#!/usr/bin/env python3
"""Hops per CPU-second of ns-3, and of joinbench's simulator over one round of the built-in scenario.

Needs g++ and Debian's libns3-dev and libgsl-dev. Set JOINBENCH to use a binary that is already built.
"""
import argparse
import json
import statistics
import tempfile
from pathlib import Path

from commands import HERE, execute, joinbench_binary, overrides

# Greedy forwarding alone gets far at this radius. Shorter flows would slow ns-3.
RADIUS = 0.18
PACKETS = 30_000
SHADOWING = ["network.shadowing.sigma=4", "energy.metres_per_unit=600", "network.routing=etx"]
# Each is a label, a planner and changes to the scenario.
CASES = [
    ("region, heuristic", "heuristic", []),
    ("region, graph-dp", "graph-dp", []),
    ("open plan, split", "split", []),
    ("retransmissions, link_loss 0.1", "graph-dp", ["failures.link_loss=0.1"]),
    ("retransmissions, shadowing", "heuristic", SHADOWING),
]
CAVEAT = """ns-3 schedules an event for each hop; joinbench models no timing or collisions.
ns-3's time is its event loop alone. joinbench's includes making the tuples, routing, the join and its check."""


def ns3_rate(binary: str, folder: Path) -> float:
    """The best of three runs."""
    nodes = json.loads(execute(binary, "instance", *overrides(f"network.radius={RADIUS}"))[0])["nodes"]
    field, program = folder / "field.txt", folder / "greedy"
    field.write_text("".join(f"{node['x']} {node['y']}\n" for node in nodes))
    execute("g++", "-std=c++17", "-O3", "-DNDEBUG", HERE / "greedy.cc", "-o", program, "-lns3-network", "-lns3-core")
    runs = (execute(program, field, RADIUS, PACKETS)[0].split() for _ in range(3))
    return max(int(hops) / float(seconds) for hops, seconds in runs)


def one_round(binary: str, folder: Path, planner: str, settings: list[str], repeats: int) -> tuple[int, float]:
    """The hops of a round, and the median of what it adds to the CPU seconds of `score`."""
    options, plan = [*overrides(*settings), "--json"], folder / "plan.json"
    planned, _ = execute(binary, "compare", "--planners", planner, "--no-simulate", *options)
    run = json.loads(planned)["runs"][0]
    keys = ["parts"] if "parts" in run else ["region", "entry_r", "entry_s"]
    plan.write_text(json.dumps({"format": 2 if "parts" in run else 1} | {key: run[key] for key in ["stored", *keys]}))
    score = [binary, "score", plan, *options]
    hops = json.loads(execute(*score)[0])["runs"][0]["simulated"]["transmissions"]
    return hops, statistics.median(execute(*score)[1] - execute(*score, "--no-simulate")[1] for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=25, help="pairs of runs, with the round and without")
    repeats, binary = parser.parse_args().repeats, joinbench_binary()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = ns3_rate(binary, folder)
        print(f"{'':32}{'hops':>10}{'CPU ms':>8}{'million/s':>11}{'ratio':>7}")
        print(f"{'ns-3, greedy forwarding':50}{peer / 1e6:11.2f}")
        for label, planner, settings in CASES:
            hops, seconds = one_round(binary, folder, planner, settings, repeats)
            rate = hops / seconds
            print(f"{label:32}{hops:10,}{seconds * 1e3:8.1f}{rate / 1e6:11.1f}{rate / peer:6.0f}x", flush=True)
    print(f"\n{CAVEAT}")


if __name__ == "__main__":
    main()

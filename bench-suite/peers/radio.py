#!/usr/bin/env python3
"""Replays five planners' plans in ns-3, from a light load up to collapse. See docs/radio.md.

Needs g++, Debian's libns3-dev, libgsl-dev and nlohmann-json3-dev, and the packages of requirements.txt.
Set JOINBENCH to use a binary that is already built.
"""
import argparse
import json
import math
import os
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import tomllib
from commands import HERE, execute, joinbench_binary
from radio_report import LOSS, Curve, Point, draw, tables

PLANNERS = ["base-station", "heuristic", "graph-dp", "split", "partition"]
SEEDS = [1, 2, 3]
TUPLES = 1500
# Loads are shares of the highest rate that the airtime allows.
LIGHT_LOAD = 0.005
LOADS = [0.1, 0.2, 0.3, 0.45, 0.65, 1.0, 1.5, 2.5]
COLLAPSED = 0.5
BISECTIONS = 3
JITTER_MS = 100
NS3_LIBRARIES = ["-lns3-lr-wpan", "-lns3-spectrum", "-lns3-network", "-lns3-core"]


def export(binary: str, folder: Path, scenario: Path) -> list[tuple[Curve, Path]]:
    """Each planner's cost and highest rate on a scenario, and the file of its flows."""
    exported = []
    for planner in PLANNERS:
        if planner == "heuristic" and "links" in tomllib.loads(scenario.read_text())["network"]:
            continue
        path = folder / f"{scenario.stem}-{planner}.json"
        execute(binary, "plan", scenario, "--planner", planner, "--flows", path)
        flows = json.loads(path.read_text())
        curve = Curve(scenario.stem, planner, flows["cost"], flows["measures"]["max_rate"])
        exported.append((curve, path))
    return exported


def replay(program: Path, flows: Path, curve: Curve, load: float, *options: str) -> Point:
    """The runs of every seed at one load."""
    def run(seed: int) -> Any:
        rate = f"--rate={load * curve.max_rate}"
        return json.loads(execute(program, flows, rate, f"--tuples={TUPLES}", f"--seed={seed}", *options)[0])

    runs = [run(seed) for seed in SEEDS]
    frames = statistics.mean(run["frames_a_round"] for run in runs) / curve.cost
    return Point(load, frames, [run["delivered"] for run in runs])


def measure(program: Path, exported: tuple[Curve, Path]) -> Curve:
    """Raises the load until the plan collapses, and then closes in on where it starts to lose results."""
    curve, flows = exported
    at = partial(replay, program, flows, curve)
    curve.points = [at(LIGHT_LOAD)]
    curve.jittered_frames = at(LIGHT_LOAD / 10, f"--jitter={JITTER_MS}").frames
    for load in LOADS:
        curve.points.append(at(load))
        if curve.points[-1].mean < COLLAPSED:
            break
    for _ in range(BISECTIONS):
        if bracket := curve.bracket(LOSS):
            curve.points.append(at(math.sqrt(bracket[0].load * bracket[1].load)))
            curve.points.sort(key=lambda point: point.load)
    print(f"replayed {curve.planner} on {curve.network}", flush=True)
    return curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("results/radio"), help="the folder for the results")
    out, binary = parser.parse_args().out, joinbench_binary()
    out.mkdir(parents=True, exist_ok=True)
    program = out.resolve() / "replay"
    execute("g++", "-std=c++17", "-O2", HERE / "replay/main.cc", "-o", program, *NS3_LIBRARIES)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        scenarios = sorted((HERE / "networks").glob("*.toml"))
        plans = [plan for scenario in scenarios for plan in export(binary, Path(name), scenario)]
        curves = list(pool.map(partial(measure, program), plans))
    (out / "radio.json").write_text(json.dumps({"format": 1, "curves": [*map(asdict, curves)]}, indent=1))
    (out / "radio.md").write_text(tables(curves))
    draw(curves, out / "radio")
    print(f"\n{tables(curves)}\nWrote {out}/radio.png, radio.pdf, radio.md and radio.json")


if __name__ == "__main__":
    main()

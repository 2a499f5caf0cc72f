"""Chooses the suite's instances from several hundred candidates, and prints instances.toml.

    python3 bench-suite/instances/choose.py target/release/joinbench .bench/candidates

Each candidate is tried with a few planners under their own budgets of work, so the choice does not
depend on the machine. The trials are kept in the folder, and an interrupted run continues there.
The choice does depend on the planners, so a later build proposes instances for a later suite. It
must never replace an instance that has been released.
"""

import argparse
import json
import math
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from candidates import TRACKS, Candidate, Table, candidate

# Few regions are hard to prove, so that track needs more candidates.
CANDIDATES = {"region": 120, "any": 80, "equal": 80, "lifetime": 80}
INSTANCES_A_TRACK = 16
# Each track's best planner comes last.
PLANNERS = {
    "region": ["median", "heuristic", "gradient", "graph-dp"],
    "any": ["graph-dp", "split"],
    "equal": ["graph-dp", "ght", "partition"],
    "lifetime": ["graph-dp", "rotation:batches=6"],
}
LEAST_CONNECTED = 0.7
# Merit runs from 0 to 3.5. A feature's value that no chosen instance has is worth more than that,
# and one that is repeated costs a little for each instance that has it.
NEW_VALUE, REPEATED_VALUE = 4.0, 0.2


@dataclass
class Trial:
    candidate: Candidate
    # How far the nearest rival is behind the best planner, as the logarithm of their ratio.
    spread: float
    # How far the best plan is from the bound, and then the work that the best planner took.
    hardness: tuple[float, int]
    # Whether the best plan beats sending everything to the sink.
    pays: bool


def run(program: Path, folder: Path, each: Candidate) -> Table:
    """What `compare` or `lifetime` prints, or nothing if the network cannot serve the query."""
    scenario, saved = folder / f"{each.name}.toml", folder / f"{each.name}.json"
    if not saved.exists():
        scenario.write_text(each.toml())
        command = ["lifetime"] if each.track == "lifetime" else ["compare", "--no-simulate"]
        planners = ",".join(["base-station", *PLANNERS[each.track]])
        done = subprocess.run(
            [str(program), *command, str(scenario), "--json", "--planners", planners],
            capture_output=True,
            text=True,
            check=False,
            env=os.environ | {"RAYON_NUM_THREADS": "1"},
        )
        print(each.name, done.stderr.strip() if done.returncode else "", file=sys.stderr)
        saved.with_suffix(".part").write_text(done.stdout or "{}")
        saved.with_suffix(".part").replace(saved)
    report: Table = json.loads(saved.read_text())
    return report


def judge(each: Candidate, report: Table) -> Trial | None:
    """Lower is better for every value here, so a lifetime counts by its reciprocal."""
    if not report or report["network"]["connected"] < LEAST_CONNECTED * each.nodes:
        return None
    base_station, *rivals, best = report["runs"]
    if best["cost"] is None:
        return None

    def value(row: Table) -> float:
        if each.track == "lifetime":
            return 1 / float(row["lifetime"]["first_death"])
        return float(row["cost"])

    if each.track == "lifetime":
        bound = 1 / report["ceiling_within_memory"]
    else:
        bound = report["lower_bound" if each.track == "region" else "bound"]
    nearest = min(value(row) for row in rivals if row["cost"] is not None)
    gap = round(value(best) / bound - 1, 6)
    spread = abs(math.log(nearest / value(best)))
    return Trial(each, spread, (gap, best["evaluations"]), value(best) < value(base_station))


def choose(trials: list[Trial]) -> list[Trial]:
    """Takes, in turn, the trial with the most merit and the features that are rarest so far."""

    def merit(trial: Trial) -> float:
        less_spread = sum(other.spread < trial.spread for other in trials)
        easier = sum(other.hardness < trial.hardness for other in trials)
        return (less_spread + 2 * easier) / len(trials) + trial.pays / 2

    def worth(trial: Trial) -> float:
        counts = [taken[feature] for feature in trial.candidate.features.items()]
        return merit(trial) + NEW_VALUE * counts.count(0) - REPEATED_VALUE * sum(counts)

    taken: Counter[tuple[str, object]] = Counter()
    chosen: list[Trial] = []
    while len(chosen) < INSTANCES_A_TRACK:
        chosen.append(max((trial for trial in trials if trial not in chosen), key=worth))
        taken.update(chosen[-1].candidate.features.items())
    return sorted(chosen, key=lambda trial: (trial.candidate.nodes, trial.candidate.name))


def main() -> None:
    parser = argparse.ArgumentParser(description="Chooses the suite's instances.")
    parser.add_argument("program", type=Path, help="a release build of joinbench")
    parser.add_argument("folder", type=Path, help="where the candidates and their trials are kept")
    parser.add_argument("--track", choices=TRACKS, action="append", help="default: all")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    def attempt(each: Candidate) -> Trial | None:
        return judge(each, run(args.program.resolve(), args.folder, each))

    print("# The standard suite, as choose.py chose it. An instance never changes.")
    for track in args.track or TRACKS:
        candidates = [candidate(track, seed) for seed in range(1, CANDIDATES[track] + 1)]
        with ThreadPoolExecutor(args.jobs) as pool:
            trials = [trial for trial in pool.map(attempt, candidates) if trial]
        for trial in choose(trials):
            print(f"\n[{trial.candidate.name}]\n{trial.candidate.toml()}", end="")


if __name__ == "__main__":
    main()

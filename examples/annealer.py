"""A planner in Python, run beside two of the built-in ones: `python examples/annealer.py`."""

import contextlib
import random

import joinbench


@joinbench.planner(warm_starts=["sink-region"])
def annealer(problem: joinbench.Problem, search: joinbench.Search, steps: int = 50_000) -> None:
    """Moves a region by adding a neighbour and dropping up to two nodes, while it cools."""
    rng, plan = random.Random(search.seed), search.warm_starts[0]
    from_r, from_s = (dict(zip(problem.ids, hops, strict=True)) for hops in problem.hop_tables[:2])
    cost = least = problem.cost(plan)
    search.improved(plan)
    while search.evaluations < steps and not search.should_stop():
        search.count()
        nodes = sorted({*plan["region"], rng.choice(problem.neighbours(rng.choice(plan["region"])))})
        region = rng.sample(nodes, max(1, len(nodes) - rng.randrange(3)))
        entry_r, entry_s = min(region, key=from_r.__getitem__), min(region, key=from_s.__getitem__)
        moved = plan | {"region": region, "entry_r": entry_r, "entry_s": entry_s}
        temperature = 0.002 * cost * (1 - search.evaluations / steps)
        with contextlib.suppress(joinbench.InvalidPlan):
            if (new_cost := problem.cost(moved)) <= cost + temperature * rng.expovariate(1):
                plan, cost = moved, new_cost
        if cost < least:
            least = cost
            search.improved(plan)


if __name__ == "__main__":
    field = joinbench.load(set={"network.nodes": 1000, "network.radius": 0.6})
    print(joinbench.compare(field, ["sink-region", annealer, "graph-dp"]))

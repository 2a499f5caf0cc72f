"""The seeded candidates that the suite's instances are chosen from."""

import json
import math
from dataclasses import dataclass
from random import Random
from typing import Any

Table = dict[str, Any]

TRACKS = ("region", "any", "equal", "lifetime")
PUBLISHED = {"cooja": 25, "grenoble": 50, "ninux": 147}
FIELDS: dict[str, Table] = {
    "uniform": {},
    "holes": {"holes": 8},
    "clusters": {"clusters": 5},
    "corridors": {"corridors": 3},
    "square": {"lattice": "square", "jitter": 0.2},
    "hexagonal": {"lattice": "hexagonal", "jitter": 0.2},
    "lossy": {},
}
KINDS = (*PUBLISHED, *FIELDS)
SIZES = (40, 100, 250, 500, 1000, 2500, 10_000)
LARGEST = 100_000
# Few candidates are that large, since each takes as long as dozens of the others.
SEEDS_OF_LARGEST = {"region": (3, 24, 45, 66, 87, 108), "any": (24, 66), "equal": (24, 66), "lifetime": ()}
MEMORY = 300
# The mean of these is MEMORY, and a fifth of the nodes only relay.
MEMORIES = [0, 150, 300, 300, 750]
# In joules: from a quarter of two AA cells to twice as much.
BATTERIES = [4680, 9360, 18720, 37440]


@dataclass
class Candidate:
    track: str
    name: str
    nodes: int
    scenario: Table
    features: dict[str, object]

    def toml(self) -> str:
        """The scenario, with one line for each section."""
        return "".join(f"{section} = {inline(keys)}\n" for section, keys in self.scenario.items())


def inline(value: object) -> str:
    if not isinstance(value, dict):
        return json.dumps(value)
    keys = ", ".join(f"{key} = {inline(inner)}" for key, inner in value.items())
    return f"{{ {keys} }}" if keys else "{}"


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def network(kind: str, nodes: int, rng: Random) -> Table:
    """A published network, lossy radios about 50 m apart, or unit disks at the paper's density."""
    lossy_routing = rng.choice(["etx", "etx", "rpl", "shortest"])
    if kind in PUBLISHED:
        return {"links": f"suite:{kind}.csv", "routing": lossy_routing}
    if kind == "lossy":
        side = round(math.sqrt(nodes) * rng.choice([50, 65]))
        return {"nodes": nodes, "area": [side, side], "shadowing": {}, "routing": lossy_routing}
    radii = [0.12, 0.15] if "lattice" in FIELDS[kind] else [0.135, 0.15, 0.18, 0.24]
    width = rounded(math.sqrt(nodes) / 10, 3)
    routing = rng.choice(["gpsr", "gpsr", "shortest", "shortest", "rpl"])
    keys = {"nodes": nodes, "area": [width, width], "radius": rng.choice(radii), "routing": routing}
    return keys | ({"field": FIELDS[kind]} if FIELDS[kind] else {})


def candidate(track: str, seed: int) -> Candidate:
    rng = Random(f"{track} {seed}")
    kind = KINDS[seed % len(KINDS)]
    is_largest = seed in SEEDS_OF_LARGEST[track]
    nodes = PUBLISHED.get(kind) or (LARGEST if is_largest else rng.choice(SIZES))
    is_static, rates, windows = rng.random() < 0.25, rng.choice([1, 1, 3, 8]), rng.choice([1, 1, 4])
    spec = network(kind, nodes, rng) | {"seed": seed, "memory": MEMORY}
    if rng.random() < 0.3:
        spec["memories"] = MEMORIES
    if rng.random() < 0.4 and track == "lifetime":
        spec["batteries"] = BATTERIES

    # A route has about √nodes/3 hops, and the stores should span from a little of that to a lot.
    stores = min(max(2.0, math.sqrt(nodes) * rng.choice([0.2, 0.4, 0.8, 1.2])), 100)
    held = int(rounded(stores * MEMORY, 2))
    tuples = [held * rates, held] if is_static else [8000, 8000 // rates]
    window = [held // (1 + windows), held * windows // (1 + windows)]
    rng.shuffle(window)
    pairs = tuples[0] * tuples[1] if is_static else tuples[0] * window[1] + tuples[1] * window[0]
    # Joining in the network can pay only while there are fewer results than tuples.
    results = rng.choice([0.02, 0.1, 0.4])
    query: Table = {"mode": "static"} if is_static else {}
    query |= {"sink": "random", "selectivity": rounded(results * sum(tuples) / pairs, 1)}
    if track == "equal" or (track == "lifetime" and rng.random() < 0.25):
        query["predicate"] = "equal"
    for index, table in enumerate("rs"):
        sources = min(rng.choice([1, 3, 10, 30]), nodes // 8)
        query[table] = {"center": "random", "sources": sources, "tuples": tuples[index]}
        query[table] |= {} if is_static else {"window": window[index]}

    scenario = {"network": spec, "query": query}
    if track == "lifetime":
        scenario["lifetime"] = {"stop_at_first_death": True}
    name = f"{track}-{kind}-n{nodes}-{spec['routing']}{'-static' if is_static else ''}-s{seed}"
    features: dict[str, object] = {
        "kind": kind,
        "size": round(2 * math.log10(nodes)),
        "routing": spec["routing"],
        "static": is_static,
        "rates": rates,
        "windows": 1 if is_static else windows,
        "memories": "memories" in spec,
        "batteries": "batteries" in spec,
        "predicate": query.get("predicate"),
        "results": results,
    }
    return Candidate(track, name, nodes, scenario, features)

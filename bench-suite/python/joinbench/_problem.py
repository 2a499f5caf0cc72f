"""A network with its query, and the evaluator of plans on it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import id_of

if TYPE_CHECKING:
    import networkx

Plan: TypeAlias = dict[str, Any]
"""The keys of a plan file, such as `region`, `entry_r` and `entry_s`. Nodes are named by id."""

Id: TypeAlias = str | int
Item = TypeVar("Item", bound=np.generic)


class HopTables(NamedTuple):
    """For each node, the cost of one tuple's route from R, from S and to the sink."""

    from_r: NDArray[np.float64]
    from_s: NDArray[np.float64]
    to_sink: NDArray[np.float64]


def _read_only(array: NDArray[Item]) -> NDArray[Item]:
    array.setflags(write=False)
    return array.view()


class Problem:
    """A network with a join to plan on it. `load` and the `from_` functions make one.

    It never changes, any thread may use it, and it pickles with all of its data. Only the largest
    component of the network takes part.

    Plans and methods name a node by its id, which is text; the number 17 stands for the id "17".
    Arrays have a row for each node, in the order of `ids`. A row's number is not an id.
    """

    def __init__(self, native: _native.Problem) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Problem: {len(self.ids):,} nodes, {self.scenario['network']['routing']} routing, seed {self.seed}>"

    @cached_property
    def ids(self) -> NDArray[np.object_]:
        """Each node's id. `ids[rows]` turns row numbers into what a plan takes."""
        return _read_only(np.array(self._native.ids(), dtype=object))

    @cached_property
    def positions(self) -> NDArray[np.float64] | None:
        """Each node's x and y, or None if only the links are known."""
        coordinates = self._native.positions()
        return None if coordinates is None else _read_only(coordinates).reshape(-1, 2)

    @cached_property
    def links(self) -> NDArray[np.int64]:
        """Each link once, as the rows of its two ends."""
        return _read_only(self._native.links()[0]).reshape(-1, 2)

    @cached_property
    def link_costs(self) -> NDArray[np.float64]:
        """The expected transmissions of each of `links`."""
        return _read_only(self._native.links()[1])

    @cached_property
    def memories(self) -> NDArray[np.int64]:
        """The number of tuples that each node can store."""
        return _read_only(self._native.resources()[0])

    @cached_property
    def batteries(self) -> NDArray[np.float64]:
        """The joules that each node starts with."""
        return _read_only(self._native.resources()[1])

    @cached_property
    def hop_tables(self) -> HopTables:
        """The costs of the routes from each table to every node, and from every node to the sink."""
        return HopTables(*map(_read_only, self._native.hop_tables()))

    @cached_property
    def query(self) -> dict[str, Any]:
        """The sink, each table's sources and sizes, and the `workloads`, as `joinbench instance` prints them."""
        return dict(json.loads(self._native.query()))

    @cached_property
    def scenario(self) -> dict[str, Any]:
        """Every key of the scenario, with the defaults filled in."""
        return dict(json.loads(self._native.scenario()))

    @property
    def seed(self) -> int:
        """The scenario's `network.seed`."""
        return self._native.seed()

    @property
    def notices(self) -> list[str]:
        """What was left out or assumed when the input was read."""
        return self._native.remarks()[0]

    def index(self, node: Id) -> int:
        """The row of the node that has this id."""
        return self._native.index(id_of(node))

    def neighbours(self, node: Id) -> list[str]:
        """The ids of the nodes that are linked to this one."""
        return self._native.neighbours(id_of(node))

    def route(self, start: Id, end: Id) -> list[str]:
        """The ids of the nodes that a tuple visits under the scenario's routing, with both ends."""
        return self._native.route(id_of(start), id_of(end))

    def route_cost(self, start: Id, end: Id) -> float:
        """The expected transmissions of one tuple on that route."""
        return self._native.route_cost(id_of(start), id_of(end))

    def cost(self, plan: Mapping[str, Any]) -> float:
        """The cost in tuple-hops of a region, an open plan or a schedule, as `compare` would report it.

        Raises `InvalidPlan`, which says what is wrong, if the plan could lose a result or overfills a node.
        """
        return self._native.cost(plan)

    def costs(self, plans: Iterable[Mapping[str, Any]], *, invalid: float | None = None) -> NDArray[np.float64]:
        """The cost of each plan, found on every core. Inside a planner it keeps to the run's threads.

        An invalid plan raises `InvalidPlan`, unless `invalid` gives a value for it, such as `math.inf`.
        """
        if isinstance(plans, Mapping):
            raise TypeError("plans: give a list of plans; `cost` scores a single one")
        return self._native.costs(list(plans), invalid)

    def terms(self, plan: Mapping[str, Any]) -> dict[str, float]:
        """The terms that add up to a plan's cost: `route_r`, `route_s`, `spread`, `results` and `fetch`."""
        terms: dict[str, float] = json.loads(self._native.terms(plan))
        terms.setdefault("fetch", 0.0)
        return terms

    def best_quotas(self, r: Mapping[str, Any], s: Mapping[str, Any], *, stored: str | None = None) -> Plan:
        """The cheapest open plan of one part in which R and S follow these trees.

        Each tree is given as in a plan, such as `{"entry": "17", "tree": [["17", "42"]]}`. A static
        join must say which table is `stored`. Raises `InvalidPlan` if the trees lack room or are no trees.
        """
        return dict(json.loads(self._native.best_quotas(r, s, stored)))

    def to_networkx(self) -> networkx.Graph[str]:
        """The network as a graph of ids. Nodes have `memory`, `battery` and any `pos`, and edges have `etx`."""
        import networkx

        graph: networkx.Graph[str] = networkx.Graph()
        for node, memory, battery in zip(self.ids, self.memories.tolist(), self.batteries.tolist(), strict=True):
            graph.add_node(node, memory=memory, battery=battery)
        if self.positions is not None:
            for node, position in zip(self.ids, self.positions.tolist(), strict=True):
                graph.nodes[node]["pos"] = tuple(position)
        edges = zip(self.ids[self.links].tolist(), self.link_costs.tolist(), strict=True)
        graph.add_edges_from((a, b, {"etx": cost}) for (a, b), cost in edges)
        return graph


def _unpickle(data: bytes) -> Problem:
    return Problem(_native.Problem.from_bytes(data))

"""Getting a problem from a file, from arrays, from a table of links or from a graph."""

from __future__ import annotations

import json
import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._problem import Problem

if TYPE_CHECKING:
    import networkx
    import pandas

Keys = Mapping[str, Any]
# This is `MAX_NODES` of the library. It keeps a wrong row number from making that many ids.
MOST_NODES = 5_000_000


@dataclass
class Data:
    """A network as the extension takes it. `src/loading.rs` describes the fields."""

    ids: list[str] | None = None
    positions: list[list[float]] | None = None
    memories: list[int] | None = None
    batteries: list[float] | None = None
    ends: list[list[int]] | None = None
    qualities: list[float] = field(default_factory=list)
    are_ratios: bool = False
    link_text: str | None = None
    link_columns: str | None = None
    symmetric: bool | None = None
    readings: str | None = None


def load(scenario: str | PathLike[str] | None = None, *, set: Keys | None = None) -> Problem:
    """Loads a scenario file, the suite's instance `suite:NAME`, or by default the paper's scenario.

    `set` overrides scenario keys, as in `{"network.radius": 0.18}`. Text is read as `--set` reads it.
    Input that cannot be used raises `ValueError`, which names the file, the line or the key.
    """
    return _warned(_native.load(scenario, set or {}), 3)


def from_arrays(
    positions: ArrayLike | None = None,
    *,
    query: Keys,
    memory: ArrayLike,
    radius: float | None = None,
    links: ArrayLike | None = None,
    pdr: ArrayLike | None = None,
    etx: ArrayLike | None = None,
    symmetric: bool | None = None,
    ids: ArrayLike | None = None,
    battery: ArrayLike | None = None,
    readings: pandas.DataFrame | None = None,
    set: Keys | None = None,
) -> Problem:
    """Makes a problem of positions with a radius, of links, or of positions with links.

    Args:
        positions: Each node's x and y, in shape (n, 2).
        query: The keys of a scenario's `[query]`.
        memory: The tuples that a node can store, as one number or one for each node.
        radius: Without `links`, nodes that are at most this far apart are linked.
        links: The rows of each link's sender and receiver, in shape (m, 2).
        pdr: Each link's delivery ratio, in its direction.
        etx: Each link's expected transmissions, in place of `pdr`. With neither, each link costs 1.
        symmetric: Whether a ratio also holds for the way back where that is not listed.
        ids: Each node's id. By default it is the number of its row.
        battery: The joules that a node starts with, as one number or one for each node.
        readings: Real readings, with the columns of a readings file. `set` must say how they are joined.
        set: Any other scenario keys, as for `load`.

    A faulty array raises `ValueError`, which names the argument.
    """
    if positions is None and links is None:
        raise ValueError("positions: give the nodes' positions, or their links")
    if links is not None and radius is not None:
        raise ValueError("radius: the links are given, so there is no radius; leave one of the two out")
    data = _nodes(positions, ids)
    data.symmetric = symmetric
    if links is not None:
        last = (len(data.ids) if data.ids else MOST_NODES) - 1
        ends = _arrays.numbers("links", links, (None, 2), least=0, most=last, whole=True).astype(np.int64)
        data.ends, data.ids = ends.tolist(), data.ids or [str(row) for row in range(ends.max() + 1)]
        data.are_ratios, data.qualities = pdr is not None, _qualities(pdr, etx, len(ends))
    elif pdr is not None or etx is not None:
        raise ValueError(f"{'etx' if pdr is None else 'pdr'}: give the links that it belongs to")
    return _build(data, "links", query, memory, battery, readings, set, radius)


def from_pandas(
    links: pandas.DataFrame,
    *,
    query: Keys,
    memory: ArrayLike,
    columns: str | None = None,
    symmetric: bool | None = None,
    ids: ArrayLike | None = None,
    positions: ArrayLike | None = None,
    battery: ArrayLike | None = None,
    readings: pandas.DataFrame | None = None,
    set: Keys | None = None,
) -> Problem:
    """Makes a problem of a table of measured links, which is read as a link file would be.

    The columns may be `src`, `dst` and `pdr` or `etx`. For others give `columns`, which is the
    scenario's `network.link_columns`. The other arguments are those of `from_arrays`, and any that
    has a value for each node needs `ids`.
    """
    if positions is not None and ids is None:
        raise ValueError("ids: give the id of each row of positions, as the links name it")
    data = _nodes(positions, ids)
    data.link_text, data.link_columns, data.symmetric = _csv("links", links), columns, symmetric
    return _build(data, "links", query, memory, battery, readings, set)


def from_networkx(
    graph: networkx.Graph[Any],
    *,
    query: Keys,
    memory: ArrayLike | None = None,
    columns: str | None = None,
    symmetric: bool | None = None,
    battery: ArrayLike | None = None,
    readings: pandas.DataFrame | None = None,
    set: Keys | None = None,
) -> Problem:
    """Makes a problem of a graph, whose nodes' ids are their `str`, in the query too.

    An edge may have a `pdr` or an `etx`. For another attribute give `columns`, as in `"pdr=weight"`.
    A node may have a `pos`, and its own `memory` and `battery`, which replace these arguments.
    The other arguments are those of `from_arrays`.
    """
    if not hasattr(graph, "is_directed"):
        raise ValueError(f"graph: give a networkx graph, not a {type(graph).__name__}")
    data = Data(ids=_arrays.ids("graph.nodes", list(graph)), link_columns=columns, symmetric=symmetric)
    if (positions := _attribute(graph, "pos", None)) is not None:
        data.positions = _arrays.numbers("graph: pos", positions, (None, 2)).tolist()
    if (memory := _attribute(graph, "memory", memory)) is None:
        raise ValueError("memory: give it, or give each node of the graph that attribute")
    edges = [
        {str(key): value for key, value in attributes.items()}
        | {"source": _arrays.id_of(a), "target": _arrays.id_of(b)}
        for a, b, attributes in graph.edges(data=True)
    ]
    kind = {"directed": graph.is_directed(), "multigraph": graph.is_multigraph()}
    document = kind | {"nodes": [{"id": node} for node in data.ids or []], "links": edges}
    data.link_text = json.dumps(document, default=lambda value: value.tolist() if hasattr(value, "tolist") else "")
    try:
        return _build(data, "graph", query, memory, _attribute(graph, "battery", battery), readings, set)
    except ValueError as error:
        # The reader's advice is about the columns of a file.
        if "ambiguous" in str(error) and any("weight" in edge for edge in edges):
            raise ValueError('graph: say what a weight is, with columns="etx=weight" or "pdr=weight"') from None
        raise


def _attribute(graph: networkx.Graph[Any], name: str, default: Any) -> Any:
    """Each node's value, where `default` serves the nodes that have none."""
    own: list[Any] = [attributes.get(name) for _, attributes in graph.nodes(data=True)]
    if all(value is None for value in own):
        return default
    if default is None:
        if lacking := [node for node, value in zip(graph, own, strict=True) if value is None]:
            raise ValueError(f"graph: node {lacking[0]!r} has no {name}, though others have one")
        return own
    usual = _arrays.numbers(name, [default] * len(own) if _arrays.is_single(default) else default, (len(own),))
    return [fallback if value is None else value for value, fallback in zip(own, usual, strict=True)]


def _nodes(positions: ArrayLike | None, ids: ArrayLike | None) -> Data:
    if positions is None:
        return Data(ids=None if ids is None else _arrays.ids("ids", ids))
    points = _arrays.numbers("positions", positions, (None, 2)).tolist()
    return Data(_arrays.ids("ids", range(len(points)) if ids is None else ids, len(points)), points)


def _qualities(pdr: ArrayLike | None, etx: ArrayLike | None, links: int) -> list[float]:
    if pdr is not None and etx is not None:
        raise ValueError("pdr, etx: give only one of the two")
    if pdr is not None:
        return list(_arrays.numbers("pdr", pdr, (links,), least=0, most=1))
    return [1.0] * links if etx is None else list(_arrays.numbers("etx", etx, (links,), least=1, most=math.inf))


def _csv(name: str, table: pandas.DataFrame) -> str:
    if not hasattr(table, "columns") or not hasattr(table, "to_csv"):
        raise ValueError(f"{name}: give a pandas DataFrame, not a {type(table).__name__}")
    # After a groupby, the index holds the ids. A header of column numbers would be read as a row.
    has_index = all(level is not None for level in table.index.names)
    has_header = any(isinstance(column, str) for column in table.columns)
    return table.to_csv(index=has_index, header=has_header, lineterminator="\n")


def _build(
    data: Data,
    links_name: str,
    query: Keys,
    memory: ArrayLike,
    battery: ArrayLike | None,
    readings: pandas.DataFrame | None,
    overrides: Keys | None,
    radius: float | None = None,
) -> Problem:
    def shape(name: str, values: ArrayLike) -> tuple[int, ...]:
        if _arrays.is_single(values):
            return ()
        if data.ids is None:
            raise ValueError(f"{name}: give ids too, to say which node has each value")
        return (len(data.ids),)

    memories = _arrays.numbers("memory", memory, shape("memory", memory), least=0, whole=True).astype(np.int64)
    keys: dict[str, Any] = {"network": {"memory": memories.max()}, "query": query}
    data.memories = memories.tolist() if memories.ndim else None
    if radius is not None:
        keys["network"]["radius"] = _arrays.numbers("radius", radius, (), least=0)
    if battery is not None:
        batteries = _arrays.numbers("battery", battery, shape("battery", battery), least=1e-9)
        keys["energy"] = {"battery": batteries.max()}
        data.batteries = batteries.tolist() if batteries.ndim else None
    data.readings = None if readings is None else _csv("readings", readings)
    # Errors advise these two keys, which act before the scenario is read.
    overrides = overrides or {}
    data.link_columns = overrides.get("network.link_columns", data.link_columns)
    if "network.symmetric" in overrides:
        data.symmetric = str(overrides["network.symmetric"]).strip().lower() == "true"
    problem = _warned(_native.build(data, links_name, keys, overrides), 4)
    for key, used in (("link_columns", data.link_columns), ("symmetric", data.symmetric)):
        if problem.scenario["network"].get(key, used) != used:
            raise ValueError(f'set: write this key with its section, as "network.{key}"')
    return problem


def _warned(native: _native.Problem, stacklevel: int) -> Problem:
    for warning in native.remarks()[1]:
        warnings.warn(warning, stacklevel=stacklevel)
    return Problem(native)

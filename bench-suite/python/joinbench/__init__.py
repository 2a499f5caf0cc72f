"""A workbench for planning joins inside wireless sensor networks.

`load` gives a `Problem`, whose `cost` scores any plan. A planner is a function of a problem and a
`Search`. `compare`, `lifetime`, `sweep` and `suite.run` run it beside the built-in planners, and
give `Results`. The manual's page is docs/python.md.

>>> import joinbench
>>> problem = joinbench.load(set={"network.nodes": 500, "network.radius": 0.8})
>>> results = joinbench.compare(problem, ["centroid", "graph-dp"])
>>> problem.cost(results.plan("graph-dp")) <= problem.cost(results.plan("centroid"))
True
"""

from . import suite
from ._building import from_arrays, from_networkx, from_pandas, load
from ._drawing import Figure, Table
from ._native import VERSION, InvalidPlan
from ._planners import Planner, Search, planner, planner_names
from ._problem import HopTables, Plan, Problem
from ._results import Results, load_results
from ._running import compare, lifetime, sweep

__version__ = VERSION
__all__ = [
    "Figure",
    "HopTables",
    "InvalidPlan",
    "Plan",
    "Planner",
    "Problem",
    "Results",
    "Search",
    "Table",
    "compare",
    "from_arrays",
    "from_networkx",
    "from_pandas",
    "lifetime",
    "load",
    "load_results",
    "planner",
    "planner_names",
    "suite",
    "sweep",
]

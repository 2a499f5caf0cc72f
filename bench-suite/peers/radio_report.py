"""The tables and the figure of the replays in ns-3."""
import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

# A plan chokes at the load where it loses this share of its results.
LOSS = 0.01
# The colours are Okabe and Ito's, and each planner has its own marker for print in grey.
STYLES = {"base-station": ("#000000", "s"), "heuristic": ("#E69F00", "^"), "graph-dp": ("#0072B2", "o"),
          "split": ("#009E73", "D"), "partition": ("#CC79A7", "v")}


@dataclass
class Point:
    """The replays at one load, which is a share of the highest rate that the airtime allows."""
    load: float
    frames: float  # ns-3's data frames, divided by the cost
    delivered: list[float]  # the share of the results that arrived, for each seed

    @property
    def mean(self) -> float:
        return statistics.mean(self.delivered)


@dataclass
class Curve:
    """One plan on one network, at rising loads."""
    network: str
    planner: str
    cost: float
    max_rate: float
    points: list[Point] = field(default_factory=list)
    jittered_frames: float = math.nan

    def bracket(self, loss: float) -> tuple[Point, Point] | None:
        """The first two neighbouring loads between which this share of the results is lost."""
        return next((pair for pair in pairwise(self.points) if pair[0].mean >= 1 - loss > pair[1].mean), None)

    @property
    def choking_load(self) -> float:
        """The load at which the plan loses 1% of its results, or NaN if no two loads bracket it."""
        if not (bracket := self.bracket(LOSS)):
            return math.nan
        below, above = bracket
        return below.load + (above.load - below.load) * (below.mean - 1 + LOSS) / (below.mean - above.mean)

    @property
    def choking_rate(self) -> float:
        return self.choking_load * self.max_rate


def by_network(curves: list[Curve]) -> list[list[Curve]]:
    return [list(group) for _, group in groupby(curves, lambda curve: curve.network)]


def markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def tables(curves: list[Curve]) -> str:
    """One row for each plan, and then each network's planners by cost and by the rate that they carry."""
    def plan_row(curve: Curve) -> list[str]:
        return [curve.network, curve.planner, f"{curve.cost:,.0f}", f"{curve.points[0].frames - 1:+.1%}",
                f"{curve.jittered_frames - 1:+.1%}", f"{curve.max_rate:.1f}", f"{curve.choking_rate:.1f}",
                f"{curve.choking_load:.0%}"]

    def order(plans: list[Curve], key: Callable[[Curve], float]) -> str:
        return ", ".join(curve.planner for curve in sorted(plans, key=key))

    plans = markdown(["Network", "Planner", "Cost", "Frames above the cost", "With jitter", "Highest rate",
                      "Rate at 1% loss", "Share of the highest"], map(plan_row, curves))
    rankings = markdown(["Network", "Cheapest first", "Last to choke first"], (
        [plans[0].network, order(plans, lambda curve: curve.cost), order(plans, lambda curve: -curve.choking_rate)]
        for plans in by_network(curves)))
    known = [curve for curve in curves if not math.isnan(curve.choking_load)]
    choking = [math.log(curve.choking_rate) for curve in known]
    by_airtime = statistics.correlation([math.log(curve.max_rate) for curve in known], choking)
    by_cost = statistics.correlation([-math.log(curve.cost) for curve in known], choking)
    return (f"{plans}\n{rankings}\nOver {len(known)} of {len(curves)} plans, the logarithm of the rate at 1% loss has "
            f"a correlation of {by_airtime:.2f} with that of the highest rate, and {by_cost:.2f} with that of 1/cost.\n")


def draw(curves: list[Curve], stem: Path) -> None:
    """One panel for each network: the results that arrive, against the rate at which tuples do."""
    networks = by_network(curves)
    with rc_context({"font.size": 8, "pdf.fonttype": 42, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(7.16, 4.3), layout="constrained")
        panels = figure.subplots(2, math.ceil(len(networks) / 2), sharey=True, squeeze=False)
        lines = {}
        for panel, plans in zip(panels.flat, networks):
            for curve in plans:
                colour, marker = STYLES[curve.planner]
                points = curve.points[1:]
                rates = [point.load * curve.max_rate for point in points]
                least, most = ([100 * pick(point.delivered) for point in points] for pick in (min, max))
                panel.fill_between(rates, least, most, color=colour, alpha=0.15, linewidth=0)
                lines[curve.planner], = panel.plot(rates, [100 * point.mean for point in points], color=colour,
                                                   marker=marker, markersize=2.5, linewidth=1)
            cheapest = min(plans, key=lambda curve: curve.cost)
            panel.set(xscale="log", ylim=(0, 103))
            panel.set_title(f"{cheapest.network} (cheapest: {cheapest.planner})", fontsize=8)
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            panel.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            panel.xaxis.set_minor_formatter(NullFormatter())
        figure.supxlabel("Tuples that arrive in a second", fontsize=8)
        figure.supylabel("Results that reach the sink (%)", fontsize=8)
        names = [name for name in STYLES if name in lines]
        figure.legend([lines[name] for name in names], names, loc="outside upper center", ncols=5, frameon=False)
        for suffix in ".png", ".pdf":
            figure.savefig(stem.with_suffix(suffix), dpi=200)

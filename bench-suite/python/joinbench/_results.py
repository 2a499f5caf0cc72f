"""The results of a comparison, of lifetimes, of a sweep or of the suite."""

from __future__ import annotations

import html
import json
from os import PathLike
from typing import TYPE_CHECKING, Any

from . import _native
from ._drawing import Figure, Table, data_frame, look_of
from ._problem import Plan

if TYPE_CHECKING:
    import pandas


class Results:
    """Runs of planners. They pickle, and show their main table and any failures when they are printed.

    `figure`, `table` and `save` take the drawing flags of `joinbench plot` as keywords: `planners`,
    `labels`, `highlight`, `page`, `width`, `x_scale`, `y_scale`, `gap_to_best`, `columns`, `style` and `dpi`.
    """

    def __init__(self, native: _native.Results) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return "\n\n".join([repr(self.table()), *self._failures()])

    def _repr_html_(self) -> str:
        return self.table()._repr_html_() + "".join(f"<pre>{html.escape(text)}</pre>" for text in self._failures())

    def _failures(self) -> list[str]:
        """Why the suite did not count some runs, and why each planner first failed, with any traceback."""
        document = self.to_dict()
        scores = (document.get("scoreboard") or {}).get("planners", [])
        failed = {run["planner"]: run for run in reversed(document["runs"]) if run["status"] == "failed"}
        return [remark for score in scores for remark in score["remarks"]] + [
            f"{name} failed: {run['reason']}\n{run.get('stderr') or ''}".strip() for name, run in failed.items()
        ]

    @property
    def kind(self) -> str:
        """What made them: `compare`, `lifetime`, `sweep` or `suite`."""
        return self._native.command()

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` or `lifetime --json` prints. A function's traceback is its run's `stderr`.

        A sweep gives its `outline`, and its `runs` as in `results.jsonl`. The suite adds its `scoreboard`.
        """
        return dict(json.loads(self._native.document()))

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each run, with the columns of `results.csv`."""
        return data_frame(self._native.csv())

    def plan(self, run: str | int) -> Plan:
        """The plan of the planner of this name, or of the run in this row of `to_dict()["runs"]`."""
        runs = self.to_dict()["runs"]
        if isinstance(run, str):
            rows = [row for row, each in enumerate(runs) if each["planner"] == run]
            if len(rows) != 1:
                names = ", ".join(dict.fromkeys(each["planner"] for each in runs))
                raise ValueError(
                    f"run: {run!r} has {len(rows)} runs; give a row, or a planner with one run, of {names}"
                )
            run = rows[0]
        plan = json.loads(self._native.plan(range(len(runs))[run]))
        if plan is None:
            raise ValueError(f"{runs[run]['planner']} has no plan: {runs[run].get('reason')}")
        return dict(plan)

    def table_names(self) -> list[str]:
        """The tables that these results can give."""
        return self._native.table_names()

    def figure_names(self) -> list[str]:
        """The figures that these results can give."""
        return self._native.figure_names()

    def table(self, name: str | None = None, **look: Any) -> Table:
        """One of `table_names`. The default is the suite's scoreboard, the lifetimes, or else the summary."""
        if name is None:
            has_lives = self.kind == "lifetime" and "lifetime" in self.table_names()
            name = "scoreboard" if self.kind == "suite" else "lifetime" if has_lives else "summary"
        return Table(self._native.table(name, look_of(look)))

    def figure(self, name: str = "gap-by-planner", **look: Any) -> Figure:
        """One of `figure_names`."""
        return Figure(self._native.figure(name, look_of(look)))

    def save(self, folder: str | PathLike[str], *, force: bool = False, **look: Any) -> None:
        """Writes the folder that the command's `--out` would, with the report, the figures and the tables.

        Only `force` replaces files that joinbench did not write.
        """
        self._native.save(folder, force, look_of(look))


def load_results(folder: str | PathLike[str], kind: str | None = None) -> Results:
    """Reads the results that the command or `Results.save` left in a folder.

    A folder may hold results of several kinds. Then `kind` chooses `compare`, `lifetime`, `sweep` or `suite`.
    """
    found = {each.command(): each for each in _native.Results.read(folder)}
    if not found:
        raise ValueError(f"{folder} holds no results; give the folder of compare, lifetime or a finished sweep")
    if kind is None and len(found) == 1:
        (kind,) = found
    if kind not in found:
        raise ValueError(f"kind: {folder} holds results of {' and '.join(found)}; choose one of those")
    return Results(found[kind])


def _unpickle(data: bytes) -> Results:
    return Results(_native.Results.from_bytes(data))

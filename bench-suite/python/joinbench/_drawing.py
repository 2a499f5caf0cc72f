"""Figures and tables, which show themselves in a notebook."""

from __future__ import annotations

import html
import io
import os
from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas

LOOKS = (
    "planners",
    "labels",
    "highlight",
    "page",
    "width",
    "x_scale",
    "y_scale",
    "gap_to_best",
    "columns",
    "style",
    "dpi",
)


def look_of(choices: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The drawing flags of the command line that these keywords stand for, and the planners to show."""
    flags: list[str] = []
    planners: list[str] = []
    for name, value in choices.items():
        flag = "--" + name.replace("_", "-")
        if name not in LOOKS:
            raise TypeError(f"unknown keyword {name!r}; the choices are {', '.join(LOOKS)}")
        if value is None or value is False:
            continue
        if name == "planners":
            planners = value.split(",") if isinstance(value, str) else list(value)
        elif name == "labels":
            flags += [f"--label={key}={text}" for key, text in value.items()]
        elif isinstance(value, list | tuple):
            flags += [f"{flag}={item}" for item in value]
        else:
            flags.append(flag if value is True else f"{flag}={os.fspath(value) if name == 'style' else value}")
    return flags, planners


def data_frame(csv: bytes) -> pandas.DataFrame:
    """Reads one of the library's CSV tables, where only an empty field is a missing value."""
    import pandas

    # Before pandas 3.1, the usual parser loses the last digits.
    is_old = [int(part) for part in pandas.__version__.split(".")[:2]] < [3, 1]
    exact: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
    table: pandas.DataFrame = pandas.read_csv(
        io.BytesIO(csv), keep_default_na=False, na_values=[""], low_memory=False, **exact
    )
    return table


class Figure:
    """A drawing at its printed size, with its `name`, its `caption` and its `svg`. `Results.figure` makes one."""

    def __init__(self, native: _native.Figure) -> None:
        self._native = native
        self.name, self.caption, self.svg = native.parts()

    def __repr__(self) -> str:
        return f"<Figure {self.name}: {self.caption}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | PathLike[str]) -> None:
        """Saves it as `.pdf`, `.png` or `.svg`, or its values as `.csv`."""
        self._native.save(path)

    def to_pandas(self) -> pandas.DataFrame:
        """The values that are drawn."""
        return data_frame(self._native.csv())


class Table:
    """Rows that are rounded for reading, with a `name`, a `caption` and `notes`. `Results.table` makes one."""

    def __init__(self, native: _native.Table) -> None:
        self._native = native
        self.name, self.caption, self.notes = native.parts()

    def __repr__(self) -> str:
        rows = self._native.rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows if row]
        return "\n".join([*lines, "", *self.notes, self.caption])

    def _repr_html_(self) -> str:
        return f"{self._native.html()}<p>{html.escape(self.caption)}</p>"

    def save(self, path: str | PathLike[str]) -> None:
        """Saves it as `.pdf`, `.tex`, `.md` or `.html`, or with every column and digit as `.csv`."""
        self._native.save(path)

    def to_latex(self) -> str:
        """The table as LaTeX."""
        return self._native.latex()

    def to_markdown(self) -> str:
        """The table as Markdown."""
        return self._native.markdown()

    def to_pandas(self) -> pandas.DataFrame:
        """Every column, at full precision."""
        return data_frame(self._native.csv())

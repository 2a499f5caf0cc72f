"""Checks of the arrays that users give. Each error names its argument."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Sums and products of such values stay exact or finite. Position and resource files have the same limit.
LARGEST = 1e12


def numbers(
    name: str,
    values: ArrayLike,
    shape: tuple[int | None, ...],
    *,
    least: float = -LARGEST,
    most: float = LARGEST,
    whole: bool = False,
) -> NDArray[np.float64]:
    """The values as an array of this shape, where None stands for any length above zero."""
    try:
        if np.iscomplexobj(values) or np.ma.is_masked(values) or np.asarray(values).dtype.kind in "mM":
            raise TypeError("they are complex, masked or times")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name}: give an array of real numbers ({error})") from None
    fits = array.ndim == len(shape) and all(want in (None, has) for want, has in zip(shape, array.shape, strict=True))
    if not fits or (array.size == 0 and shape):
        wanted = str(shape).replace("None", "n")
        raise ValueError(f"{name}: give an array of shape {wanted} that is not empty; this one has {array.shape}")
    is_usable = (array >= least) & (array <= most) & ((array == np.floor(array)) | (not whole))
    if not is_usable.all():
        place = np.argwhere(~is_usable)[0].tolist()
        kind = "whole numbers" if whole else "numbers"
        value = array[tuple(place)]
        raise ValueError(f"{name}{place or ''} is {value:g}; give {kind} from {least:.12g} to {most:.12g}")
    return array


def is_single(value: object) -> bool:
    """Whether the value is one number for all nodes, and not one for each."""
    return not hasattr(value, "__len__") or isinstance(value, str) or getattr(value, "ndim", 1) == 0


def id_of(node: object) -> str:
    """A node's id. pandas and numpy turn 17 into 17.0, which is still "17"."""
    return str(int(node)) if isinstance(node, float | np.floating) and float(node).is_integer() else str(node)


def ids(name: str, values: Any, count: int | None = None) -> list[str]:
    """The values as distinct ids."""
    if is_single(values) or getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name}: give a list with one id for each node")
    for row, value in enumerate(values):
        is_nan = isinstance(value, float | np.floating) and np.isnan(value)
        if value is None or is_nan or str(value).strip() in ("", "<NA>"):
            raise ValueError(f"{name}[{row}]: the id is missing")
    found = [id_of(value) for value in values]
    if not found or count not in (None, len(found)):
        raise ValueError(f"{name}: give {count or 'some'} ids, one for each node; there are {len(found)}")
    ((commonest, times),) = Counter(found).most_common(1)
    if times > 1:
        raise ValueError(f"{name}: {times} nodes have the id {commonest!r}")
    return found

"""Turn what a caller passes into clean numbers, or say what is wrong with it."""

from math import inf
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
MAX_DEGREE = 100


def numbers(
    values: ArrayLike, name: str, low: float = -inf, high: float = inf, finite: bool = True
) -> Array:
    """Return a float64 copy of `values`, all from `low` to `high`."""
    try:
        if (array := np.asarray(values)).dtype.kind in "cmM":
            raise TypeError(f"got {array.dtype}")
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers, with none missing: {error}") from None
    if np.ma.is_masked(values) or not (np.isfinite(array) if finite else array == array).all():
        raise ValueError(f"{name} contains NaN, infinite or missing values")
    if (low, high) != (-inf, inf) and (outside := (array < low) | (array > high)).any():
        limits = f"at least {low:g}" if high == inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {limits}, got {array[outside][0]:g}")
    return array


def whole(values: ArrayLike, name: str, low: float = 0, high: float = inf) -> Array:
    array = numbers(values, name, low, high)
    if (array % 1).any():
        raise ValueError(f"{name} must be a whole number, got {array[array % 1 > 0][0]:g}")
    return array


def vector(values: ArrayLike, name: str, low: float = -inf, high: float = inf) -> Array:
    array = numbers(values, name, low, high)
    if array.size == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a single column, not empty, but has shape {array.shape}")
    return array.ravel()


def amount(value: ArrayLike, name: str, low: float = 0, high: float = inf) -> float:
    if (array := numbers(value, name, low, high)).size != 1:
        raise ValueError(f"{name} must be a single number, got {array.size} of them")
    return float(array.item())


def count(value: ArrayLike, name: str, low: float = 0, high: float = inf) -> int:
    return int(whole(amount(value, name, low, high), name, low))


def labels(y: ArrayLike, name: str) -> Array:
    """Return class labels as one column: all strings, or all whole numbers."""
    array = np.asarray(y)
    if array.size == 0 or array.shape[1:] not in ((), (1,)) or array.ndim == 0:
        raise ValueError(f"{name} must be a non-empty list of labels, got shape {array.shape}")
    if array.dtype == object or (array.dtype.kind == "U" and array is not y):
        # NumPy turns a NaN in a list of strings into the label "nan".
        is_text = {issubclass(kind, str) for kind in set(map(type, np.asarray(y, object).flat))}
        if len(is_text) > 1:
            raise ValueError(f"{name} has missing or mixed labels: strings beside NaN or numbers")
        if all(is_text):
            return array.ravel()
        array = np.array(array.tolist())
    if array.dtype.kind not in "biuSU" and (numbers(array, name) % 1).any():
        raise ValueError(f"{name} holds continuous values; pass class labels, not scores")
    return array.ravel()


def sample(x: ArrayLike, y: ArrayLike, suffix: str = "") -> tuple[Array, Array]:
    x, y = vector(x, f"x{suffix}"), vector(y, f"y{suffix}")
    if len(x) != len(y):
        raise ValueError(f"x{suffix} and y{suffix} differ in length: {len(x)} and {len(y)}")
    if float(x.max()) - float(x.min()) == np.inf:
        raise ValueError(f"the range of x{suffix} is too large for float64; rescale it")
    return x, y


def grid(degrees: ArrayLike, penalties: ArrayLike = 0.0) -> tuple[Array, Array]:
    degrees = whole(vector(degrees, "degree"), "degree", 0, MAX_DEGREE)
    return degrees.astype(int), vector(penalties, "penalty", 0)


def bounds(interval: ArrayLike, x: Array | None = None) -> tuple[float, float]:
    ends = vector(interval, "interval")
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(f"interval must be (low, high) with low < high, got {interval!r}")
    if x is not None and (x.min() < ends[0] or x.max() > ends[1]):
        raise ValueError(f"x reaches from {x.min():g} to {x.max():g}, outside interval {ends}")
    return ends[0], ends[1]


def determined(degree: int, distinct: int) -> None:
    if degree >= distinct:
        raise ValueError(
            f"degree {degree} has {degree + 1} coefficients, more than the {distinct} distinct "
            "x values can determine without a penalty"
        )

"""The four kinds of task that a sheet.py declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.practice import Exercise, Function, plain_cases


@dataclass(kw_only=True)
class Implement(Exercise):
    """A function to write. `cases` are hidden; `example` is in the student's notebook."""

    points: int
    example: list[Any]


@dataclass(kw_only=True)
class Experiment(Exercise):
    """A number, or a list of numbers, to compute from the data of the student's seed."""

    points: int
    rtol: float
    atol: float


def implement(
    points: int, example: Sequence[Any], cases: Sequence[Sequence[Any]]
) -> Callable[[Function], Implement]:
    """Declare a function that students write; `example` and each case are tuples of arguments.

    Examples
    --------
    >>> @implement(points=1, example=([1, 1],), cases=[([1, 2, 3],)])
    ... def total(x):
    ...     return x.sum()
    >>> total.results()["expected"]
    [6]
    """
    public, *hidden = plain_cases([example, *cases])
    return lambda f: Implement(f, hidden, points=points, example=public)


def experiment(
    points: int, rtol: float = 1e-3, atol: float = 1e-9
) -> Callable[[Function], Experiment]:
    """Declare a numeric result, as a function of the student's seed.

    Examples
    --------
    >>> @experiment(points=1)
    ... def third(seed):
    ...     return seed / 3
    >>> third(6), third.rtol
    (2.0, 0.001)
    """
    return lambda f: Experiment(f, [], points=points, rtol=rtol, atol=atol)


@dataclass
class Choice:
    """A multiple-choice question, which is named by the variable that it is assigned to.

    Examples
    --------
    >>> why_test = choice(points=1)
    >>> why_test.points
    1
    """

    points: int


@dataclass
class Written:
    """A proof or a report that the teacher marks, named by the variable that it is assigned to.

    Examples
    --------
    >>> proof = written(points=2.5)
    >>> proof.points
    2.5
    """

    points: float


choice, written = Choice, Written  # as a sheet spells them

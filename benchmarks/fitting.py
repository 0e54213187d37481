"""Fits the weights of `specloom.matching.ranking`: first for the order within a task, then for the scale."""

from collections.abc import Sequence
from math import exp
from operator import mul
from typing import NamedTuple

from specloom.matching.ranking import Signs, probability

_SHRINKAGE = 0.05
_STEPS = 12


class Case(NamedTuple):
    """One task, with the signs for each requirement of its bundle and whether it cited that one."""

    repository: str
    signs: list[Signs]
    cited: list[bool]
    has_requirements_line: bool


def fit(cases: Sequence[Case]) -> Signs:
    order = [0.0] * len(Signs._fields)
    for _ in range(_STEPS):
        order = _order_step(cases, order)
    rows = [(_dot(signs, order), signs.choices, 1.0) for case in cases for signs in case.signs]
    truth = [cited for case in cases for cited in case.cited]
    scale = [0.0] * 3
    for _ in range(_STEPS):
        guesses = [probability(row, scale) for row in rows]
        errors = [guess - cited for guess, cited in zip(guesses, truth, strict=True)]
        scale = _newton_step(scale, rows, errors, [guess * (1 - guess) for guess in guesses])
    slope, choices, constant = scale
    return Signs(*(slope * weight for weight in order))._replace(choices=choices, constant=constant)


def _order_step(cases: Sequence[Case], weights: list[float]) -> list[float]:
    """Raises the share of each task's softmax that falls on the requirements it cited."""
    rows, errors, spreads = [], [], []
    for case in cases:
        odds = [exp(_dot(signs, weights)) for signs in case.signs]
        total, on_cited = sum(odds), _dot(odds, case.cited)
        shares = [each / total for each in odds]
        centre = [_dot(column, shares) for column in zip(*case.signs, strict=True)]
        rows += [[value - mean for value, mean in zip(signs, centre, strict=True)] for signs in case.signs]
        errors += [each / total - each * cited / on_cited for each, cited in zip(odds, case.cited, strict=True)]
        spreads += shares
    return _newton_step(weights, rows, errors, spreads)


def _newton_step(weights: list[float], rows: Sequence, errors: list[float], spreads: list[float]) -> list[float]:
    columns = list(zip(*rows, strict=True))
    system = []
    for number, column in enumerate(columns):
        scaled = list(map(mul, column, spreads))
        curvature = [_dot(scaled, other) for other in columns]
        curvature[number] += _SHRINKAGE
        system.append([*curvature, _dot(column, errors) + _SHRINKAGE * weights[number]])
    return [weight - step for weight, step in zip(weights, _solve(system), strict=True)]


def _solve(system: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    for number in range(len(system)):
        pivot = [value / system[number][number] for value in system[number]]
        system = [[value - row[number] * other for value, other in zip(row, pivot, strict=True)] for row in system]
        system[number] = pivot
    return [row[-1] for row in system]


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(map(mul, first, second))

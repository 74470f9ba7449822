"""For far more features than rows. Only inner products enter (6), so n coordinates will do."""

from collections.abc import Iterator
from dataclasses import replace

from ..numerics.arrays import row_products
from ..problem import Dual
from ..spaces.base import Iterate
from ..spaces.linear import LinearSpace
from ..spaces.systems import features
from .certificate import objectives
from .finish import FINISH_SMALL_AT, finish
from .newton import newton
from .polish import Answer, polish


def in_span(dual: Dual[LinearSpace], start: Answer | None, gap: float) -> Iterator[Iterate]:
    """One iterate: the answer of the smaller problem, whose w is then made by (2)."""
    space = dual.space
    smaller = replace(dual, space=LinearSpace(features(row_products(space.X))))
    for number, iterate in enumerate(newton(smaller)):
        if number == 0:  # one round from α = 0 is seldom near enough to be worth judging
            continue
        answer = polish(smaller, iterate, 0.0)
        near = objectives(smaller, answer).gap <= FINISH_SMALL_AT
        if near and (finished := finish(smaller, answer.iterate, answer.b)):
            iterate = finished
            break
    yield space.at(iterate.alpha, space.combine(iterate.alpha))

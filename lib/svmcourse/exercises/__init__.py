"""The checks of the graded sets, one module per set, and the API for writing a check."""

from .checking.calls import call
from .checking.hints import Hint, NotAnswered, check, expect
from .checking.optimality import expect_dual_optimal, expect_kkt, expect_primal_optimal
from .checking.seeding import instances
from .checking.values import expect_close, numbers, parts

__all__ = [
    "Hint",
    "NotAnswered",
    "call",
    "check",
    "expect",
    "expect_close",
    "expect_dual_optimal",
    "expect_kkt",
    "expect_primal_optimal",
    "instances",
    "numbers",
    "parts",
]

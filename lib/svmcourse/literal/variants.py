"""The unit-norm and budget problems are certified through the soft margin that they equal."""

from dataclasses import replace

import numpy as np

from ..certificate import TOLERANCE, compute_certificates, compute_relative_error
from ..solution import Solution
from ..validation import Array, Points
from .scaling import CenteredData


def convert_to_unit_norm(solution: Solution, X: Points, y: Array) -> Solution:
    """Rescale a hard-margin solution to ‖w‖ = 1. The relative residuals do not change."""
    assert solution.w is not None
    M = solution.margin
    alpha_sum = solution.alpha.sum()
    w, b = M * solution.w, M * solution.b
    alpha = solution.alpha / alpha_sum
    # The dual of this problem is half the distance between two points of the classes' hulls.
    primal = float(np.min(y * (X @ w + b)))
    dual = float(np.sqrt(2 * (alpha_sum - solution.certificate.dual_value)) / alpha_sum)
    certificate = replace(
        solution.certificate,
        primal_value=primal,
        dual_value=dual,
        gap=compute_relative_error(dual - primal, dual),
    )
    dual_coef = solution.dual_coef / alpha_sum
    return replace(
        solution, w=w, b=b, alpha=alpha, dual_coef=dual_coef, objective=M, certificate=certificate
    )


def refine_budget_multiplier(
    data: CenteredData, fractions: Array, C: float, budget: float
) -> Solution:
    """Adjust the budget's multiplier C by the secant method until Σ ξᵢ equals ``budget``.

    ``fractions`` is the solver's α / C.
    """

    def solve_soft_margin(C: float) -> tuple[Solution, float]:
        solution = data.build_solution(fractions * C, np.full(len(fractions), C))
        return solution, float(np.maximum(1 - data.y * solution.scores(data.X), 0).sum() - budget)

    # The total slack is piecewise linear in C, so a few steps are exact.
    solution, excess = solve_soft_margin(C)
    step = 1e-4 * C * np.sign(excess)
    for _ in range(8):
        if abs(excess) <= 1e-11 * max(1, budget):
            break
        C = max(C + step, C / 2)
        previous_excess = excess
        solution, excess = solve_soft_margin(C)
        is_flat = abs(excess - previous_excess) <= 1e-13 * max(1, budget)
        step = 4 * step if is_flat else step * excess / (previous_excess - excess)

    assert solution.w is not None
    soft_certificate = solution.certificate
    primal = float(solution.w @ solution.w / 2)
    dual = soft_certificate.dual_value - C * budget
    certificate = replace(
        soft_certificate,
        primal_value=primal,
        dual_value=dual,
        gap=compute_relative_error(primal - dual, primal),
        primal_feasibility=compute_relative_error(max(excess, 0), max(1, budget)),
        complementary_slackness=max(
            soft_certificate.complementary_slackness, compute_relative_error(C * excess, primal)
        ),
    )
    # With a budget of 0, every C from the largest multiplier up is optimal: report the least.
    return replace(
        solution, objective=primal, C=float(solution.alpha.max()), certificate=certificate
    )


def find_constant_solution(X: Points, y: Array, budget: float) -> Solution | None:
    """Return the solution w = 0, if the budget covers the slack of the whole smaller class."""
    b = float(np.sign(y.sum()))
    if np.maximum(1 - y * b, 0).sum() > budget:
        return None
    zeros = np.zeros(len(y))
    w = np.zeros(X.shape[1])
    [certificate] = compute_certificates(y, zeros, X @ w, b, zeros, TOLERANCE, w=w, dual_w=w)
    return Solution.from_multipliers(X, y, zeros, b, certificate, C=0, w=w)

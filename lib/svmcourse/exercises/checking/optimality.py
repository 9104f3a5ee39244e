"""Optimality checks for SVM answers. They use certificates, so that every optimum passes."""

import numpy as np

from ...certificate import Certificate, certify
from ...errors import NotSeparableError
from ...kernels import Kernel, Linear
from ...problems import hard_margin_primal, soft_margin_primal
from ...solution import Solution, best_intercept
from .hints import Hint, expect
from .values import numbers

# Accepts any cvxpy solver at its default settings, and answers rounded to four significant digits.
TOLERANCE = 2e-3


def expect_kkt(
    X: np.ndarray,
    y: np.ndarray,
    alpha: object,
    b: object,
    *,
    C: float = np.inf,
    w: object = None,
    kernel: Kernel = Linear(),
    tol: float = TOLERANCE,
) -> None:
    """Raise a `Hint` naming the violated KKT condition unless `alpha`, `b` and `w` are optimal."""
    multipliers = _validate_multipliers(alpha, y, C, tol)
    intercept = numbers(b, "b")
    weights = None if w is None else numbers(w, "w", X.shape[1:])
    certificate = certify(X, y, multipliers, intercept, C=C, w=weights, kernel=kernel, tol=tol)
    expect(
        certificate.stationarity <= tol,
        "Stationarity fails: your w is not the combination of the points that your α describes. "
        "What does setting the Lagrangian's gradient in w to zero give?",
    )
    scores = kernel(X, X) @ (multipliers * y) if weights is None else X @ weights
    signed_scores = y * (scores + intercept)
    expect(certificate.primal_feasibility <= tol, _format_infeasibility(signed_scores))
    excess = np.maximum(signed_scores - 1, 0)
    slack = np.maximum(1 - signed_scores, 0)
    mu = C - multipliers if np.isfinite(C) else 0
    index = np.argmax(multipliers * excess + mu * slack)
    expect(
        certificate.complementary_slackness <= tol,
        f"Complementary slackness fails: the point in row {index} has α = {multipliers[index]:.3g} "
        f"and signed score {signed_scores[index]:.3g}. Which values of α can go with that score? "
        "If you trust α, look at b.",
    )
    expect(
        certificate.ok,
        f"Your answer has primal value {certificate.primal_value:.4g} and dual value "
        f"{certificate.dual_value:.4g}. At the optimum the two meet: check the objective, and that "
        "the solver finished.",
    )


def expect_dual_optimal(
    X: np.ndarray,
    y: np.ndarray,
    alpha: object,
    *,
    C: float = np.inf,
    kernel: Kernel = Linear(),
    tol: float = TOLERANCE,
) -> None:
    """Raise `Hint` unless `alpha` satisfies the KKT conditions with its optimal intercept."""
    multipliers = _validate_multipliers(alpha, y, C, tol)
    expect(
        certify_multipliers(X, y, multipliers, C, kernel, tol).ok,
        "Your α is feasible but not optimal: no intercept makes the KKT conditions hold with it. "
        "Check the dual objective: the factor ½, the labels inside the quadratic term, and "
        "that no constraint is tighter than it should be.",
    )


def expect_primal_optimal(
    X: np.ndarray, y: np.ndarray, w: object, b: object, *, C: float = np.inf, tol: float = TOLERANCE
) -> None:
    """Raise `Hint` unless (`w`, `b`) is feasible and its objective equals the optimal value."""
    weights = numbers(w, "w", X.shape[1:])
    signed_scores = y * (X @ weights + numbers(b, "b"))
    objective = weights @ weights / 2
    if np.isinf(C):
        expect(signed_scores.min() >= 1 - tol, _format_infeasibility(signed_scores))
        optimum = hard_margin_primal(X, y).objective
    else:
        objective += C * np.maximum(1 - signed_scores, 0).sum()
        optimum = soft_margin_primal(X, y, C).objective
    expect(
        objective <= optimum * (1 + 2 * tol),
        f"Your (w, b) is feasible, but its objective is {objective / optimum - 1:.1%} above the "
        "optimum. Check each term of the objective and its factor, and that b is free and not "
        "penalised.",
    )


def expect_nonnegative_multipliers(alpha: np.ndarray) -> None:
    """Raise `Hint` if an entry of `alpha` is negative by more than the relative tolerance."""
    expect(
        alpha.min() >= -TOLERANCE * np.abs(alpha).max(),
        f"One α_i is {alpha.min():.3g}. What sign must the multiplier of an inequality have?",
    )


def certify_multipliers(
    X: np.ndarray,
    y: np.ndarray,
    alpha: np.ndarray,
    C: float,
    kernel: Kernel = Linear(),
    tol: float = TOLERANCE,
) -> Certificate:
    """Return the certificate of `alpha` with the intercept that minimizes its hinge loss."""
    b = best_intercept(kernel(X, X) @ (alpha * y), y, C)
    return certify(X, y, alpha, b, C=C, kernel=kernel, tol=tol)


def solve_hard_margin(X: np.ndarray, y: np.ndarray, hint: str) -> Solution:
    """Return the hard-margin solution, or raise `Hint(hint)` if the classes are not separable."""
    try:
        return hard_margin_primal(X, y)
    except NotSeparableError:
        raise Hint(hint) from None


def _validate_multipliers(alpha: object, y: np.ndarray, C: float, tol: float) -> np.ndarray:
    multipliers = numbers(alpha, "alpha", y.shape)
    expect(
        multipliers.min() >= -tol * np.abs(multipliers).max(),
        f"Dual feasibility fails: one α_i is {multipliers.min():.3g}. "
        "What sign must the multiplier of an inequality have?",
    )
    expect(
        multipliers.max() <= C * (1 + tol),
        f"Dual feasibility fails: one α_i is {multipliers.max():.3g} although C = {C:.3g}. "
        "Which constraint came from the slack variables?",
    )
    expect(
        abs(multipliers @ y) <= tol * np.abs(multipliers).sum(),
        f"The sum of α_i y_i is {multipliers @ y:.3g}: which constraint came from b?",
    )
    return multipliers


def _format_infeasibility(signed_scores: np.ndarray) -> str:
    return (
        f"Primal feasibility fails: the point in row {signed_scores.argmin()} has signed score "
        f"{signed_scores.min():.3g}. What does the hard margin ask of every y_i s(x_i)? "
        "Check the sign of b and the scale of w."
    )

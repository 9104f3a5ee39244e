"""The certified solution that every solver returns, and its intercept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .certificate import Certificate
from .display import Table
from .kernels import Kernel, Linear, compute_kernel_sum
from .numerics.centering import center_points
from .validation import Array, Indices, Points, validate_points


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Table):
    """A certified optimum of an SVM problem.

    Attributes
    ----------
    w : array or None
        The weights; None unless the kernel is linear.
    b : float
        The intercept. Where a whole interval is optimal, its midpoint.
    alpha : array
        One multiplier for each point, exactly 0 off the support.
    support : array of int
        The indices of the support vectors.
    support_vectors : array
        Their rows of X.
    dual_coef : array
        Their values of αᵢ yᵢ.
    objective : float
        The optimal value.
    margin : float
        The distance from the boundary to either margin plane; infinite if w = 0.
    C : float or array
        The penalty. For `budget_primal`, the penalty that gives the same classifier.
    kernel : callable
        The kernel.
    certificate : Certificate
        The duality gap and KKT residuals, computed from the data.
    """

    w: Array | None
    b: float
    alpha: Array
    support: Indices
    support_vectors: Points
    dual_coef: Array
    objective: float
    margin: float
    C: float | Array
    kernel: Kernel
    certificate: Certificate

    @classmethod
    def from_multipliers(
        cls,
        X: Points,
        y: Array,
        alpha: Array,
        b: float,
        certificate: Certificate,
        *,
        C: ArrayLike = np.inf,
        kernel: Kernel = Linear(),
        w: Array | None = None,
        rows: Indices | None = None,
    ) -> Solution:
        """Assemble a solution from a solver's multipliers, intercept and certificate.

        ``rows`` selects the points of the problem from X; the linear kernel then requires ``w``.
        """
        support = alpha.nonzero()[0]
        penalty = np.asarray(C, dtype=np.float64)
        is_uniform = not np.count_nonzero(penalty != penalty.item(0))
        if w is None and isinstance(kernel, Linear):
            w = center_points(X).T @ (alpha * y)
        # The dual value is Σα − ‖w‖²/2, which gives ‖w‖ with no second pass over the kernel.
        squared_norm = 2 * (alpha.sum() - certificate.dual_value) if w is None else w @ w
        return cls(
            w=w,
            b=float(b),
            alpha=alpha,
            support=support,
            support_vectors=X[support if rows is None else rows[support]],
            dual_coef=(alpha * y)[support],
            objective=certificate.primal_value,
            margin=float(squared_norm**-0.5) if squared_norm > 0 else np.inf,
            C=penalty.item(0) if is_uniform else penalty,
            kernel=kernel,
            certificate=certificate,
        )

    def scores(self, X: Points) -> Array:
        """The score s(x) of each row of X."""
        X, d = validate_points(X), self.support_vectors.shape[1]
        if X.shape[1] != d:
            raise ValueError(
                f"X has {X.shape[1]} feature(s) but the solution has {d}. "
                "Give one point to a row: a single point is [[x1, x2, ...]]."
            )
        if self.w is not None:
            return X @ self.w + self.b
        return compute_kernel_sum(self.kernel, X, self.support_vectors, self.dual_coef) + self.b

    def predict(self, X: Points) -> NDArray[np.int64]:
        """The label of each row of X; a score of exactly 0 predicts +1."""
        return np.where(self.scores(X) >= 0, 1, -1)

    def _format_rows(self) -> dict[str, str]:
        if self.w is None:
            weight_row = {"kernel": getattr(self.kernel, "__name__", repr(self.kernel))}
        else:
            weights = [f"{weight + 0:.4g}" for weight in self.w[:6]] + ["…"] * (len(self.w) > 6)
            weight_row = {"w": f"[{', '.join(weights)}]"}
        return weight_row | {
            "b": f"{self.b + 0:.4g}",
            "objective": f"{self.objective:.7g}",
            "margin": f"{self.margin:.4g}",
            "support vectors": f"{len(self.support)} of {len(self.alpha)}",
            "relative gap": f"{self.certificate.gap:.1e}",
        }


def best_intercept(scores: Array, y: Array, C: ArrayLike = np.inf) -> float:
    """Return the b that minimises the hinge loss of scores + b; the midpoint if many do."""
    C = np.full((1, len(y)), C, dtype=np.float64)
    return compute_intercepts(np.asarray(scores), np.asarray(y)[None], C).item()


def compute_intercepts(scores: Array, y: Array, C: Array) -> Array:
    """Return `best_intercept` for one problem per row. Shorter rows are padded with zeros.

    The loss is piecewise linear in b, with a breakpoint at each yᵢ − scoresᵢ. Its slope starts at
    minus the total penalty of the positive points, and increases by Cᵢ at breakpoint i.
    """
    breakpoints = y - scores
    order, rows = breakpoints.argsort(), np.arange(len(y))[:, None]
    is_hard = np.isinf(C)
    finite_C = np.where(is_hard, 0, C)
    positive_total = np.vecdot(finite_C, y > 0)
    slopes = finite_C[rows, order].cumsum(1)[:, :-1] - positive_total[:, None]
    # A slope within this tolerance is 0, up to the round-off of the cumulative sum.
    tolerance = 1e-3 * np.minimum(np.where(C, C, np.inf).min(1), 1e-6 * positive_total)
    ranks = (slopes <= np.array([-tolerance, tolerance])[..., None]).sum(2)
    interval = breakpoints[rows, order[rows, ranks.T]].T
    if is_hard.any():
        lower = np.where(is_hard & (y > 0), breakpoints, -np.inf).max(1)
        upper = np.where(is_hard & (y < 0), breakpoints, np.inf).min(1)
        is_determined = (lower >= upper) | ~finite_C.any(1)
        interval = np.where(is_determined, [lower, upper], interval.clip(lower, upper))
    return (interval[0] + interval[1]) / 2

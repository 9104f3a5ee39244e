"""Newton's method with a backtracking (Armijo) line search, for the softmax loss.

A small problem is solved with the exact Hessian. A large one is solved by truncated Newton
(Newton-CG), which needs only Hessian-vector products, and reverts to the exact Hessian if the
conjugate gradients converge too slowly.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dnrm2, dtrsv
from scipy.sparse.linalg import LinearOperator, cg

from ...errors import NotCertifiedError
from ...validation import Array
from .loss import Iterate, SoftmaxLoss

MAX_NEWTON_ITERATIONS = 5_000
MAX_CG_ITERATIONS = 1_000
MAX_FORCING_TERM = 0.3
MAX_RELATIVE_STEP = 10

# Both bound the squared Newton decrement, relative to the loss.
DECREMENT_TOLERANCE = 1e-10  # before the last exact step
REMAINING_DECREMENT_TOLERANCE = 1e-11  # estimated after the last truncated step

SMALL_HESSIAN_SIZE = 32
SMALL_HESSIAN_FLOPS = 1e7
MAX_HESSIAN_SIZE = 8_000
MAX_DENSIFIED_ENTRIES = 2**24

type Predicate = Callable[[Iterate], bool]


def minimize_loss(loss: SoftmaxLoss, should_stop: Predicate = lambda _: False) -> Iterate:
    """Iterate from the intercept-only model until convergence, or until ``should_stop``."""
    n, p = loss.design.shape
    theta = np.zeros((loss.class_count - 1, p))
    theta[:, -1] = np.log(loss.class_sizes[:-1] / loss.class_sizes[-1])
    iterate = loss.compute_iterate(theta)

    is_too_sparse = sparse.issparse(loss.design.X) and n * p > MAX_DENSIFIED_ENTRIES
    can_factorize = theta.size <= MAX_HESSIAN_SIZE and not is_too_sparse
    is_small = theta.size <= SMALL_HESSIAN_SIZE or n * theta.size**2 <= SMALL_HESSIAN_FLOPS
    is_exact = can_factorize and is_small
    # An exact step takes about as long as this many iterations of conjugate gradients.
    max_cg_iterations = 20 + theta.size // 4 if can_factorize else MAX_CG_ITERATIONS
    remaining_decrement = 1.0
    for _ in range(MAX_NEWTON_ITERATIONS):
        if is_exact:
            iterate, decrement = search_line(loss, iterate, solve_by_cholesky(loss, iterate))
            has_converged = decrement <= DECREMENT_TOLERANCE
        else:
            # The forcing term gives superlinear convergence, without oversolving the last system.
            sufficient_term = np.sqrt(REMAINING_DECREMENT_TOLERANCE / remaining_decrement) / 2
            forcing_term = np.clip(np.cbrt(remaining_decrement), sufficient_term, MAX_FORCING_TERM)
            step, is_solved = solve_by_cg(loss, iterate, forcing_term, max_cg_iterations)
            previous_norm = dnrm2(iterate.gradient.ravel()) or 1.0
            iterate, decrement = search_line(loss, iterate, step)
            remaining_decrement = decrement * (dnrm2(iterate.gradient.ravel()) / previous_norm) ** 2
            is_exact = can_factorize and not is_solved
            is_negligible = min(decrement, remaining_decrement) <= REMAINING_DECREMENT_TOLERANCE
            has_converged = is_negligible and not is_exact
        if has_converged or should_stop(iterate):
            return iterate
    raise NotCertifiedError(
        f"Newton's method did not converge in {MAX_NEWTON_ITERATIONS:,} iterations. "
        "Scale the features or use a smaller C."
    )


def solve_by_cholesky(loss: SoftmaxLoss, iterate: Iterate) -> Array:
    """Return the exact Newton step."""
    hessian = loss.compute_hessian(iterate)
    # The perturbation keeps the matrix positive definite where the curvature has underflowed.
    np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-13) + 1e-200)
    # SciPy's LAPACK has its own thread pool, which contends with NumPy's; dtrsv is serial.
    upper = np.linalg.cholesky(hessian).T
    step = dtrsv(upper, dtrsv(upper, -iterate.gradient.ravel(), trans=1))
    return step.reshape(iterate.theta.shape)


def solve_by_cg(
    loss: SoftmaxLoss, iterate: Iterate, rtol: float, max_iterations: int
) -> tuple[Array, bool]:
    """Return an approximate Newton step, and whether its relative residual reached ``rtol``."""
    shape = iterate.theta.shape
    # On whitened features, this is the inverse Hessian of the intercept-only model.
    preconditioner = np.diag(1 / loss.class_sizes[:-1]) + 1 / loss.class_sizes[-1]

    def build_operator(multiply: Callable[[Array], Array]) -> LinearOperator:
        size = iterate.theta.size
        return LinearOperator((size, size), lambda v: multiply(v.reshape(shape)), dtype=float)

    step, status = cg(
        build_operator(lambda v: loss.multiply_hessian(iterate, v).ravel()),
        -iterate.gradient.ravel() / iterate.value,
        rtol=rtol,
        maxiter=max_iterations,
        M=build_operator(lambda residual: (preconditioner @ residual).ravel()),
    )
    return step.reshape(shape), status == 0


def search_line(loss: SoftmaxLoss, iterate: Iterate, step: Array) -> tuple[Iterate, float]:
    """Return the next iterate, and the squared Newton decrement relative to its loss."""
    decrement = -float(np.vdot(iterate.gradient, step))
    # The step is unbounded if a misclassified point has no curvature left, so its norm is capped.
    max_norm = MAX_RELATIVE_STEP * (1 + np.abs(iterate.theta).max())
    for step_size in max_norm / max(max_norm, np.abs(step).max()) * 0.3 ** np.arange(60):
        candidate = loss.compute_iterate(iterate.theta + step_size * step)
        if candidate.value <= iterate.value * (1 + 1e-12) - 1e-4 * step_size * decrement:
            return candidate, decrement / (candidate.value or 1)  # 0 under complete separation
    raise NotCertifiedError(
        "The line search failed because of round-off. Scale the features or use a smaller C."
    )

"""Certification of the kernel solvers' results, with an allowance for round-off in the scores."""

from typing import NamedTuple

import numpy as np

from ...certificate import Certificate, compute_certificates
from ...kernels import Kernel, Linear
from ...solution import Solution, compute_intercepts
from ...validation import Array, Points
from ..problem import BinaryProblem
from .state import estimate_roundoff

ROUNDOFF_MULTIPLE = 4  # the worst score may be wrong by this multiple of the estimated round-off


class DualResult(NamedTuple):
    alpha: Array  # may be padded with zeros
    b: float
    certificate: Certificate
    roundoff: float

    @property
    def is_certified(self) -> bool:
        infeasibility = self.certificate.primal_feasibility + ROUNDOFF_MULTIPLE * self.roundoff
        return self.certificate.ok and infeasibility <= self.certificate.tol

    def build_solution(
        self,
        X: Points,
        problem: BinaryProblem,
        C: Array,
        kernel: Kernel = Linear(),
        w: Array | None = None,
    ) -> Solution:
        rows, y = problem
        alpha = self.alpha[: len(y)]
        return Solution.from_multipliers(
            X, y, alpha, self.b, self.certificate, C=C[rows], kernel=kernel, w=w, rows=rows
        )


def certify_scores(
    y: Array,
    C: Array,
    beta: Array,
    scores: Array,
    diagonal: Array,
    tol: float,
    w: Array | None = None,
) -> list[DualResult]:
    """Compute the intercept and certificate of one problem per row, from float64 scores Kβ."""
    with np.errstate(all="ignore"):  # overflow gives a certificate that is not ok
        alpha = np.abs(beta)
        b = compute_intercepts(scores, y, C)
        certificates = compute_certificates(y, alpha, scores, b, C, tol, w=w, dual_w=w)
        roundoff = estimate_roundoff(beta, diagonal)
    return list(map(DualResult, alpha, b.tolist(), certificates, roundoff.tolist(), strict=True))

"""Fast solvers for the problems of `svmcourse.problems`. Numba is imported on first use."""

from .dispatch import compute_kernel_scores, solve_problems

__all__ = ["compute_kernel_scores", "solve_problems"]

"""Problem generators and independent checks for the solver tests."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from svmcourse import RBF, Linear, Polynomial, certify
from svmcourse.solvers import solve_problems
from svmcourse.validation import validate_binary_data, validate_penalty

TOL = 1e-5

for_each_format = pytest.mark.parametrize(
    "convert", [np.asarray, sparse.csr_array], ids=["dense", "sparse"]
)


def solve_binary(X, y, C, kernel=Linear(), tol=TOL):
    """Solve one problem with the fast solvers. Unlike in SVM, C may differ for each point."""
    X, y = validate_binary_data(X, y)
    problems = [(np.arange(len(y)), y)]
    return solve_problems(X, problems, validate_penalty(C, len(y)), kernel, tol)[0]


def solve_and_verify(X, y, C, kernel=Linear(), tol=TOL):
    """Solve, and assert that `certify`, which shares no solver code, accepts the solution."""
    solution = solve_binary(X, y, C, kernel, tol)
    certificate = certify(
        X, y, solution.alpha, solution.b, C=C, w=solution.w, kernel=kernel, tol=tol
    )
    assert certificate.ok, certificate
    assert certificate.primal_value == pytest.approx(solution.objective, rel=1e-7)
    return solution


def ignore_gap(gap):
    pass


def compute_laplacian_kernel(X, Z):
    return np.exp(-cdist(X, Z, "cityblock") / X.shape[1])


def make_kernel_problem(seed, n):
    """Return X, y, C and a kernel, with duplicate points and unequal class penalties."""
    rng = np.random.default_rng(seed)
    d = rng.choice([1, 3, 20, 130, 300])
    y = np.append([-1.0, 1.0], rng.choice([-1, 1], n - 2, p=[0.7, 0.3]))
    X = rng.normal(size=(n, d)) + y[:, None] / d**0.5
    X[-3:] = X[:3]
    kernels = [RBF(rng.uniform(0.1, 3) / d), Polynomial(3, 1 / d, 1), compute_laplacian_kernel]
    return X, y, 10 ** rng.uniform(-2, 2) * np.where(y > 0, 2.0, 1.0), kernels[seed % 3]


def make_gaussian_classes(rng, n, d, distance=2.0, positive_fraction=0.5):
    y = np.where(rng.random(n) < positive_fraction, 1.0, -1.0)
    y[:2] = 1, -1
    return rng.normal(size=(n, d)) + y[:, None] * distance / (2 * np.sqrt(d)), y


def make_multiclass_data(seed, class_sizes, d=4):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(range(len(class_sizes)), class_sizes))
    noise = rng.normal(size=(len(labels), d))
    return noise + rng.normal(size=(len(class_sizes), d))[labels], labels


def make_documents(rng, n, d, word_count):
    indices = np.repeat(np.arange(n), word_count), (d * rng.random(n * word_count) ** 4).astype(int)
    X = sparse.csr_array((np.full(n * word_count, word_count**-0.5), indices), shape=(n, d))
    return X, np.where(X @ rng.normal(size=d) + 0.3 * rng.normal(size=n) > 0, 1.0, -1.0)

"""The fast linear solver against the literal problems, on seeded random data."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from support.solver_helpers import (
    TOL,
    make_documents,
    make_gaussian_classes,
    solve_and_verify,
    solve_binary,
)
from svmcourse import NotSeparableError, hard_margin_primal, soft_margin_primal


def make_degenerate_data(rng, n, d):
    """Gaussian classes with a random subset of the properties that solvers find hard."""
    X, y = make_gaussian_classes(rng, n, d, rng.choice([0, 2, 8]), rng.choice([0.5, 0.1, 0.01]))
    has_ties, has_duplicates, is_unscaled, has_offset, is_sorted = rng.random(5) < 0.3
    if has_ties:
        X = X.round()
    if has_duplicates:
        X[n // 2 :] = X[: n - n // 2]
        X = np.c_[X, X[:, 0], np.ones(n)]
    if is_unscaled:
        X *= 10 ** rng.uniform(-2, 2, X.shape[1])
    if has_offset:
        X += 1e4 * X.std(axis=0)
    order = np.argsort(y) if is_sorted else np.arange(n)
    return X[order], y[order]


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_the_literal_soft_margin(seed):
    rng = np.random.default_rng(seed)
    X, y = make_degenerate_data(rng, rng.integers(4, 150), rng.choice([1, 2, 5, 30, 100]))
    if seed % 2:
        X = np.c_[X, np.zeros_like(X)]  # empty enough to stay sparse
    C = 10 ** rng.uniform(-3, 3) * (10 ** rng.uniform(-1, 1, len(y)) if seed % 3 == 0 else 1)
    fast = solve_and_verify(sparse.csr_array(X) if seed % 2 else X, y, C)
    literal = soft_margin_primal(X, y, C)
    assert fast.objective == pytest.approx(literal.objective, rel=TOL)
    # The objective is 1-strongly convex in w, so the gap bounds the distance.
    assert np.sum((fast.w - literal.w) ** 2) <= 2 * TOL * literal.objective


@pytest.mark.parametrize("seed", range(25))
def test_agrees_with_the_literal_hard_margin(seed):
    rng = np.random.default_rng(seed)
    X, y = make_degenerate_data(rng, rng.integers(4, 100), rng.choice([2, 10, 100]))
    try:
        literal = hard_margin_primal(X, y)
    except NotSeparableError:
        with pytest.raises(NotSeparableError):
            solve_binary(X, y, np.inf)
    else:
        assert solve_and_verify(X, y, np.inf).margin == pytest.approx(literal.margin, rel=TOL)


@pytest.mark.parametrize("seed", range(30))
def test_large_degenerate_problems_are_certified(seed):
    rng = np.random.default_rng(seed)
    X, y = make_degenerate_data(rng, rng.integers(3000, 20_000), rng.choice([1, 3, 12, 70]))
    solve_and_verify(X, y, 10 ** rng.uniform(-4, 4))


@pytest.mark.parametrize("unit", [1e-60, 1e-6, 1e6, 1e60])
@pytest.mark.parametrize("n", [60, 5000])
def test_units_and_origin_do_not_matter(unit, n):
    X, y = make_gaussian_classes(np.random.default_rng(1), n, 3)
    original = solve_and_verify(X, y, 1, tol=1e-8)
    transformed = solve_and_verify(unit * (X + 1e5), y, unit**-2, tol=1e-8)
    assert transformed.w * unit == pytest.approx(original.w, rel=1e-4)
    assert np.array_equal(transformed.support, original.support)


@pytest.mark.parametrize("n", [60, 5000])
def test_an_offset_column_among_sparse_columns(n):
    rng = np.random.default_rng(1)
    X, y = make_gaussian_classes(rng, n, 20)
    X[:, 1:] *= rng.random((n, 19)) < 0.1
    transformed = sparse.csr_array(X + 1e8 * np.eye(20)[0])
    assert solve_and_verify(transformed, y, 1).objective == pytest.approx(
        solve_and_verify(X, y, 1).objective, rel=TOL
    )


def test_a_penalty_of_two_is_a_repeated_point():
    X, y = make_gaussian_classes(np.random.default_rng(2), 50, 3)
    repeated = solve_and_verify(np.r_[X, X[:20]], np.r_[y, y[:20]], 1)
    weighted = solve_and_verify(X, y, np.where(np.arange(50) < 20, 2, 1))
    assert [*weighted.w, weighted.b] == pytest.approx([*repeated.w, repeated.b])


@pytest.mark.parametrize("n", [50, 8000])
def test_some_points_may_forbid_slack(n):
    X, y = make_gaussian_classes(np.random.default_rng(3), n, 3)
    is_hard = (y > 0) & (np.arange(n) % 2 == 0)
    solution = solve_and_verify(X, y, np.where(is_hard, np.inf, 1))
    assert solution.scores(X[is_hard]).min() == pytest.approx(1)


def test_w_vanishes_when_a_rare_class_overlaps_a_common_class():
    X, y = make_gaussian_classes(
        np.random.default_rng(4), 20_000, 5, distance=0.2, positive_fraction=0.1
    )
    solution = solve_and_verify(X, y, 1)
    assert solution.objective == pytest.approx(2 * np.sum(y > 0), rel=TOL)
    assert solution.scores(X) == pytest.approx(-1, abs=1e-4)


def test_a_thin_hard_margin_among_many_points():
    X = np.random.default_rng(5).normal(size=(50_000, 4))
    y = np.sign(X[:, 0] + X[:, 1])
    assert len(solve_and_verify(X, y, np.inf).support) == 5


@pytest.mark.parametrize("C", [1, np.inf])
def test_text_is_never_made_dense(C):
    X, y = make_documents(np.random.default_rng(0), 5000, 100_000, 30)
    solve_and_verify(X[:200], y[:200], C)  # compile first
    tracemalloc.start()
    solution = solve_and_verify(X, y, C)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 20e6 and sparse.issparse(solution.support_vectors)


def test_one_document_with_both_labels_has_no_hard_margin():
    X, y = make_documents(np.random.default_rng(0), 300, 100_000, 30)
    with pytest.raises(NotSeparableError):
        solve_binary(sparse.vstack([X, X[:1]], format="csr"), np.r_[y, -y[0]], np.inf)


def test_storage_changes_nothing_and_is_left_unchanged():
    rng = np.random.default_rng(6)
    X, y = make_gaussian_classes(rng, 3000, 200)
    X *= rng.random(X.shape) < 0.05
    compressed = sparse.csr_array(X)
    halves = np.repeat(compressed.data / 2, 2), np.repeat(compressed.indices, 2)
    repeated = sparse.csr_array((*halves, 2 * compressed.indptr), shape=X.shape)
    X.flags.writeable = False
    objective = solve_and_verify(compressed, y, 0.1).objective
    for stored in (X, np.asfortranarray(X), sparse.csr_matrix(X), repeated):
        assert solve_binary(stored, y, 0.1).objective == pytest.approx(objective, rel=TOL)
    assert repeated.nnz == 2 * compressed.nnz


def test_the_same_input_gives_the_same_solution():
    X, y = make_gaussian_classes(np.random.default_rng(7), 8000, 20)
    assert np.array_equal(solve_and_verify(X, y, 5).alpha, solve_and_verify(X, y, 5).alpha)

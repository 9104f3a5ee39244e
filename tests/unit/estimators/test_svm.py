import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from svmcourse import RBF, SVM, NotCertifiedError, NotSeparableError, certify, datasets
from svmcourse.estimators import tally

parametrize_solvers = pytest.mark.parametrize("solver", ["auto", "cvxpy"])
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf", "gamma": 0.7},
    {"kernel": "poly", "gamma": 0.5, "degree": 2, "coef0": 1.0},
    {"kernel": laplacian_kernel},
]


def generate_blobs(m, seed=0, n=90):
    rng = np.random.default_rng(seed)
    priors = np.arange(2, m + 2) / np.arange(2, m + 2).sum()
    return datasets.gaussian_classes(rng.normal(0, 1.2, (m, 2)), np.eye(2), n, priors, seed)


def certify_machine(model, X, signs, index=0):
    """Recompute the certificate of a binary or one-vs-rest machine from the public attributes."""
    alpha = np.zeros(len(signs))
    alpha[model.support_] = model.dual_coef_[index] * signs[model.support_]
    b = model.intercept_[index]
    return certify(X, signs, alpha, b, C=model.C, kernel=model.kernel_, tol=model.tol)


@parametrize_solvers
@pytest.mark.parametrize(
    "kernel", KERNELS, ids=lambda k: getattr(k["kernel"], "__name__", k["kernel"])
)
@pytest.mark.parametrize("m", [2, 4])
def test_attributes_have_the_shapes_order_and_signs_of_svc(solver, kernel, m):
    X, y = generate_blobs(m)
    tol = 1e-9 if solver == "auto" else 1e-6
    model = SVM(C=2, solver=solver, tol=tol, **kernel).fit(X, y)
    oracle = SVC(C=2, tol=1e-9, break_ties=True, **kernel).fit(X, y)
    assert_array_equal(model.support_, oracle.support_)
    assert_array_equal(model.n_support_, oracle.n_support_)
    assert_array_equal(model.support_vectors_, X[oracle.support_])
    assert_allclose(model.dual_coef_, oracle.dual_coef_, atol=1e-3)
    assert_allclose(model.intercept_, oracle.intercept_, atol=1e-4)
    assert_allclose(model.decision_function(X), oracle.decision_function(X), atol=1e-4)
    assert_array_equal(model.predict(X), oracle.predict(X))
    assert hasattr(model, "coef_") == (kernel["kernel"] == "linear")
    if hasattr(model, "coef_"):
        assert_allclose(model.coef_, oracle.coef_, atol=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_the_public_attributes_certify_and_match_the_literal_optimum(seed):
    rng = np.random.default_rng(seed)
    X, y = generate_blobs(2, seed, n=rng.integers(20, 80))
    parameters = {"C": 10 ** rng.uniform(-2, 2), **KERNELS[seed % 4]}
    model = SVM(**parameters).fit(X, y)
    certificate = certify_machine(model, X, 2 * y - 1)
    assert certificate.ok
    assert model.certificate_.primal_value == pytest.approx(certificate.primal_value)
    literal = SVM(solver="cvxpy", **parameters).fit(X, y)
    assert certificate.primal_value == pytest.approx(literal.solution_.objective, rel=1.1e-5)


@parametrize_solvers
@pytest.mark.parametrize(
    ("x", "y", "C", "w", "b"),
    [
        ([1, 3], "-+", np.inf, 1, -2),
        ([100, 101, 103, 104], "--++", 1, 1, -102),
        ([0, 1, 3, 8], "--++", 0.01, 0.1, -0.4),
        ([-1, 0, 1], "+-+", 1, 0, 1),
    ],
)
def test_problems_with_closed_form_solutions(solver, x, y, C, w, b):
    model = SVM(C=C, solver=solver).fit(np.c_[x], [sign == "+" for sign in y])
    assert_allclose([model.coef_.item(), model.intercept_.item()], [w, b], rtol=1e-6, atol=1e-6)


@parametrize_solvers
def test_a_margin_point_need_not_be_a_support_vector(solver):
    model = SVM(C=np.inf, solver=solver).fit([[0, 0], [2, 0], [2, 1]], [0, 1, 1])
    assert model.support_.tolist() == [0, 1]
    assert_allclose(model.dual_coef_, [[-0.5, 0.5]], rtol=1e-6)


@parametrize_solvers
@pytest.mark.parametrize(
    ("scaled", "C", "objective"),
    [
        (True, 0.01, 0.8693460),
        (True, np.inf, 255157.878),
        (False, 1, 48.875726),
        (False, 100, 2892.0885),
        (False, 1e4, 177682.66),
    ],
)
def test_cancer_objectives(solver, scaled, C, objective):
    model = SVM(C=C, solver=solver).fit(*datasets.cancer(scaled))
    assert model.solution_.objective == pytest.approx(objective, rel=1e-5)
    if C == 0.01:
        assert len(model.support_) == 118
        assert model.intercept_ == pytest.approx(0.33515, abs=1e-5)


@parametrize_solvers
def test_the_hard_margin_needs_separable_classes(solver):
    X, y = datasets.xor()
    with pytest.raises(NotSeparableError, match="soft margin"):
        SVM(C=np.inf, solver=solver).fit(X, y)
    with pytest.raises(NotSeparableError, match="soft margin"):
        SVM(C=np.inf, kernel="rbf", solver=solver).fit([[0], [1], [1]], [0, 0, 1])
    rbf_model = SVM(C=np.inf, kernel="rbf", solver=solver).fit(X, y)
    assert_allclose(rbf_model.decision_function(X), y, atol=1e-5)


@parametrize_solvers
def test_the_sigmoid_is_used_only_where_it_is_a_kernel(solver):
    with pytest.raises(ValueError, match="eigenvalue -0.091"):
        SVM(kernel="sigmoid", gamma=1, coef0=0, solver=solver).fit([[1], [2]], [0, 1])
    X, y = np.eye(6), [0, 1, 0, 1, 1, 1]
    parameters = {"kernel": "sigmoid", "gamma": 1, "coef0": 0.5}
    expected = SVC(tol=1e-9, **parameters).fit(X, y).decision_function(X)
    actual = SVM(solver=solver, **parameters).fit(X, y).decision_function(X)
    assert_allclose(actual, expected, atol=1e-4)


@pytest.mark.parametrize("m", [2, 3])
def test_the_default_gamma_ignores_shifts_and_a_common_unit(m):
    X, y = generate_blobs(m)
    model = SVM(kernel="rbf").fit(X, y)
    assert model.kernel_.gamma == pytest.approx(1 / X.var(axis=0).sum())
    for X_transformed in (
        X + [100, 0],
        X + [1e8, -1e7],
        X * 1e-9,
        X * 1e9,
        sparse.csr_array(X + [100, 0]),
    ):
        assert_array_equal(
            SVM(kernel="rbf").fit(X_transformed, y).predict(X_transformed), model.predict(X)
        )


def test_identical_points_predict_the_majority():
    model = SVM(kernel="rbf").fit(np.full((5, 2), 0.1), [0, 0, 1, 1, 1])
    assert model.kernel_ == RBF(1)
    assert model.predict([[0.1, 0.1]]) == 1


def test_a_kernel_object_is_used_as_given():
    X, y = generate_blobs(2)
    expected_model = SVM(kernel="rbf", gamma=3).fit(X, y)
    assert_allclose(SVM(kernel=RBF(3)).fit(X, y).dual_coef_, expected_model.dual_coef_)
    with pytest.raises(ValueError, match="gamma has no effect"):
        SVM(kernel=RBF(3), gamma=1).fit(X, y)
    with pytest.raises(ValueError, match="not a class"):
        SVM(kernel=RBF).fit(X, y)
    with pytest.raises(ValueError, match="one value for each pair of rows"):
        SVM(kernel=lambda X, Z: 1.0).fit(X, y)


@parametrize_solvers
@pytest.mark.parametrize("class_weight", ["balanced", {0: 5}, {0: 0.5, 1: 2, 2: 3}], ids=str)
@pytest.mark.parametrize("m", [2, 3])
def test_class_weights_agree_with_svc(solver, class_weight, m):
    X, y = generate_blobs(m)
    parameters = {"kernel": "rbf", "gamma": 0.5, "class_weight": class_weight}
    model = SVM(solver=solver, tol=1e-6, **parameters).fit(X, y)
    oracle = SVC(tol=1e-9, decision_function_shape="ovo", **parameters).fit(X, y)
    assert_allclose(model.machine_scores(X).squeeze(), oracle.decision_function(X), atol=1e-3)


def test_a_class_weight_of_two_is_the_class_counted_twice():
    X, y = generate_blobs(2)
    repeated_rows = np.r_[np.arange(len(y)), np.flatnonzero(y == 0)]
    weighted = SVM(class_weight={"0": 2}, tol=1e-9).fit(X, y.astype(str))
    assert_allclose(
        weighted.coef_, SVM(tol=1e-9).fit(X[repeated_rows], y[repeated_rows]).coef_, atol=1e-4
    )


@pytest.mark.parametrize("kernel", KERNELS[:2], ids=["linear", "rbf"])
def test_one_vs_rest_agrees_with_scikit_learn(kernel):
    X, y = load_iris(return_X_y=True)
    model = SVM(multiclass="ovr", tol=1e-9, **kernel).fit(X, y)
    oracle = OneVsRestClassifier(SVC(tol=1e-9, **kernel)).fit(X, y)
    assert_allclose(model.decision_function(X), oracle.decision_function(X), atol=1e-3)
    for j in range(3):
        certificate = certify_machine(model, X, np.where(y == j, 1, -1), index=j)
        assert certificate.ok
        assert model.certificates_[j].primal_value == pytest.approx(certificate.primal_value)


def test_tied_votes_go_to_the_larger_summed_score():
    X, y = generate_blobs(3)
    model = SVM().fit(X, y)
    grid = np.random.default_rng(0).uniform(-6, 6, (50_000, 2))
    votes, sums = tally(model.machine_scores(grid), 3)
    is_tied = votes.max(axis=1) == 1
    predicted = model.predict(grid)
    assert len(set(predicted[is_tied])) > 1
    assert_array_equal(predicted[is_tied], sums[is_tied].argmax(axis=1))
    assert_array_equal(predicted[~is_tied], votes[~is_tied].argmax(axis=1))
    assert_array_equal(predicted, model.decision_function(grid).argmax(axis=1))


@parametrize_solvers
@pytest.mark.parametrize("kernel", KERNELS[:3], ids=["linear", "rbf", "poly"])
@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.coo_array])
def test_sparse_and_dense_rows_give_one_model(solver, kernel, container):
    X, y = generate_blobs(3, n=50)
    X[np.abs(X) < 0.5] = 0
    dense_model = SVM(tol=1e-7, **kernel).fit(X, y)
    sparse_model = SVM(tol=1e-6, solver=solver, **kernel).fit(container(X), y)
    assert sparse.issparse(sparse_model.support_vectors_)
    for model, points in (
        (sparse_model, X),
        (sparse_model, container(X)),
        (dense_model, container(X)),
    ):
        assert_allclose(model.machine_scores(points), dense_model.machine_scores(X), atol=5e-3)


def test_duplicate_entries_are_summed_without_modifying_the_input():
    X, y = generate_blobs(2)
    n = len(y)
    csr_arrays = np.tile(X / 2, 2).ravel(), np.tile([0, 1, 0, 1], n), 4 * np.arange(n + 1)
    X_duplicated = sparse.csr_array(csr_arrays, shape=X.shape)
    actual = SVM(kernel="rbf").fit(X_duplicated, y).decision_function(X_duplicated)
    assert_allclose(actual, SVM(kernel="rbf").fit(X, y).decision_function(X), atol=1e-3)
    assert X_duplicated.nnz == 4 * n


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.slow
def test_sparse_text_is_never_densified(kernel):
    rng = np.random.default_rng(0)
    X = sparse.random_array((600, 200_000), density=2e-4, rng=rng, format="csr")  # 960 MB if dense
    y = np.arange(600) % 3
    SVM(kernel=kernel).fit(X[:30], y[:30]).predict(X[:30])  # Excludes compilation from the peak.
    tracemalloc.start()
    accuracy = SVM(C=10, kernel=kernel).fit(X, y).score(X, y)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy == 1
    assert peak_bytes < 100e6


def test_the_literal_solver_states_its_limits():
    X, y = datasets.overlapping(50_000)
    with pytest.raises(ValueError, match='at most 5,000 points.*solver="auto"'):
        SVM(kernel="rbf", solver="cvxpy").fit(X, y)
    with pytest.raises(NotCertifiedError, match="Raise tol"):
        SVM(solver="cvxpy", tol=1e-30).fit(*datasets.cancer())

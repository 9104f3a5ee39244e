"""The behaviour that all estimators share: scikit-learn's interface, validation, invariance."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
)
from threadpoolctl import ThreadpoolController

from svmcourse import LDA, QDA, SVM, LogisticRegression, Perceptron, PlattScaling, datasets

pytestmark = pytest.mark.filterwarnings("ignore:The perceptron still makes mistakes")

ESTIMATORS = [
    LDA(),
    QDA(),
    LogisticRegression(),
    Perceptron(max_updates=300),
    SVM(),
    SVM(kernel="rbf"),
    PlattScaling(SVM(), cv=3),
]
parametrize_estimators = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
X, SIGNS = datasets.overlapping(60)


@pytest.mark.parametrize(
    "estimator",
    [
        LDA(),
        LDA(unbiased=True, shrinkage=0.1),
        QDA(shrinkage=0.01),
        LogisticRegression(C=1.0),
        Perceptron(max_updates=500),
        SVM(),
        SVM(kernel="rbf"),
        SVM(kernel="rbf", multiclass="ovr"),
        PlattScaling(SVM(), cv=2),
    ],
    ids=repr,
)
@pytest.mark.slow
def test_scikit_learn_checks(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    # The array API check runs only if an environment variable was set before SciPy was imported.
    failures = {
        result["check_name"]: result["exception"]
        for result in results
        if result["status"] != "passed" and result["check_name"] != "check_array_api_input"
    }
    assert not failures
    assert len(results) > 45
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@parametrize_estimators
@pytest.mark.parametrize(
    ("negative_label", "positive_label", "container"),
    [
        (False, True, np.array),
        (0, 1, list),
        (-7, 2**53 + 1, list),
        (1.0, 2.0, np.array),
        ("non", "été", list),
        ("no", "yes", pd.Series),
        ("no", "yes", pd.Categorical),
        (3, 8, lambda y: pd.Series(y, dtype="Int64")),
        (False, True, lambda y: pd.Series(y, dtype="boolean")),
        (3, 8, lambda y: np.array(y, dtype=object)),
    ],
)
def test_predictions_preserve_the_label_type(estimator, negative_label, positive_label, container):
    expected = clone(estimator).fit(X, SIGNS).predict(X)
    y = container([positive_label if sign > 0 else negative_label for sign in SIGNS])
    predicted = clone(estimator).fit(X, y).predict(X).tolist()
    assert predicted == [positive_label if sign > 0 else negative_label for sign in expected]
    assert type(predicted[0]) is type(negative_label)


@parametrize_estimators
def test_data_frames_keep_their_columns_and_ignore_their_index(estimator):
    index = np.random.default_rng(0).permutation(len(X)) + 100
    table = pd.DataFrame(X, columns=["length", "depth"], index=index)
    model = clone(estimator).fit(table, pd.Series(SIGNS, index=index))
    assert_array_equal(model.predict(table), clone(estimator).fit(X, SIGNS).predict(X))
    assert model.feature_names_in_.tolist() == ["length", "depth"]
    with pytest.raises(ValueError, match="same order"):
        model.predict(table[["depth", "length"]])


@parametrize_estimators
def test_pickle_preserves_the_predictions(estimator):
    means = [[0, 0], [2, 0], [0, 2]]
    points, y = datasets.gaussian_classes(means, np.eye(2), 90)
    model = clone(estimator).fit(points, y)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(points), model.predict(points))


@pytest.mark.parametrize(
    ("estimator", "name", "worse_value", "better_value"),
    [
        (LDA(), "shrinkage", 1.0, 0.0),
        (QDA(), "shrinkage", 1.0, 0.0),
        (LogisticRegression(), "C", 1e-3, 10.0),
        (SVM(kernel="rbf"), "gamma", 1e3, 0.1),
        (PlattScaling(SVM(kernel="rbf")), "estimator__gamma", 1e3, 0.1),
    ],
    ids=repr,
)
@pytest.mark.slow
def test_grid_search_over_a_pipeline_finds_the_better_setting(
    estimator, name, worse_value, better_value
):
    key = f"{type(estimator).__name__.lower()}__{name}"
    search = GridSearchCV(
        make_pipeline(StandardScaler(), estimator), {key: [worse_value, better_value]}, cv=3
    )
    search.fit(*load_iris(return_X_y=True))
    assert search.best_params_ == {key: better_value}
    assert search.best_score_ > 0.94


def replace_entry(value):
    points = X.copy()
    points[3, 1] = value
    return points


STRING_LABELS = ["a" if sign < 0 else "b" for sign in SIGNS]


@parametrize_estimators
@pytest.mark.parametrize(
    ("points", "y", "message"),
    [
        (replace_entry(np.nan), SIGNS, "NaN"),
        (replace_entry(np.inf), SIGNS, "infinity"),
        (X, np.ones(60), "one class"),
        (X[:0], SIGNS[:0], "0 sample|no labels"),
        (X, SIGNS[:-1], "60.*59"),
        (X[:, 0], SIGNS, "2D array"),
        (X, X[:, 0], "continuous"),
        (X, np.column_stack([SIGNS, SIGNS]), "1d array"),
        (X, [np.nan, *SIGNS[1:]], "missing labels"),
        (X, [np.nan, *STRING_LABELS[1:]], "missing labels"),
        (X, [None, *STRING_LABELS[1:]], "missing labels"),
        (X, [1, *STRING_LABELS[1:]], "mixes text with numbers"),
        (X, pd.Series([None, *STRING_LABELS[1:]], dtype="string"), "missing labels"),
        (X, pd.Series([None, *SIGNS[1:]], dtype="Int64"), "missing labels"),
        (X, pd.Series([None, *(SIGNS[1:] > 0)], dtype="boolean"), "missing labels"),
        (X, np.array([np.nan, *(SIGNS[1:] > 0).tolist()], dtype=object), "missing labels"),
        (X * 1e200, SIGNS, "[Ss]cale the features"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_data_raises_with_the_cause(estimator, points, y, message):
    with pytest.raises(ValueError, match=message):
        clone(estimator).fit(points, y)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        *[
            (estimator_class(C=C), "C must")
            for estimator_class in (SVM, LogisticRegression)
            for C in (0, -1, np.nan, "1")
        ],
        *[(SVM(kernel="rbf", gamma=gamma), "gamma") for gamma in (0, -1, np.inf, "scale")],
        (SVM(kernel="gaussian"), "'linear', 'poly', 'rbf', 'sigmoid'"),
        (SVM(kernel="poly", degree=1.5), "degree"),
        (SVM(kernel="poly", coef0=np.nan), "coef0"),
        (SVM(multiclass="all"), "multiclass"),
        (SVM(solver="smo"), "solver"),
        (SVM(tol=0), "tol"),
        (SVM(tol=1), "tol"),
        (SVM(class_weight="even"), "class_weight"),
        (SVM(class_weight={1: 0}), r"class_weight\[1\]"),
        (SVM(class_weight={0: 2}), r"names \[0\], but the classes are \[-1, 1\]"),
        (LDA(shrinkage="auto"), "shrinkage"),
        (QDA(shrinkage=1.5), "shrinkage"),
        (LDA(0.1), "unbiased"),
        (Perceptron(max_updates=0), "max_updates"),
        (PlattScaling(StandardScaler()), "decision_function"),
    ],
    ids=repr,
)
def test_an_invalid_parameter_raises_with_its_name(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, SIGNS)


@parametrize_estimators
def test_a_failed_refit_leaves_the_estimator_unfitted(estimator):
    model = clone(estimator).fit(X, SIGNS)
    with pytest.raises(ValueError):
        model.fit(X, STRING_LABELS[:-1])
    with pytest.raises(NotFittedError):
        model.predict(X)


def get_process_settings(controller):
    thread_counts = [pool["num_threads"] for pool in controller.info()]
    # scikit-learn's check_array sets this filter in a context manager that is not thread-safe.
    filters = [entry for entry in warnings.filters if entry[2] is not np.exceptions.ComplexWarning]
    return thread_counts, filters


@pytest.mark.parametrize(
    "estimator", [*ESTIMATORS, LogisticRegression(C=1), SVM(C=2, solver="cvxpy")], ids=repr
)
def test_concurrent_fits_do_not_change_process_wide_settings(estimator):
    expected = clone(estimator).fit(X, SIGNS).predict(X)
    controller = ThreadpoolController()
    with ThreadPoolExecutor(4) as executor:
        initial_settings = get_process_settings(controller)
        futures = [executor.submit(clone(estimator).fit, X, SIGNS) for _ in range(64)]
        while wait(futures, timeout=0.001).not_done:
            assert get_process_settings(controller) == initial_settings
        assert get_process_settings(controller) == initial_settings
    for future in futures:
        assert_array_equal(future.result().predict(X), expected)


def test_a_refit_drops_attributes_that_no_longer_apply():
    model = SVM().fit(X, SIGNS).set_params(kernel="rbf").fit(*load_iris(return_X_y=True))
    assert not hasattr(model, "coef_")
    assert not hasattr(model, "certificate_")


@pytest.mark.parametrize("estimator", [LDA(), QDA(), LogisticRegression()], ids=repr)
@pytest.mark.parametrize("m", [2, 3])
@pytest.mark.parametrize("n", [200, pytest.param(40_000, marks=pytest.mark.slow)])
def test_probabilities_ignore_units_origin_and_redundant_columns(estimator, m, n):
    rng = np.random.default_rng(m)
    y = rng.integers(m, size=n)
    one_hot = np.eye(3)[rng.integers(3, size=n)]
    X_continuous = rng.normal(size=(n, 3)) + rng.normal(0, 0.7, (m, 3))[y]
    X_reference = np.column_stack([X_continuous, one_hot[:, :2]])
    expected = clone(estimator).fit(X_reference, y).predict_proba(X_reference)
    variants = {
        "units": X_reference * [1e-90, 1e90, 1e-6, 1e8, 1],
        "origin": X_reference + [1e8, -1e7, 0, 1e9, 0],
        "mixed": X_reference @ rng.normal(size=(5, 5)),
        "nearly collinear": X_reference * [1, 1e-7, 1, 1, 1]
        + np.outer(X_reference[:, 0], [0, 1, 0, 0, 0]),
        "constant": np.column_stack([X_reference, np.full(n, 0.1), np.zeros(n)]),
        "constant up to round-off": np.column_stack(
            [X_reference, X_reference[:, 0] + 9.3 - X_reference[:, 0]]
        ),
        "repeated": np.column_stack([X_reference, X_reference[:, 1], 1.8 * X_reference[:, 0] + 32]),
        "one-hot": np.column_stack([X_continuous, one_hot]),
        "column-major": np.asfortranarray(X_reference),
    }
    for name, points in variants.items():
        actual = clone(estimator).fit(points, y).predict_proba(points)
        assert_allclose(actual, expected, atol=2e-5, err_msg=name)


@pytest.mark.parametrize("estimator", [LDA(), QDA(), LogisticRegression()], ids=repr)
def test_a_sum_rounded_to_float32_is_still_redundant(estimator):
    X_float32 = X.astype(np.float32)
    X_with_sum = np.column_stack([X_float32, X_float32.sum(axis=1)])
    expected = clone(estimator).fit(X, SIGNS).predict_proba(X)
    assert_allclose(
        clone(estimator).fit(X_with_sum, SIGNS).predict_proba(X_with_sum), expected, atol=1e-5
    )


@pytest.mark.parametrize("estimator", [LDA(), QDA(), LogisticRegression()], ids=repr)
def test_a_column_whose_square_underflows_raises(estimator):
    with pytest.raises(ValueError, match="too small"):
        clone(estimator).fit(X * [1, 1e-170], SIGNS)

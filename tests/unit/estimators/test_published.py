"""Results from LIBSVM's documentation and from The Elements of Statistical Learning."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from support.outside_data import find_outside_file
from svmcourse import LDA, QDA, SVM, LogisticRegression
from svmcourse.estimators import logistic_mle


def load_libsvm_file(name):
    return load_svmlight_file(str(find_outside_file(name)))


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_heart_scale(solver):
    model = SVM(kernel="rbf", gamma=1 / 13, solver=solver).fit(*load_libsvm_file("heart_scale"))
    assert model.certificate_.dual_value == pytest.approx(100.8773, abs=5e-5)
    assert model.intercept_ == pytest.approx(-0.4245, abs=5e-5)
    assert len(model.support_) == 132
    assert np.isclose(np.abs(model.dual_coef_), 1, rtol=1e-9).sum() == 107


@pytest.mark.parametrize(
    ("scaler", "C", "gamma", "correct_count"),
    [
        ("passthrough", 1, 0.25, 2677),
        (MinMaxScaler((-1, 1)), 2, 2, 3875),
    ],
)
@pytest.mark.slow
def test_svmguide1(scaler, C, gamma, correct_count):
    X, y = load_libsvm_file("svmguide1")
    X_test, y_test = load_libsvm_file("svmguide1.t")
    model = make_pipeline(scaler, SVM(C=C, kernel="rbf", gamma=gamma)).fit(X.toarray(), y)
    assert np.sum(model.predict(X_test.toarray()) == y_test) == correct_count


@pytest.mark.slow
def test_svmguide1_scaled_differs_from_the_published_result_by_one_point():
    X, y = load_libsvm_file("svmguide1")
    X_test, y_test = load_libsvm_file("svmguide1.t")

    def compute_correct_mask(model):
        pipeline = make_pipeline(MinMaxScaler((-1, 1)), model).fit(X.toarray(), y)
        return pipeline.predict(X_test.toarray()) == y_test

    # The point's score is 2e-4, and LIBSVM's default tolerance leaves it on the other side.
    published = compute_correct_mask(SVC(gamma=0.25))
    optimal = compute_correct_mask(SVC(gamma=0.25, tol=1e-9))
    assert (published.sum(), optimal.sum()) == (3846, 3845)
    assert np.array_equal(compute_correct_mask(SVM(kernel="rbf", gamma=0.25, tol=1e-9)), optimal)
    assert np.array_equal(
        compute_correct_mask(SVM(kernel="rbf", gamma=0.25)) != published, optimal != published
    )


@pytest.mark.parametrize(
    ("model", "error_count"), [(LDA(), 257), (QDA(), 244), (LogisticRegression(), 237)], ids=repr
)
def test_vowel(model, error_count):
    table = pd.read_csv(find_outside_file("esl_vowel.csv"))
    X, y = table.filter(like="x."), table["y"]
    is_train = table["is_train"] == 1
    assert (
        np.sum(model.fit(X[is_train], y[is_train]).predict(X[~is_train]) != y[~is_train])
        == error_count
    )


def test_south_african_heart_disease():
    table = pd.read_csv(find_outside_file("esl_saheart.csv"))
    table["famhist"] = table["famhist"] == "Present"
    X, y = table[["sbp", "tobacco", "ldl", "famhist", "obesity", "alcohol", "age"]], table["chd"]
    published = [-4.130, 0.006, 0.080, 0.185, 0.939, -0.035, 0.001, 0.043]
    model = LogisticRegression().fit(X, y)
    W, b = logistic_mle(X, y)
    assert_allclose([*model.intercept_, *model.coef_[0]], published, atol=5e-4)
    assert_allclose([b[1] - b[0], *(W[1] - W[0])], published, atol=5e-4)


@pytest.mark.slow
def test_spam():
    table = pd.read_csv(find_outside_file("esl_spam.csv"))
    is_test = table.iloc[:, 0] == 1
    X, y = table.iloc[:, 1:-1], table.iloc[:, -1]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[~is_test], y[~is_test])
    assert round(1 - model.score(X[is_test], y[is_test]), 3) == 0.076


@pytest.mark.slow
def test_a9a_linear_objective():
    model = SVM().fit(*load_libsvm_file("a9a"))
    assert model.solution_.objective == pytest.approx(11433.387, rel=1e-5)


@pytest.mark.slow
def test_letter():
    table = pd.read_csv(find_outside_file("letter.csv"))
    X, y = table.drop(columns="lettr"), table["lettr"]
    model = make_pipeline(MinMaxScaler((-1, 1)), SVM(C=16, kernel="rbf", gamma=4))
    is_correct = model.fit(X[:16_000], y[:16_000]).predict(X[16_000:]) == y[16_000:]
    # SVC gets 3909 (97.7%), and 3910 with break_ties=True, which is our rule for tied votes.
    assert is_correct.sum() == 3910

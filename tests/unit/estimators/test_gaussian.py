import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_wine

from svmcourse import LDA, QDA


def generate_random_classes(seed):
    rng = np.random.default_rng(seed)
    m = rng.integers(2, 5)
    d = rng.integers(1, 6)
    y = rng.permutation(np.repeat(np.arange(m), rng.integers(d + 3, 40, size=m)))
    mixing = np.eye(d) + rng.normal(0, 0.2, (m, d, d))
    X = np.einsum("nij,nj->ni", mixing[y], rng.normal(size=(len(y), d)))
    return X + rng.normal(size=(m, d))[y], y


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("shrinkage", [0, 0.3, 1])
def test_posteriors_are_bayes_rule_on_the_textbook_estimates(seed, unbiased, shrinkage):
    X, y = generate_random_classes(seed)
    counts = np.bincount(y)
    class_points = [X[y == j] for j in range(len(counts))]
    class_covariances = np.array(
        [np.atleast_2d(np.cov(points.T, ddof=int(unbiased))) for points in class_points]
    )
    pooled = np.average(class_covariances, axis=0, weights=counts - unbiased)
    target = shrinkage * np.diag(np.diag(pooled))
    lda = LDA(unbiased, shrinkage).fit(X, y)
    qda = QDA(unbiased, shrinkage).fit(X, y)
    assert_allclose(lda.covariance_, (1 - shrinkage) * pooled + target, atol=1e-12)
    assert_allclose(qda.covariances_, (1 - shrinkage) * class_covariances + target, atol=1e-12)
    for model, covariances in (lda, [lda.covariance_] * len(class_points)), (qda, qda.covariances_):
        joint = [
            multivariate_normal(points.mean(axis=0), covariance).logpdf(X) + np.log(len(points))
            for points, covariance in zip(class_points, covariances, strict=True)
        ]
        assert_allclose(model.predict_proba(X), softmax(joint, axis=0).T, atol=1e-10)


@pytest.mark.parametrize("estimator_class", [LDA, QDA])
def test_shrinkage_does_not_depend_on_units_or_constant_columns(estimator_class):
    X, y = load_wine(return_X_y=True)
    X_transformed = np.column_stack([X * np.geomspace(1e-6, 1e6, 13), np.full(len(X), 0.3)])
    expected = estimator_class(shrinkage=0.2).fit(X, y).predict_proba(X)
    assert_allclose(
        estimator_class(shrinkage=0.2).fit(X_transformed, y).predict_proba(X_transformed),
        expected,
        atol=1e-9,
    )


@pytest.mark.parametrize("estimator_class", [LDA, QDA])
def test_a_shrinkage_below_roundoff_raises(estimator_class):
    X = np.random.default_rng(0).normal(size=(6, 9))
    y = np.arange(6) % 2
    with pytest.raises(ValueError, match="shrinkage above 1e-40"):
        estimator_class(shrinkage=1e-40).fit(X, y)


@pytest.mark.parametrize("estimator_class", [LDA, QDA])
def test_constant_features_predict_the_priors(estimator_class):
    model = estimator_class().fit(np.full((8, 2), 0.7), [0, 0, 1, 1, 1, 1, 1, 1])
    assert_allclose(model.predict_proba([[0.7, 0.7]]), [[0.25, 0.75]])


@pytest.mark.parametrize("estimator_class", [LDA, QDA])
def test_an_unbiased_covariance_needs_two_points(estimator_class):
    with pytest.raises(ValueError, match="unbiased covariance needs"):
        estimator_class(unbiased=True, shrinkage=0.5).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("estimator_class", [LDA, QDA])
def test_too_many_features_raise_before_the_covariance_is_allocated(estimator_class):
    with pytest.raises(ValueError, match="limited to 8,000 features"):
        estimator_class(shrinkage=0.5).fit(np.zeros((4, 100_000)), [0, 0, 1, 1])

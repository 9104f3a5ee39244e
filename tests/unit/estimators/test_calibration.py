import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from svmcourse import SVM, PlattScaling, datasets
from svmcourse.estimators import fit_sigmoid, platt_targets


def generate_imbalanced_classes(m, n=300, seed=0):
    means = [[0, 0], [1.5, 0], [0, 2], [2, 2]][:m]
    priors = 3.0 ** -np.arange(m)
    return datasets.gaussian_classes(means, np.eye(2), n, priors / priors.sum(), seed)


@pytest.mark.parametrize("m", [2, 3])
@pytest.mark.parametrize("estimator", [SVM(), SVM(kernel="rbf", multiclass="ovr"), SVC()], ids=repr)
@pytest.mark.slow
def test_probabilities_agree_with_scikit_learn(m, estimator):
    X, y = generate_imbalanced_classes(m)
    oracle = CalibratedClassifierCV(estimator, ensemble=False).fit(X, y)
    actual = PlattScaling(estimator).fit(X, y).predict_proba(X)
    assert_allclose(actual, oracle.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("m", [2, 3])
def test_predictions_follow_the_probabilities_not_the_scores(m):
    X, y = generate_imbalanced_classes(m)
    model = PlattScaling(SVM(class_weight="balanced")).fit(X, y)
    assert_array_equal(model.predict(X), model.predict_proba(X).argmax(axis=1))
    assert np.any(model.predict(X) != model.estimator_.predict(X))


def test_out_of_fold_scores_avoid_overconfidence():
    X, y = datasets.overlapping(150)
    X_test, y_test = datasets.overlapping(2000, seed=1)
    model = PlattScaling(SVM(C=1000, kernel="rbf", gamma=3)).fit(X, y)
    slope, offset = fit_sigmoid(model.estimator_.decision_function(X), y)
    in_sample = expit(slope * model.estimator_.decision_function(X_test) + offset)
    assert log_loss(y_test, model.predict_proba(X_test)) < log_loss(y_test, in_sample) / 1.5


@pytest.mark.parametrize("seed", range(10))
def test_the_sigmoid_is_stationary_in_any_units(seed):
    rng = np.random.default_rng(seed)
    n = [5, 40, 500, 6_000, 50_000][seed % 5]
    y = np.r_[0, 1, rng.random(n) < rng.uniform(0.01, 0.9)]
    scores = rng.normal(size=len(y)) + y * [1, 30][seed % 2]
    slope, offset = fit_sigmoid(scores, y)
    probabilities = expit(slope * scores + offset)
    residuals = probabilities - platt_targets(y)
    assert_allclose([residuals.mean(), np.mean(residuals * scores)], 0, atol=1e-6)
    for transformed in scores * 1e-12, scores * -1e12, scores + 1e7:
        slope, offset = fit_sigmoid(transformed, y)
        assert_allclose(expit(slope * transformed + offset), probabilities, atol=1e-5)


def test_constant_scores_give_the_mean_target():
    slope, offset = fit_sigmoid([0.3] * 5, [0, 0, 1, 1, 1])
    assert slope == 0
    assert expit(offset) == pytest.approx((2 * 1 / 4 + 3 * 4 / 5) / 5)


@pytest.mark.parametrize(
    ("scores", "y", "message"),
    [
        ([1, 2, 3], [0, 1, 2], "two classes"),
        ([1, 2, 3], [0, 1], "each of the 2 labels"),
        ([1, np.nan], [0, 1], "NaN"),
    ],
)
def test_invalid_scores_raise(scores, y, message):
    with pytest.raises(ValueError, match=message):
        fit_sigmoid(scores, y)


def test_probabilities_far_from_the_data_still_sum_to_one():
    model = PlattScaling(SVM(multiclass="ovr")).fit(*generate_imbalanced_classes(3))
    X_distant = 1e9 * np.random.default_rng(0).normal(size=(50, 2))
    assert_allclose(model.predict_proba(X_distant).sum(axis=1), 1)


def test_class_weights_keep_their_labels_in_every_fold():
    X, y = generate_imbalanced_classes(2)
    string_label_model = PlattScaling(SVM(class_weight={"rare": 4})).fit(
        X, np.array(["common", "rare"])[y]
    )
    assert_allclose(
        string_label_model.slope_, PlattScaling(SVM(class_weight={1: 4})).fit(X, y).slope_
    )


def test_folds_may_be_a_splitter_or_a_list():
    X, y = generate_imbalanced_classes(2)
    splitter = StratifiedKFold(3, shuffle=True, random_state=0)
    models = [PlattScaling(SVM(), cv).fit(X, y) for cv in (splitter, list(splitter.split(X, y)), 3)]
    assert models[0].slope_ == models[1].slope_ != models[2].slope_


def test_a_pipeline_accepts_text():
    texts = [f"{adjective} film number {i}" for i in range(6) for adjective in ("dull", "great")]
    model = PlattScaling(make_pipeline(CountVectorizer(), SVM()), cv=3).fit(
        texts, ["no", "yes"] * 6
    )
    assert model.predict(["a great book", "so dull"]).tolist() == ["yes", "no"]


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_fold_with_a_missing_class_raises():
    X, y = datasets.overlapping(20)
    with pytest.raises(ValueError, match="no point of class 7"):
        PlattScaling(SVM()).fit(X, [7, *y[1:]])
    with pytest.raises(ValueError, match="no point of class -1"):
        PlattScaling(SVM(), cv=KFold(2)).fit(X, y)
    with pytest.raises(ValueError, match="held-out data has no point of class 1"):
        PlattScaling(SVM(), cv=[(np.arange(3, 20), np.arange(3))]).fit(X, y)


def test_pairwise_scores_raise():
    with pytest.raises(ValueError, match="6 scores per point for 4 classes"):
        PlattScaling(SVC(decision_function_shape="ovo"), cv=2).fit(*generate_imbalanced_classes(4))

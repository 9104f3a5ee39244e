import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from svmcourse import Perceptron, datasets, hard_margin_primal


@pytest.mark.parametrize("seed", range(6))
def test_the_weights_are_those_of_scikit_learn_visiting_rows_in_order(seed):
    X, y = datasets.separable(n=300, seed=seed)
    X = X + [3, -2]
    oracle = linear_model.Perceptron(shuffle=False, tol=None, max_iter=300).fit(X, y)
    model = Perceptron().fit(X, y)
    assert model.converged_ and model.score(X, y) == 1
    assert_allclose(model.coef_, oracle.coef_)
    assert_allclose(model.intercept_, oracle.intercept_)


@pytest.mark.parametrize("seed", range(6))
def test_the_mistake_bound_holds(seed):
    X, y = datasets.separable(seed=seed)
    solution = hard_margin_primal(X, y)
    squared_radius = np.max(np.sum(X**2, axis=1) + 1)
    bound = squared_radius * (solution.w @ solution.w + solution.b**2)
    assert 1 <= Perceptron().fit(X, y).n_updates_ <= bound


def test_the_history_replays_one_mistake_at_a_time():
    X, y = datasets.separable()
    X = X + 5
    model = Perceptron().fit(X, y)
    (run,) = model.runs_
    steps = (y[:, None] * np.column_stack([X, np.ones(len(X))]))[run.updates]
    assert len(steps) == model.n_updates_ > len(set(run.updates))
    assert_allclose(np.diff(run.path, axis=0), steps)
    assert np.all(np.sum(run.path[:-1] * steps, axis=1) <= 0)
    assert_allclose(run.path[-1], [*model.coef_[0], *model.intercept_])


def test_inseparable_classes_warn():
    with pytest.warns(ConvergenceWarning, match="after 50 updates") as records:
        model = Perceptron(max_updates=50).fit(*datasets.xor())
    assert (model.n_updates_, model.converged_) == (50, False)
    assert records[0].filename == __file__


def test_three_classes_get_one_run_each():
    X, y = datasets.gaussian_classes([[0, 9], [8, -5], [-8, -5]], np.eye(2), 60)
    model = Perceptron().fit(X, y)
    assert [run.converged for run in model.runs_] == [True] * 3
    assert_array_equal(model.decision_function(X) > 0, np.eye(3)[y])


def test_a_score_of_zero_predicts_the_second_class():
    model = Perceptron().fit([[-1], [2]], ["a", "b"])
    assert model.decision_function([[1]]) == 0
    assert model.predict([[1]]) == "b"

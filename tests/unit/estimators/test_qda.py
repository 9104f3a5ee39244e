import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from svmcourse import QDA


@pytest.mark.parametrize(
    ("load_dataset", "correct_count"), [(load_iris, 147), (load_breast_cancer, 555)]
)
@pytest.mark.parametrize("unit", [1, 1e-2, 1e-9, 1e9])
def test_predictions_are_the_same_in_any_units(load_dataset, correct_count, unit):
    X, y = load_dataset(return_X_y=True)
    assert np.sum(QDA().fit(X * unit, y).predict(X * unit) == y) == correct_count


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("offset", [0, 1e7])
def test_fit_names_a_class_of_at_most_d_points(size, offset):
    iris = load_iris()
    X = iris.data[: 100 + size] + offset
    y = iris.target_names[iris.target[: 100 + size]]
    with pytest.raises(ValueError, match=f"class 'virginica' is singular: its {size} .*shrinkage"):
        QDA().fit(X, y)
    assert QDA(shrinkage=0.1).fit(X, y).score(X, y) > 0.98


def test_fit_needs_only_d_plus_one_points():
    X, y = load_iris(return_X_y=True)
    assert QDA().fit(X[:105], y[:105]).score(X[:105], y[:105]) == 1

"""Boundaries, margins and regions agree with the model's scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from support.figure_helpers import CAPTION_AND_ALT, get_fill_colors, get_vertices
from svmcourse import LDA, RBF, datasets, hard_margin_primal, soft_margin_dual
from svmcourse.figures import classifier, plane, plot_classifier
from svmcourse.figures.marks import draw_regions
from svmcourse.figures.rendering.palette import COLORS, MUTED, NEGATIVE, POSITIVE


def plot_panel(X, y, model):
    (ax,) = plot_classifier(X, y, model, **CAPTION_AND_ALT).panels
    return ax


@pytest.mark.parametrize("scale, shift", [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e6)])
def test_boundary_margins_and_support_vectors_match_the_solution(scale, shift):
    X, y = datasets.separable()
    X = scale * X + shift
    solution = hard_margin_primal(X, y)
    ax = plot_panel(X, y, solution)
    assert np.abs(solution.scores(get_vertices(ax, "boundary"))).max() < 1e-6
    assert set(solution.scores(get_vertices(ax, "margin")).round(6)) == {-1, 1}
    assert np.array_equal(get_vertices(ax, "support vector"), X[solution.support])
    assert ax.get_aspect() == 1


def test_kernel_boundary_is_the_zero_contour_and_regions_have_class_colors():
    X, y = datasets.rings(60)
    solution = soft_margin_dual(X, y, 100, RBF(1.0))
    ax = plot_panel(X, y, solution)
    assert np.abs(solution.scores(get_vertices(ax, "boundary"))).max() < 0.02
    expected = [{POSITIVE if label > 0 else NEGATIVE} for label in y]
    assert [get_fill_colors(ax, x) for x in X] == expected


def test_pipeline_fitted_to_a_dataframe_is_drawn_in_input_units():
    X, y = datasets.overlapping()
    X = pd.DataFrame(X * [1, 100], columns=["a", "b"])
    model = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(X, y)
    ax = plot_panel(X, y, model)
    boundary = pd.DataFrame(get_vertices(ax, "boundary"), columns=X.columns)
    assert np.abs(model.decision_function(boundary)).max() < 1e-9
    assert np.array_equal(get_vertices(ax, "support vector"), X.to_numpy()[model[-1].support_])


@pytest.mark.parametrize("b, expected_color", [(0, POSITIVE), (1, POSITIVE), (-1e-9, NEGATIVE)])
def test_zero_weights_draw_no_boundary_and_zero_score_is_positive(b, expected_color):
    ax = plot_panel(*datasets.xor(), ([0, 0], b))
    assert len(get_vertices(ax, "boundary")) == 0
    assert [text.get_text() for text in ax.texts] == ["no boundary"]
    assert get_fill_colors(ax, (0.1, 0.2)) == {expected_color}


def test_weights_at_roundoff_level_draw_no_boundary():
    X, y = datasets.xor()
    X = 0.1 * X + [0.3, 0.7]
    ax = plot_panel(X, y, soft_margin_dual(X, y, 1, lambda A, B: A @ B.T))
    assert len(get_vertices(ax, "boundary")) == 0
    assert len(get_vertices(ax, "margin")) == 0


def test_boundary_is_invariant_to_the_scale_of_the_hyperplane():
    vertices = get_vertices(plot_panel(*datasets.xor(), ([1e-12, 0], -5e-13)), "boundary")
    assert len(vertices) > 0
    assert vertices[:, 0] == pytest.approx(0.5)


def test_regions_have_the_color_of_the_predicted_class():
    means = [[0, 0], [4, 0], [2, 4]]
    X, y = datasets.gaussian_classes(means, np.eye(2), 90)
    labels = np.array(["c", "a", "b"])[y]
    ax = plot_panel(X, labels, LDA().fit(X, labels))
    colors = {line.get_label(): line.get_color() for line in ax.lines}
    assert [get_fill_colors(ax, mean) for mean in means] == [{colors[label]} for label in "cab"]


def test_labels_not_in_classes_are_drawn_as_ties(ax):
    plane(ax, limits=(0, 3, 0, 1))
    draw_regions(ax, lambda X: np.floor(X[:, 0]), classes=[0, 2])
    actual = [get_fill_colors(ax, (x, 0.5)) for x in (0.5, 1.5, 2.5)]
    assert actual == [{COLORS[0]}, {MUTED}, {COLORS[1]}]


def test_classifier_requires_fixed_axis_limits(ax):
    with pytest.raises(ValueError, match="Call plane"):
        classifier(ax, ([1, 1], 0))


@pytest.mark.parametrize(
    "model, message",
    [("svm", "unsupported type str"), (lambda X: X @ np.eye(2, 3), r"shape \(3,\) per point")],
)
def test_classifier_rejects_an_invalid_model(ax, model, message):
    plane(ax, limits=(0, 1, 0, 1))
    with pytest.raises(ValueError, match=message):
        classifier(ax, model)

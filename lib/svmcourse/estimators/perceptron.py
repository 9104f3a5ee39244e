"""The perceptron, with a record of every update."""

import warnings
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from ..numerics.distances import compute_squared_norms
from ..validation import Array, Indices, validate_positive_integer, validate_squares
from .base import ScoreClassifier, compute_linear_scores, reset_fitted_state
from .inputs import validate_fit_input, validate_predict_input
from .multiclass import one_vs_rest

SCAN_BLOCK_SIZE = 64  # rows scored per matrix product


@dataclass(frozen=True)
class Run:
    """The history of one two-class perceptron.

    Attributes
    ----------
    w, b : ndarray of shape (d,), float
        The last weights and intercept.
    updates : ndarray of shape (t,)
        The row that caused each update.
    converged : bool
        Whether the last (w, b) gives every point a positive signed score.
    """

    w: Array
    b: float
    updates: Indices
    converged: bool
    _steps: Array = field(repr=False)

    @classmethod
    def from_updates(
        cls, X: Array, y: Array, w: Array, b: float, updates: list[int], converged: bool
    ) -> Self:
        # Storing one step per distinct row bounds the memory by the size of X.
        rows = np.unique(updates)
        steps = np.column_stack([y[rows, None] * X[rows], y[rows]])
        return cls(w, float(b), np.array(updates), converged, steps)

    @property
    def path(self) -> np.ndarray:
        """The vector (w, b) at the start, which is 0, and after each update: t + 1 rows."""
        steps = self._steps[np.unique(self.updates, return_inverse=True)[1]]
        return np.pad(steps, ((1, 0), (0, 0))).cumsum(axis=0)


def run_perceptron(X: np.ndarray, y: np.ndarray, max_updates: int) -> Run:
    """Run Rosenblatt's perceptron: cyclically, add yᵢ xᵢ to w and yᵢ to b at each mistake."""
    w = np.zeros(X.shape[1])
    b = 0.0
    updates: list[int] = []
    i = find_next_mistake(X, y, w, b, start=0)
    while i is not None and len(updates) < max_updates:
        w = w + y[i] * X[i]
        b = b + y[i]
        updates.append(i)
        i = find_next_mistake(X, y, w, b, start=i + 1)
    return Run.from_updates(X, y, w, b, updates, converged=i is None)


def find_next_mistake(X: Array, y: Array, w: Array, b: float, start: int) -> int | None:
    """Return the first row, cyclically from ``start``, whose signed score is not positive."""
    for begin, end in (start, len(y)), (0, start):
        for block_start in range(begin, end, SCAN_BLOCK_SIZE):
            rows = slice(block_start, min(block_start + SCAN_BLOCK_SIZE, end))
            is_correct = y[rows] * (X[rows] @ w + b) > 0
            if not is_correct[offset := is_correct.argmin()]:
                return block_start + int(offset)
    return None


class Perceptron(ScoreClassifier):
    """Rosenblatt's perceptron with an intercept; one-vs-rest for more than two classes.

    It starts from w = 0, b = 0 and cycles through the rows in order. Whenever
    ``y * (w @ x + b) <= 0`` it adds ``y * x`` to w and ``y`` to b.

    Parameters
    ----------
    max_updates : int, default 10000
        If mistakes remain after this many updates, as they always do when no hyperplane separates
        the classes, ``fit`` keeps the last weights and issues a ``ConvergenceWarning``.

    Attributes
    ----------
    classes_ : ndarray of shape (m,)
        The sorted labels. With two classes, ``classes_[1]`` is +1.
    coef_ : ndarray of shape (1, d) for two classes, otherwise (m, d)
        The final weights.
    intercept_ : ndarray of shape (1,) or (m,)
        The final intercepts.
    n_updates_ : int
        The number of mistakes made in training, over all runs.
    converged_ : bool
        Whether every run ended with no mistake left.
    runs_ : list of Run
        For each row of ``coef_``: ``updates``, the row that caused each update; ``path``, the
        vector (w, b) at the start and after each update; and ``converged``.

    Examples
    --------
    >>> from svmcourse import Perceptron
    >>> model = Perceptron().fit([[-1], [2]], [-1, 1])
    >>> model.runs_[0].path
    array([[ 0.,  0.],
           [ 1., -1.]])
    >>> model.n_updates_, model.converged_
    (1, True)
    """

    def __init__(self, max_updates: int = 10_000) -> None:
        self.max_updates = max_updates

    @reset_fitted_state
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Correct mistakes until none is left or ``max_updates`` is reached."""
        validate_positive_integer("max_updates", self.max_updates)
        X, labels = validate_fit_input(self, X, y)
        validate_squares(compute_squared_norms(X) * self.max_updates)
        problems = one_vs_rest(labels, len(self.classes_))
        self.runs_ = [run_perceptron(X, signs, self.max_updates) for _, signs in problems]
        self.coef_ = np.array([run.w for run in self.runs_])
        self.intercept_ = np.array([run.b for run in self.runs_])
        self.n_updates_ = sum(len(run.updates) for run in self.runs_)
        self.converged_ = all(run.converged for run in self.runs_)
        if not self.converged_:
            warnings.warn(
                f"The perceptron still makes mistakes after {self.max_updates:,} updates, so its "
                "weights may be inaccurate. It cannot converge unless a hyperplane separates the "
                "classes: use SVM. If one does, standardise the features or raise max_updates.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return ``w @ x + b``: one score for two classes, otherwise one per class."""
        return compute_linear_scores(validate_predict_input(self, X), self.coef_, self.intercept_)

"""LDA, QDA, logistic regression and Platt scaling against scikit-learn's, at n = 100,000.

Run ``python -m benchmarks.estimators``. A time is the minimum over a few runs of ``fit`` followed
by ``predict_proba`` on the same rows. The baseline is the fastest of the solvers listed for it, at
its default tolerance. Both calibrators wrap the same estimator, so only the calibration differs.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import linear_model
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import log_loss

from svmcourse import LDA, QDA, LogisticRegression, PlattScaling

ROW_COUNT = 100_000
SHAPES = [(5, 2), (50, 2), (300, 2), (5, 10), (50, 10), (300, 10)]  # features, classes
MAX_QUICK_FEATURES = 50
MAX_REPEATS = 3
REPEAT_BUDGET_SECONDS = 0.5

# Each of our estimators, and its baselines.
MODELS: dict[str, tuple[BaseEstimator, list[BaseEstimator]]] = {
    "LDA": (LDA(), [LinearDiscriminantAnalysis(solver=name) for name in ("svd", "lsqr")]),
    "QDA": (QDA(), [QuadraticDiscriminantAnalysis(solver=name) for name in ("svd", "eigen")]),
    "logistic": (LogisticRegression(), [linear_model.LogisticRegression(alpha=0, max_iter=1000)]),
    "logistic, C = 1": (LogisticRegression(C=1), [linear_model.LogisticRegression(max_iter=1000)]),
    "Platt": (PlattScaling(LDA()), [CalibratedClassifierCV(LDA(), ensemble=False)]),
}


@dataclass(frozen=True, order=True)
class Measurement:
    seconds: float
    log_loss: float


@dataclass(frozen=True)
class Comparison:
    """One estimator against its baseline on one shape."""

    estimator: str
    shape: str
    speedup: float
    excess_log_loss: float  # svmcourse minus the baseline's


def generate_gaussian_classes(
    feature_count: int, class_count: int, correlation: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return overlapping classes, in which each feature is correlated with the previous one."""
    rng = np.random.default_rng(0)
    y = rng.integers(class_count, size=ROW_COUNT)
    features = rng.normal(size=(feature_count, ROW_COUNT))
    features += rng.normal(0, 1.5 / np.sqrt(feature_count), (feature_count, class_count))[:, y]
    for j in range(1, feature_count):
        features[j] = correlation * features[j - 1] + np.sqrt(1 - correlation**2) * features[j]
    return np.ascontiguousarray(features.T), y


def measure_model(model: BaseEstimator, X: np.ndarray, y: np.ndarray) -> Measurement:
    durations: list[float] = []
    while sum(durations) < REPEAT_BUDGET_SECONDS and len(durations) < MAX_REPEATS:
        start = time.perf_counter()
        probabilities = model.fit(X, y).predict_proba(X)
        durations.append(time.perf_counter() - start)
    return Measurement(min(durations), log_loss(y, probabilities))


def run_benchmarks(
    quick: bool = False, models: Sequence[str] = tuple(MODELS), correlation: float = 0.5
) -> list[Comparison]:
    """Return one comparison for each model and shape. ``quick`` skips the widest shapes."""
    rows = []
    for feature_count, class_count in SHAPES:
        if quick and feature_count > MAX_QUICK_FEATURES:
            continue
        X, y = generate_gaussian_classes(feature_count, class_count, correlation)
        for name in models:
            model, baselines = MODELS[name]
            result = measure_model(model, X, y)
            baseline_result = min(measure_model(baseline, X, y) for baseline in baselines)
            rows.append(
                Comparison(
                    estimator=name,
                    shape=f"{feature_count} × {class_count}",
                    speedup=baseline_result.seconds / result.seconds,
                    excess_log_loss=result.log_loss - baseline_result.log_loss,
                )
            )
    return rows


def format_table(rows: Sequence[Comparison]) -> str:
    """Return a Markdown table of speed-ups: one row for each estimator, one column per shape."""
    shapes = list(dict.fromkeys(row.shape for row in rows))
    table = [
        ["Speed-up at features × classes", *shapes, "Largest excess log loss"],
        ["---", *["--:"] * (len(shapes) + 1)],
    ]
    for name in dict.fromkeys(row.estimator for row in rows):
        comparisons = [row for row in rows if row.estimator == name]
        speedups = [f"{row.speedup:.1f}x" for row in comparisons]
        table.append([name, *speedups, f"{max(row.excess_log_loss for row in comparisons):.0e}"])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="skip the widest shapes")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--correlation", type=float, default=0.5, help="of adjacent features")
    print(format_table(run_benchmarks(**vars(parser.parse_args()))))

"""The benchmark problems: published sets where available, and generated ones."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

DEFAULT_DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared/data"
DATA_DIRECTORY = Path(os.environ.get("SVMCOURSE_DATA", DEFAULT_DATA_DIRECTORY))
TEST_ROWS = 4000

Split = tuple[Any, np.ndarray, Any, np.ndarray]  # training points and labels, then test ones


@dataclass(frozen=True)
class Case:
    name: str
    load_split: Callable[[], Split]
    parameters: dict[str, Any]


def load_svmlight(name: str, feature_count: int) -> Split:
    paths = DATA_DIRECTORY / name, DATA_DIRECTORY / f"{name}.t"
    X, y, X_test, y_test = datasets.load_svmlight_files(paths, n_features=feature_count)
    return X.toarray(), y, X_test.toarray(), y_test


def load_a9a() -> Split:
    return load_svmlight("a9a", 123)


def load_svmguide1() -> Split:
    return _scale_split(load_svmlight("svmguide1", 4), MinMaxScaler((-1, 1)))


def load_heart() -> Split:
    X, y = datasets.load_svmlight_file(DATA_DIRECTORY / "heart_scale")
    return _split_rows(X.toarray(), y, 200)


def load_spam() -> Split:
    table = pd.read_csv(DATA_DIRECTORY / "esl_spam.csv").to_numpy(float)
    is_test = table[:, 0] == 1
    X, y = table[:, 1:-1], table[:, -1]
    return _scale_split((X[~is_test], y[~is_test], X[is_test], y[is_test]), StandardScaler())


def load_vowel() -> Split:
    table = pd.read_csv(DATA_DIRECTORY / "esl_vowel.csv")
    is_train = table.is_train == 1
    X, y = table.filter(like="x").to_numpy(), table.y.to_numpy()
    return X[is_train], y[is_train], X[~is_train], y[~is_train]


def load_letter(halves: bool = False, n: int = 16_000) -> Split:
    table = pd.read_csv(DATA_DIRECTORY / "letter.csv")
    y = np.unique(table.pop("lettr"), return_inverse=True)[1]
    split = _split_rows(table.to_numpy(float), y // 13 if halves else y, n)
    return _scale_split(split, MinMaxScaler((-1, 1)))


def load_bundled(name: str, n: int) -> Split:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return _scale_split(_split_rows(X[order], y[order], n), StandardScaler())


def make_moons(n: int) -> Split:
    return _split_rows(*datasets.make_moons(n + TEST_ROWS, noise=0.25, random_state=0), n)


def make_clusters(n: int, d: int, class_count: int = 2, separation: float = 1.0) -> Split:
    """Three Gaussian clusters for each class, with noise features and 1% of labels redrawn."""
    X, y = datasets.make_classification(
        n + TEST_ROWS,
        d,
        n_informative=min(d, max(4, d // 2), 30),
        n_redundant=0,
        n_classes=class_count,
        n_clusters_per_class=3,
        class_sep=separation,
        random_state=0,
    )
    return _scale_split(_split_rows(X, y, n), StandardScaler())


def make_images(n: int, d: int, class_count: int) -> Split:
    """Image-like data: many features that are noisy, nonlinear functions of a few latent ones."""
    rng = np.random.default_rng(0)
    latent, y, latent_test, y_test = make_clusters(n, 24, class_count, separation=2.0)
    X = np.maximum(np.r_[latent, latent_test] @ rng.normal(0, 24**-0.5, (24, d)), 0)
    return _split_rows(X + rng.normal(0, 0.2, X.shape), np.r_[y, y_test], n)


def make_clouds(n: int, d: int, separation: float) -> Split:
    """Two Gaussian classes with correlated features, ``separation`` standard deviations apart."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n + TEST_ROWS)
    X = rng.normal(size=(len(y), d))
    X += (y[:, None] - 0.5) * separation / np.sqrt(d)
    return _split_rows(X @ (np.eye(d) + rng.normal(0, 0.5 / np.sqrt(d), (d, d))), y, n)


def make_text(n: int, word_count: int, d: int = 100_000) -> Split:
    """Tf-idf rows of words drawn by Zipf's law, labelled by a noisy linear rule."""
    rng = np.random.default_rng(0)
    total = n + TEST_ROWS
    columns = (10 * (1 + d / 10) ** rng.random(total * word_count) - 10).astype(np.int32)
    rows = np.repeat(np.arange(total, dtype=np.int32), word_count)
    counts = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(total, d))
    X = TfidfTransformer().fit_transform(counts)
    scores = X @ (rng.normal(size=d) / (1 + np.arange(d) / 1000))
    scores += 0.3 * scores.std() * rng.normal(size=total)
    return _split_rows(X, (scores > np.median(scores)).astype(int), n)


def _split_rows(X: Any, y: np.ndarray, n: int) -> Split:
    return X[:n], y[:n], X[n:], y[n:]


def _scale_split(split: Split, scaler: Any) -> Split:
    X, y, X_test, y_test = split
    return (
        np.ascontiguousarray(scaler.fit_transform(X)),
        y,
        scaler.transform(X_test).copy("C"),
        y_test,
    )


def configure_rbf(C: float, gamma: float) -> dict[str, Any]:
    return {"kernel": "rbf", "C": C, "gamma": gamma}


def configure_poly(C: float, gamma: float, degree: int) -> dict[str, Any]:
    return {"kernel": "poly", "C": C, "gamma": gamma, "degree": degree, "coef0": 1.0}


def configure_linear(C: float) -> dict[str, Any]:
    return {"kernel": "linear", "C": C}


CASES = {
    "kernel": [
        Case("svmguide1", load_svmguide1, configure_rbf(2, 2)),
        Case("spam", load_spam, configure_rbf(10, 0.02)),
        Case("spam", load_spam, configure_poly(1, 0.02, 2)),
        Case("a9a", load_a9a, configure_rbf(1, 0.05)),
        Case("letter", load_letter, configure_rbf(16, 4)),
        Case("letter", load_letter, configure_poly(1, 1, 3)),
        Case("letter halves", partial(load_letter, halves=True), configure_rbf(16, 4)),
        Case("clusters", partial(make_clusters, 20_000, 4), configure_rbf(10, 0.25)),
        Case("clusters", partial(make_clusters, 5000, 10), configure_rbf(1000, 0.1)),
        Case(
            "clusters", partial(make_clusters, 50_000, 20, separation=1.5), configure_rbf(1, 0.05)
        ),
        Case("clusters", partial(make_clusters, 10_000, 50), configure_poly(1, 0.02, 3)),
        Case("clusters", partial(make_clusters, 15_000, 30, 5), configure_rbf(10, 0.03)),
        Case("clusters", partial(make_clusters, 3500, 150), configure_rbf(10, 0.006)),
        Case("clusters", partial(make_clusters, 6000, 800), configure_rbf(1, 0.00125)),
        Case("images", partial(make_images, 13_000, 250, 2), configure_rbf(1, 0.01)),
        Case("images", partial(make_images, 10_000, 784, 2), configure_rbf(10, 0.004)),
        Case("images", partial(make_images, 10_000, 784, 10), configure_rbf(10, 0.004)),
    ],
    "linear": [
        Case("svmguide1", load_svmguide1, configure_linear(1)),
        Case("spam", load_spam, configure_linear(1)),
        Case("a9a", load_a9a, configure_linear(1)),
        Case("letter halves", partial(load_letter, halves=True), configure_linear(1)),
        Case("clouds", partial(make_clouds, 20_000, 500, 3), configure_linear(0.01)),
        Case("clouds", partial(make_clouds, 100_000, 20, 2), configure_linear(1)),
        Case("far clouds", partial(make_clouds, 200_000, 100, 7), configure_linear(1)),
        Case("clouds", partial(make_clouds, 1_000_000, 20, 3), configure_linear(0.01)),
    ],
    "text": [
        Case("text", partial(make_text, 20_000, 100), configure_linear(1)),
        Case("text", partial(make_text, 20_000, 100), configure_linear(100)),
        Case("text", partial(make_text, 100_000, 60), configure_linear(0.1)),
        Case("text", partial(make_text, 100_000, 60), configure_linear(1)),
    ],
    "small": [
        Case("iris", partial(load_bundled, "iris", 120), configure_rbf(1, 0.25)),
        Case("iris", partial(load_bundled, "iris", 120), configure_linear(1)),
        Case("moons", partial(make_moons, 100), configure_rbf(10, 1)),
        Case("heart", load_heart, configure_rbf(1, 1 / 13)),
        Case("heart", load_heart, configure_linear(1)),
        Case("cancer", partial(load_bundled, "breast_cancer", 450), configure_rbf(1, 1 / 30)),
        Case("cancer", partial(load_bundled, "breast_cancer", 450), configure_linear(1)),
        Case("vowel", load_vowel, configure_rbf(10, 0.2)),
        Case("digits", partial(load_bundled, "digits", 900), configure_rbf(10, 1 / 64)),
        Case("digits", partial(load_bundled, "digits", 900), configure_linear(1)),
        Case("letter", partial(load_letter, n=900), configure_rbf(10, 0.5)),
        Case("letter", partial(load_letter, n=900), configure_linear(1)),
        Case("clusters", partial(make_clusters, 900, 10), configure_poly(1, 0.1, 3)),
    ],
    "memory": [
        Case(
            "clusters", partial(make_clusters, 100_000, 50, separation=2.0), configure_rbf(1, 0.02)
        )
    ],
}

"""Fit one model to one problem in a subprocess, which isolates its memory and allows a timeout."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import combinations
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn import svm
from sklearn.metrics.pairwise import pairwise_kernels

from svmcourse import SVM, Linear, certify

SVMCOURSE, SVC, INTELEX, LINEAR_SVC = "svmcourse", "SVC", "intelex", "LinearSVC"
REPEAT_SECONDS = 1.0
MAX_REPEATS = 50
WARM_UP_ROWS = 200


@dataclass(frozen=True)
class Result:
    """After a timeout, ``fit_seconds`` is the timeout and the other measurements are NaN."""

    fit_seconds: float
    timed_out: bool = False
    predict_seconds: float = np.nan
    accuracy: float = np.nan
    megabytes: float = np.nan
    primal_value: float = np.nan  # of the machine with the largest gap
    dual_value: float = np.nan


def is_installed(solver: str) -> bool:
    return solver != INTELEX or find_spec("sklearnex") is not None


def measure_solver(
    solver: str, parameters: dict[str, Any], split_path: Path, timeout: float
) -> Result:
    """Measure a solver on the split stored at ``split_path``. ``timeout`` applies to one fit."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run_worker, args=(solver, parameters, split_path, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()  # warm-up finished
        if not receiver.poll(timeout):
            return Result(timeout, timed_out=True)
        receiver.recv()  # first fit finished
        return receiver.recv()
    finally:
        process.kill()
        process.join()


def _run_worker(
    solver: str, parameters: dict[str, Any], split_path: Path, sender: Connection
) -> None:
    X, y, X_test, y_test = joblib.load(split_path)
    model = _create_model(solver, parameters)
    sample = slice(None, None, 1 + len(y) // WARM_UP_ROWS)
    model.fit(X[sample], y[sample]).predict(X[sample])
    sender.send(None)
    fit = partial(model.fit, X, y)
    first_seconds, _ = _time_call(fit)
    sender.send(None)
    peak_rss = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak_rss / 1e6 * (1 if sys.platform == "darwin" else 1024)
    fit_seconds = _time_repeats(fit, first_seconds)
    predict = partial(model.predict, X_test)
    first_seconds, predictions = _time_call(predict)
    predict_seconds = _time_repeats(predict, first_seconds)
    accuracy = np.mean(predictions == y_test)
    objectives = _compute_objectives(model, parameters, X, y)
    sender.send(Result(fit_seconds, False, predict_seconds, accuracy, megabytes, *objectives))


def _create_model(solver: str, parameters: dict[str, Any]) -> Any:
    if solver == INTELEX:
        from sklearnex.svm import SVC

        return SVC(**parameters)
    if solver == LINEAR_SVC:
        return svm.LinearSVC(C=parameters["C"], loss="hinge", max_iter=10**9, random_state=0)
    return (SVM if solver == SVMCOURSE else svm.SVC)(**parameters)


def _time_call(function: Callable[[], Any]) -> tuple[float, Any]:
    start_time = time.perf_counter()
    result = function()
    return time.perf_counter() - start_time, result


def _time_repeats(function: Callable[[], Any], first_seconds: float) -> float:
    """Return the minimum of ``first_seconds`` and the times of further calls."""
    durations = [first_seconds]
    while sum(durations) < REPEAT_SECONDS and len(durations) < MAX_REPEATS:
        durations.append(_time_call(function)[0])
    return min(durations)


def _compute_objectives(
    model: Any, parameters: dict[str, Any], X: Any, y: np.ndarray
) -> tuple[float, float]:
    """Return the primal and dual values, from public attributes and scikit-learn's kernels."""
    classes = np.unique(y)
    C = parameters["C"]
    if not hasattr(model, "dual_coef_"):
        [w] = model.coef_
        margins = np.where(y == classes[1], 1, -1) * model.decision_function(X)
        return w @ w / 2 + C * np.maximum(1 - margins, 0).sum(), np.nan
    kernel = Linear()
    if parameters["kernel"] != "linear":
        metric = parameters["kernel"]
        kernel = partial(pairwise_kernels, metric=metric, filter_params=True, **parameters)
    alphas = np.zeros((len(classes) - 1, len(y)))
    coef = model.dual_coef_
    alphas[:, model.support_] = np.abs(coef.toarray() if hasattr(coef, "toarray") else coef)
    certificates = []
    for machine, (j, k) in enumerate(combinations(range(len(classes)), 2)):
        rows = np.isin(y, classes[[j, k]])
        signs = np.where(y == classes[j], 1, -1) * (-1 if len(classes) == 2 else 1)
        alpha = np.where(y == classes[j], alphas[k - 1], alphas[j])
        w = model.coef_[machine] if kernel == Linear() else None
        b = model.intercept_[machine]
        certificates.append(certify(X[rows], signs[rows], alpha[rows], b, C=C, w=w, kernel=kernel))
    worst = max(certificates, key=lambda certificate: certificate.gap)
    return worst.primal_value, worst.dual_value

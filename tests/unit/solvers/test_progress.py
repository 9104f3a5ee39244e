import numpy as np
import pytest

from support.solver_helpers import make_gaussian_classes
from svmcourse import SVM
from svmcourse.solvers import progress


@pytest.mark.parametrize(
    ("kernel", "n", "d"),
    [("rbf", 1000, 2), ("rbf", 4000, 2), ("linear", 4000, 2), ("linear", 4000, 50)],
    ids=["chunking", "decomposition", "Newton", "coordinate descent"],
)
def test_progress_appears_only_after_the_delay(kernel, n, d, monkeypatch, capsys):
    X, y = make_gaussian_classes(np.random.default_rng(8), n, d)
    for delay, is_visible in (np.inf, False), (0, True):
        monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
        SVM(kernel=kernel).fit(X, y)
        assert ("Fitting" in capsys.readouterr().err) == is_visible

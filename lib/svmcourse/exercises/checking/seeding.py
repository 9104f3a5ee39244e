"""Reproducible random instances, seeded by the grader through an environment variable."""

import os

import numpy as np

SEED_VARIABLE = "SVMCOURSE_SEED"


def instances(count: int) -> list[np.random.Generator]:
    """Return `count` independent random generators, one for each instance of a task."""
    return np.random.default_rng(int(os.environ.get(SEED_VARIABLE, 0))).spawn(count)

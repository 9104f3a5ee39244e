"""Logistic regression: the estimator, its solver, and the same likelihood in cvxpy."""

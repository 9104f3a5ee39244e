"""Solvers for the linear kernel, which store w explicitly. Start at `solver`."""

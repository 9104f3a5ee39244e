"""Solvers for the dual under any kernel. Start at `solver`."""

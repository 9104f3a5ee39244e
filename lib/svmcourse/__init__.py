"""Linear classifiers and support vector machines, stated literally and certified."""

from .certificate import Certificate, certify
from .display import show_source
from .errors import NotCertifiedError, NotSeparableError, SeparationError
from .estimators import LDA, QDA, SVM, LogisticRegression, Perceptron, PlattScaling
from .kernels import RBF, Linear, Polynomial, Sigmoid
from .problems import (
    budget_primal,
    hard_margin_dual,
    hard_margin_primal,
    hinge_primal,
    soft_margin_dual,
    soft_margin_primal,
    unit_norm_primal,
)
from .solution import Solution

__all__ = [
    "LDA",
    "QDA",
    "RBF",
    "SVM",
    "Certificate",
    "Linear",
    "LogisticRegression",
    "NotCertifiedError",
    "NotSeparableError",
    "Perceptron",
    "PlattScaling",
    "Polynomial",
    "SeparationError",
    "Sigmoid",
    "Solution",
    "budget_primal",
    "certify",
    "hard_margin_dual",
    "hard_margin_primal",
    "hinge_primal",
    "show_source",
    "soft_margin_dual",
    "soft_margin_primal",
    "unit_norm_primal",
]

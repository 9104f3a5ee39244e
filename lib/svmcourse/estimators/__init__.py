"""The course's classifiers, with scikit-learn's interface."""

from .calibration import PlattScaling, fit_sigmoid, platt_targets
from .lda import LDA
from .logistic.classifier import LogisticRegression
from .logistic.likelihood import logistic_mle
from .multiclass import break_ties, class_pairs, one_vs_one, one_vs_rest, tally
from .perceptron import Perceptron, run_perceptron
from .qda import QDA
from .svm import SVM

__all__ = [
    "LDA",
    "QDA",
    "SVM",
    "LogisticRegression",
    "Perceptron",
    "PlattScaling",
    "break_ties",
    "class_pairs",
    "fit_sigmoid",
    "logistic_mle",
    "one_vs_one",
    "one_vs_rest",
    "platt_targets",
    "run_perceptron",
    "tally",
]

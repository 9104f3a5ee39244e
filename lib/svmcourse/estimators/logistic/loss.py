"""The softmax cross-entropy with its gradient and Hessian.

Arrays with one entry per class and point have shape (m, n). The last class is the reference, with
a score of 0, and ``theta`` has one row for each of the others. No formula subtracts a probability
from 1, so a loss far below machine epsilon retains its relative precision.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...validation import Array, Indices
from ..covariance import split_rows
from .design import DesignMatrix, multiply_matrices


@dataclass
class Iterate:
    """The value and gradient of the loss at ``theta``, and the class probabilities."""

    theta: Array
    value: float
    gradient: Array
    probabilities: Array


class SoftmaxLoss:
    """The sum of the log losses, plus ``penalty / 2`` times the squared norm of the weights.

    ``targets``, if given, are probabilities that replace the one-hot encoding of ``labels``.
    """

    def __init__(
        self,
        design: DesignMatrix,
        labels: Indices,
        penalty: float = 0.0,
        targets: Array | None = None,
    ) -> None:
        self.design = design
        self.labels = labels
        self.class_sizes = np.bincount(labels)
        self.class_count = m = len(self.class_sizes)
        self.label_indices = labels * len(labels) + np.arange(len(labels))  # in a flattened array
        # Centering the weights over all m classes makes the penalty independent of the reference.
        self.class_penalty = penalty * (np.eye(m - 1) - 1 / m)
        # Soft targets add a term that is linear in theta.
        self.linear_term = np.zeros((m - 1, design.shape[1]))
        if targets is not None:
            self.linear_term = design.sum_rows((labels == np.arange(m - 1)[:, None]) - targets[:-1])

    def compute_iterate(self, theta: Array) -> Iterate:
        scores = self.compute_relative_scores(theta)
        max_scores = scores.max(axis=0)
        scores -= max_scores
        probabilities = np.exp(scores, out=scores)
        label_terms = probabilities.take(self.label_indices)
        probabilities.ravel()[self.label_indices] = 0
        other_terms = probabilities.sum(axis=0)
        log_loss = max_scores.sum() + np.log1p(other_terms + (label_terms - 1)).sum()
        totals = label_terms + other_terms
        probabilities /= totals

        penalty_gradient = self.compute_penalty_gradient(theta)
        value = log_loss + np.vdot(theta, penalty_gradient / 2 + self.linear_term)
        probabilities.ravel()[self.label_indices] = -other_terms / totals  # the residuals
        gradient = self.design.sum_rows(probabilities[:-1]) + penalty_gradient + self.linear_term
        probabilities.ravel()[self.label_indices] = label_terms / totals
        return Iterate(theta, float(value), gradient, probabilities)

    def compute_relative_scores(self, theta: Array) -> Array:
        """Return the score of each class minus that of the point's label: the negated margins."""
        scores = np.zeros((self.class_count, len(self.labels)))
        scores[:-1] = self.design.compute_scores(theta)
        scores -= scores.take(self.label_indices)
        return scores

    def compute_penalty_gradient(self, theta: Array) -> Array:
        gradient = np.zeros_like(theta)
        if self.class_penalty.any():
            W = multiply_matrices(theta[:, :-1], self.design.basis.T)
            gradient[:, :-1] = multiply_matrices(self.class_penalty @ W, self.design.basis)
        return gradient

    def multiply_hessian(self, iterate: Iterate, direction: Array) -> Array:
        """Return the Hessian-vector product, divided by the loss to prevent underflow."""
        scores = self.compute_relative_scores(direction)
        scores -= np.einsum("ji,ji->i", iterate.probabilities, scores)
        scores *= iterate.probabilities
        scores /= iterate.value
        penalty_term = self.compute_penalty_gradient(direction) / iterate.value
        return self.design.sum_rows(scores[:-1]) + penalty_term

    def compute_hessian(self, iterate: Iterate) -> Array:
        hessian = compute_log_loss_hessian(self.design.array, iterate.probabilities)
        if self.class_penalty.any():
            W, _ = self.design.compute_coefficients(np.eye(self.design.shape[1]))
            hessian += np.kron(self.class_penalty, W @ W.T)
        return hessian


def compute_log_loss_hessian(Z: Array, probabilities: Array) -> Array:
    """Return the sum over pairs of classes of Σᵢ pᵢⱼ pᵢₖ zᵢzᵢᵀ, applied to θⱼ - θₖ."""
    reference = len(probabilities) - 1
    p = Z.shape[1]
    hessian = np.zeros((reference, p, reference, p))
    for j, k in combinations(range(len(probabilities)), 2):
        gram = compute_weighted_gram(Z, probabilities[j] * probabilities[k])
        hessian[j, :, j] += gram
        if k != reference:
            hessian[k, :, k] += gram
            hessian[j, :, k] = hessian[k, :, j] = -gram
    return hessian.reshape(reference * p, reference * p)


def compute_weighted_gram(Z: Array, weights: Array) -> Array:
    """Return ``Z.T @ diag(weights) @ Z``."""
    gram = np.zeros((Z.shape[1], Z.shape[1]))
    for rows in split_rows(*Z.shape):
        block = Z[rows].T * np.sqrt(weights[rows])
        gram += block @ block.T
    return gram

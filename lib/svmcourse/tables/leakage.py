"""Detection of data leakage: duplicated rows, and columns that encode the target."""

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from .features import MAX_CATEGORY_COUNT


def find_copied_rows(rows: pd.DataFrame, keep_repeats: bool, notes: list[str]) -> pd.Series:
    """Return a mask of the rows to drop: all duplicates, if ten times as many as chance gives."""
    is_duplicate = rows.duplicated()
    # With few distinct values per column, independent rows are often equal.
    collision_probabilities = [
        (rows[name].value_counts(normalize=True, dropna=False) ** 2).sum() for name in rows
    ]
    expected_collisions = np.prod(collision_probabilities) * len(rows) ** 2 / 2
    is_copy = is_duplicate & (not keep_repeats and expected_collisions < is_duplicate.sum() / 10)
    if is_copy.any():
        notes.append(
            f"left out {is_copy.sum()} rows that repeat an earlier one, as a copy in the test set "
            "would flatter the model. Pass keep_repeats=True to keep them."
        )
    elif is_duplicate.any():
        notes.append(f"kept {is_duplicate.sum()} rows that equal an earlier one.")
    return is_copy


def reject_target_leakage(column: pd.Series, labels: pd.Series, notes: list[str]) -> None:
    """Raise if `column` alone predicts held-out `labels` almost perfectly; note a weaker leak."""
    codes, classes = pd.factorize(labels)
    # Missing values get the lowest rank, so that the tree also detects leakage through missingness.
    ranks = np.where(column.isna(), -len(column), pd.factorize(column, sort=True)[0])
    tree = DecisionTreeClassifier(max_leaf_nodes=MAX_CATEGORY_COUNT + len(classes), random_state=0)
    cv = StratifiedKFold(2, shuffle=True, random_state=0)
    accuracy = cross_val_score(tree, ranks[:, None], codes, cv=cv).mean()
    error_ratio = (1 - accuracy) / (1 - labels.value_counts(normalize=True).max())
    summary = f"{column.name!r} alone predicts {accuracy:.1%} of the labels"
    if error_ratio <= 0.05:
        raise ValueError(
            f"{summary}, so it probably leaks the target. Add it to ignore=[...] or, if it "
            "is available at prediction time, to trust=[...]."
        )
    if error_ratio <= 0.15:
        notes.append(f"{summary}. Make sure that it is known before the label is.")

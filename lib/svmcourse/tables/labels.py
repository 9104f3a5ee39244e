"""Parsing and validation of the column of class labels."""

from collections.abc import Collection, Mapping

import pandas as pd

from .cells import mask_missing, normalize_spelling

# With a 25% test split and nested 5-fold cross-validation, each fold still contains every class.
MIN_CLASS_SIZE = 10
MAX_CLASS_COUNT = 30

_MISSING_MARKER_PATTERN = (
    r"(?i)[-–—._?]+|-9{2,}|9{3,}|unk(nown)?|missing|tb[acd]|pending|n\.[ad]\.?|#.+[!?]"
    r"|unlabell?ed|not (known|recorded|available)"
)


def parse_labels(
    text: pd.Series, missing: Collection[str], relabel: Mapping[str, str | None], notes: list[str]
) -> pd.Series:
    """Return the labels of the labeled rows, after applying `relabel`."""
    mapping = {str(old): new if new is None else str(new) for old, new in relabel.items()}
    if unknown := sorted(set(mapping) - set(text)):
        raise ValueError(f"relabel has the keys {unknown}, which are not labels in {text.name!r}.")
    is_missing = mask_missing(text, missing).isna() & ~text.isin(mapping)
    if is_missing.any():
        row = is_missing.idxmax()
        notes.append(
            f"left out {is_missing.sum()} rows with no label, the first being row {row}. If "
            f"{text[row]!r} stands for a class, pass relabel={{{text[row]!r}: 'its name'}}."
        )
    labels = normalize_spelling(text[~is_missing], notes)
    # A key of `relabel` applies to every spelling of that label.
    mapping = {labels[(text == old).idxmax()]: new for old, new in mapping.items()}
    _reject_missing_markers(labels[~labels.isin(mapping)])
    labels = labels.map(lambda label: mapping.get(label, label)).dropna()
    if labels.nunique() < 2:
        raise ValueError(
            f"{text.name!r} needs at least two classes, and it has {sorted(set(labels))}. Choose "
            "another target or, if an empty cell is a class, pass relabel={'': 'its name'}."
        )
    return labels


def _reject_missing_markers(labels: pd.Series) -> None:
    markers = labels[labels.str.fullmatch(_MISSING_MARKER_PATTERN)]
    if (labels == "+").any():
        markers = markers[markers != "-"]
    if len(markers):
        marker = markers.iloc[0]
        raise ValueError(
            f"{labels.name!r} is {marker!r} in {(markers == marker).sum()} rows. If that marks "
            f"a missing label, pass missing=[{marker!r}]; if it is a class, pass "
            f"relabel={{{marker!r}: 'its name'}}."
        )


def validate_class_sizes(labels: pd.Series) -> None:
    """Raise if `labels` has too many classes, or a class with too few rows to split."""
    counts = labels.value_counts()
    if len(counts) > MAX_CLASS_COUNT:
        raise ValueError(
            f"{labels.name!r} has {len(counts)} distinct values, and at most {MAX_CLASS_COUNT} "
            "classes are allowed. If it is continuous, bin it into named ranges in the file."
        )
    if len(rare := counts[counts < MIN_CLASS_SIZE]):
        raise ValueError(
            f"Each class needs {MIN_CLASS_SIZE} rows to be split into folds, but "
            f"{labels.name!r} has {rare.head(8).to_dict()}. Fix a misspelling or merge classes "
            f"with relabel={{{rare.index[0]!r}: 'another class'}}, or drop a class with "
            f"relabel={{{rare.index[0]!r}: None}}."
        )

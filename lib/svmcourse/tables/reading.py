"""`read_table`, which converts a CSV file to a `Dataset` of features and labels."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from .cells import LAYOUT_HELP, Source, mask_missing, read_cells
from .features import parse_categories, parse_feature
from .labels import parse_labels, validate_class_sizes
from .leakage import find_copied_rows, reject_target_leakage

MAX_REPORTED_ERRORS = 6


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features ``X`` and labels ``y``, indexed by row of the file, and ``notes`` on each fix.

    Numeric columns are floats, with NaN if missing. Categorical columns and labels are strings.
    """

    X: pd.DataFrame
    y: pd.Series
    notes: tuple[str, ...]

    @property
    def numeric(self) -> list[str]:
        """The names of the numeric columns."""
        return list(self.X.select_dtypes("number"))

    @property
    def categorical(self) -> list[str]:
        """The names of the categorical columns."""
        return list(self.X.select_dtypes(exclude="number"))

    def __repr__(self) -> str:
        classes = ", ".join(f"{label} ({count})" for label, count in self.y.value_counts().items())
        lines = [
            f"{len(self.y)} rows, with {self.X.isna().sum().sum()} missing numbers",
            f"Classes: {classes}",
            f"Numeric: {', '.join(self.numeric) or 'none'}",
            f"Categorical: {', '.join(self.categorical) or 'none'}",
        ]
        return "\n".join(lines + [f"Note: {note}" for note in self.notes])


def read_table(
    source: Source,
    target: str,
    *,
    ignore: Collection[str] = (),
    categorical: Collection[str] = (),
    trust: Collection[str] = (),
    missing: Collection[str] = (),
    relabel: Mapping[str, str | None] | None = None,
    keep_repeats: bool = False,
    sep: str = ",",
    decimal: str = ".",
    thousands: str = "",
    encoding: str = "utf-8",
    skiprows: int = 0,
) -> Dataset:
    """Read a CSV file whose first row is the header, using pandas.

    Parameters
    ----------
    source : path or open text file
        The CSV file.
    target : str
        The column of labels. It needs 2 to 30 classes of at least 10 rows each.
    ignore : list of str
        Columns to exclude.
    categorical : list of str
        Columns to treat as categorical regardless of their values, such as numeric codes.
    trust : list of str
        Columns to accept although they look like an identifier or a copy of the label.
    missing : list of str
        Missing-value markers in addition to an empty cell, NA, N/A, NaN, null and ?.
    relabel : dict
        Labels to rename or merge. A label mapped to ``None`` has its rows dropped.
    keep_repeats : bool
        Keep duplicate rows even if there are far more of them than expected by chance.
    sep, decimal, thousands, encoding, skiprows
        The file format, as for ``pandas.read_csv``. None of them is inferred.

    Examples
    --------
    >>> from io import StringIO
    >>> rows = [f"{i},5;{'ab'[i % 2]}" for i in range(20)]
    >>> file = StringIO("\\n".join(["size;kind", *rows]))
    >>> read_table(file, target="kind", sep=";", decimal=",")
    20 rows, with 0 missing numbers
    Classes: a (10), b (10)
    Numeric: size
    Categorical: none
    """
    if len(decimal) != 1 or decimal == thousands:
        raise ValueError(
            f"decimal must be one character other than thousands={thousands!r}, not {decimal!r}."
        )
    ignore, categorical, trust, missing = map(
        _convert_to_list, (ignore, categorical, trust, missing)
    )
    notes: list[str] = []
    cells = read_cells(source, sep, encoding, skiprows, notes)
    for name in (target, *ignore, *categorical, *trust):
        if name not in cells:
            raise ValueError(
                f"There is no column {name!r}. With sep={sep!r}, the header row has "
                f"{len(cells.columns)} column(s): {str(list(cells))[:300]}. {LAYOUT_HELP}"
            )

    y = parse_labels(cells[target], missing, relabel or {}, notes)
    features = {}
    errors = []
    for name in cells.columns.difference([target, *ignore], sort=False):
        text = mask_missing(cells.loc[y.index, name], missing)
        try:
            if text.nunique(dropna=False) == 1:
                notes.append(f"left out {name!r}, which is the same in every row.")
            elif name in categorical:
                features[name] = parse_categories(text, notes)
            else:
                features[name] = parse_feature(text, decimal, thousands, name in trust, notes)
        except ValueError as error:
            errors.append(str(error))
    if errors:
        heading = f"{len(errors)} column(s) are invalid."
        raise ValueError("\n".join([heading, *errors[:MAX_REPORTED_ERRORS]]))
    if not features:
        raise ValueError(f"No feature column remains for target={target!r}. Check ignore={ignore}.")

    X = pd.DataFrame(features)
    is_kept = ~find_copied_rows(pd.concat([X, y], axis=1), keep_repeats, notes)
    X, y = X[is_kept], y[is_kept]
    validate_class_sizes(y)
    for name in X.columns.difference(trust, sort=False):
        reject_target_leakage(X[name], y, notes)
    return Dataset(X, y, tuple(notes))


def _convert_to_list(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]

"""Parsing of a CSV file into normalized strings."""

import re
from collections.abc import Collection
from os import PathLike
from typing import IO

import pandas as pd

type Source = str | PathLike[str] | IO[str]

DEFAULT_MISSING_VALUES = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "?")
LAYOUT_HELP = (
    "If the file has another separator, pass it, as in sep=';' or sep='\\t'. "
    "If a title precedes the header row, pass skiprows=<its number of lines>."
)


def read_cells(
    source: Source, sep: str, encoding: str, skiprows: int, notes: list[str]
) -> pd.DataFrame:
    """Return every cell as a string, with no type inference, indexed by row number in the file."""
    try:
        cells = pd.read_csv(
            source,
            sep=sep,
            encoding=encoding,
            skiprows=skiprows,
            header=None,
            dtype=str,
            na_filter=False,
            skipinitialspace=True,
            engine="python",  # the only engine that distinguishes an absent cell from an empty one
        )
    except UnicodeError as error:
        raise ValueError(
            f"The file cannot be decoded with encoding={encoding!r}. Save it as 'CSV UTF-8', or "
            "pass its encoding, as in encoding='cp1252' or encoding='utf-16'."
        ) from error
    except pd.errors.EmptyDataError as error:
        raise ValueError("The file is empty. It needs a header row and data rows.") from error
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The file cannot be parsed with sep={sep!r} ({str(error).strip()}). "
            f"{LAYOUT_HELP} A value that contains the separator needs double quotes."
        ) from error
    cells.index += skiprows + 1
    cells = cells.apply(lambda column: column.str.normalize("NFC").str.strip())
    cells = cells[(cells.fillna("") != "").any(axis=1)]
    if len(cells) < 2:
        raise ValueError("The file has no data rows after its header row.")
    return _apply_header(_drop_truncated_row(cells, sep, notes))


def _drop_truncated_row(cells: pd.DataFrame, sep: str, notes: list[str]) -> pd.DataFrame:
    """Drop a truncated last row. Any other short row raises, as its values may be misaligned."""
    short_rows = cells.index[cells.loc[:, cells.iloc[0] != ""].isna().any(axis=1)]
    if len(short_rows) and short_rows[0] != cells.index[-1]:
        raise ValueError(
            f"{len(short_rows)} row(s) have fewer cells than the header row, starting at row "
            f"{short_rows[0]}. Every row needs the separator {sep!r}, even next to an empty cell."
        )
    if len(short_rows):
        notes.append(f"left out the last row, row {short_rows[0]}, which is cut short.")
    return cells.drop(short_rows).fillna("")


def _apply_header(cells: pd.DataFrame) -> pd.DataFrame:
    header = cells.iloc[0]
    names = pd.Index([name or f"column {number}" for number, name in enumerate(header, start=1)])
    if names.has_duplicates:
        raise ValueError(
            f"The header row has the column name {names[names.duplicated()][0]!r} twice. Rename "
            "one column, or add a header row if the file has none."
        )
    return cells.iloc[1:].set_axis(names, axis=1)


def mask_missing(text: pd.Series, missing: Collection[str]) -> pd.Series:
    """Replace the values in `missing` and `DEFAULT_MISSING_VALUES` with NaN, ignoring case."""
    missing_values = {value.casefold() for value in (*DEFAULT_MISSING_VALUES, *missing)}
    return text.mask(text.str.casefold().isin(missing_values))


def normalize_spelling(text: pd.Series, notes: list[str]) -> pd.Series:
    """Map values that differ in case, whitespace or a final period to their most frequent form."""
    canonical_by_key: dict[str, str] = {}
    replacements = {
        value: canonical_by_key.setdefault(_compute_spelling_key(value), value)
        for value in text.value_counts().index
    }
    if changes := [f"{old!r} as {new!r}" for old, new in replacements.items() if old != new]:
        notes.append(f"in {text.name!r}, read {', '.join(changes[:5])}.")
    return text.map(replacements)


def _compute_spelling_key(value: str) -> str:
    if len(value) == 1:  # 'a' and 'A' may be distinct classes
        return value
    normalized = " ".join(value.casefold().split()).rstrip(".")
    return re.sub(r"^\+?(-?\d+)([.,]0+)?$", r"\1", normalized)

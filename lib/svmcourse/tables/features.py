"""Conversion of a column of strings to a numeric or categorical feature."""

import re

import numpy as np
import pandas as pd

from .cells import normalize_spelling
from .identifiers import make_identifier_error, reject_identifier_name, reject_serial_numbers

MISSING_CATEGORY = "(missing)"
MAX_CATEGORY_COUNT = 60

_DATE_PATTERN = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d{2,4})([ T]\d.*)?"
)
_QUANTITY_PATTERN = r"\W{0,3}\d[\d.,'’\s]*(?!st|nd|rd|th)([eE][-+]?\d+|[^\d\s]{0,6})"
_SENTINEL_VALUES = (-9999, -999, -99, 999, 9999, 99999)


def parse_categories(text: pd.Series, notes: list[str]) -> pd.Series:
    """Return normalized category names, with `MISSING_CATEGORY` for a missing value."""
    return normalize_spelling(text, notes).fillna(MISSING_CATEGORY)


def parse_feature(
    text: pd.Series, decimal: str, thousands: str, is_trusted: bool, notes: list[str]
) -> pd.Series:
    """Return floats if every value is numeric, or categories if few are; otherwise raise."""
    if not is_trusted:
        reject_identifier_name(text)
    present = text.dropna()
    numbers = _parse_numbers(text, decimal, thousands)
    unparsed = text[text.notna() & numbers.isna()]
    if unparsed.empty:
        if not is_trusted:
            reject_serial_numbers(numbers.dropna(), notes)
            _reject_sentinel_values(numbers.dropna(), present)
            _reject_digit_grouping(numbers.dropna(), present, decimal)
        return numbers
    if present.str.fullmatch(_DATE_PATTERN).mean() > 0.5:
        raise ValueError(
            f"{text.name!r} contains dates, such as {present.iloc[0]!r}. Add it to ignore=[...], "
            "or convert it to a number, such as the day of the year, in the file."
        )
    is_numeric = numbers.notna() | text.str.fullmatch(_QUANTITY_PATTERN, na=False)
    numeric_fraction = max(
        is_numeric.sum() / len(present), text[is_numeric].nunique() / present.nunique()
    )
    if numeric_fraction > 0.5 or _has_numeric_template(present):
        raise ValueError(
            f"{text.name!r} looks numeric, but {len(unparsed)} values are not numbers, such as "
            f"{unparsed.iloc[0]!r} in row {unparsed.index[0]}. Specify the number format, as in "
            "decimal=',' or thousands=','; or add a missing-value marker to missing=[...]; or "
            "remove units from the file; or add the column to categorical=[...]."
        )
    if not is_trusted and present.nunique() > min(MAX_CATEGORY_COUNT, max(10, len(text) // 2)):
        raise make_identifier_error(text, f"it has {present.nunique()} distinct strings")
    return parse_categories(text, notes)


def _parse_numbers(text: pd.Series, decimal: str, thousands: str) -> pd.Series:
    """Parse `text` with `decimal` and `thousands`. Invalid and infinite values become NaN."""
    # pandas would read '1,5' as 15 under thousands=',', and '1.5' as 1.5 under decimal=','.
    digits = text.str.replace(rf"(?<=\d){re.escape(thousands)}(?=\d{{3}}(?!\d))", "", regex=True)
    digits = digits.str.translate(str.maketrans({".": decimal, decimal: ".", "−": "-"}))
    numbers = pd.to_numeric(digits, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def _has_numeric_template(text: pd.Series) -> bool:
    """Match 'USD 12', 'USD 7.5' and so on, but not up to five levels such as 'type 1'."""
    templates = text.str.replace(r"(?<!\S)[-+]?\d[\d.,]*(?!\S)", "0", regex=True)
    return templates.nunique() == 1 and text.nunique() > 5


def _reject_sentinel_values(numbers: pd.Series, text: pd.Series) -> None:
    distinct = numbers.drop_duplicates()
    regular = distinct[~distinct.isin(_SENTINEL_VALUES)]
    for row, sentinel in distinct.drop(regular.index).items():
        if len(regular) > 1 and (regular - sentinel).abs().min() > 2 * np.ptp(regular):
            raise ValueError(
                f"{text.name!r} contains the outlier {sentinel:g}. If it marks a missing value, "
                f"pass missing=[{text[row]!r}]; otherwise add the column to trust=[...]."
            )


def _reject_digit_grouping(numbers: pd.Series, text: pd.Series, decimal: str) -> None:
    """Raise if `decimal` appears to be a thousands separator, as in 950, 987, 1.020."""
    is_grouped = text.str.fullmatch(rf"[1-9]\d{{0,2}}{re.escape(decimal)}\d{{3}}")
    is_mixed = (
        0 < is_grouped.sum() < len(text) and text[~is_grouped].str.fullmatch(r"\d{1,3}").all()
    )
    if is_mixed and numbers[~is_grouped].median() > 10 * numbers[is_grouped].median():
        raise ValueError(
            f"{text.name!r} contains both {text[is_grouped].iloc[0]!r} and "
            f"{text[~is_grouped].iloc[0]!r}. If {decimal!r} groups digits, pass "
            f"thousands={decimal!r} and the decimal separator as decimal=; otherwise add the "
            "column to trust=[...]."
        )

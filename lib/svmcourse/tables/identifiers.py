"""Detection of columns that identify rows instead of describing them."""

import re

import numpy as np
import pandas as pd

MIN_SERIAL_NUMBER_COUNT = 20

_ID_NAME_PATTERN = re.compile(r"(?i:(^|[\s_.-])(id|uuid)$|^id[\s_.-])|[a-z]I[dD]$")
_SERIAL_NAME_PATTERN = re.compile(r"(?i)[\s_.-](no|nr|number)\.?$")


def make_identifier_error(column: pd.Series, reason: str) -> ValueError:
    return ValueError(
        f"{column.name!r} looks like an identifier: {reason}. Add it to ignore=[...] or, if it is "
        "a feature, to trust=[...]."
    )


def reject_identifier_name(column: pd.Series) -> None:
    if _ID_NAME_PATTERN.search(str(column.name)):
        raise make_identifier_error(column, "its name denotes an ID")


def reject_serial_numbers(numbers: pd.Series, notes: list[str]) -> None:
    """Raise if `numbers` is a row or group index, and add to `notes` if it may be a random ID."""
    distinct = numbers.drop_duplicates()
    if len(distinct) < MIN_SERIAL_NUMBER_COUNT or (distinct % 1 != 0).any():
        return
    if _SERIAL_NAME_PATTERN.search(str(numbers.name)):
        raise make_identifier_error(numbers, "its name denotes a serial number")
    steps = numbers.diff().dropna()
    is_mostly_unique = len(distinct) >= 0.95 * len(numbers)
    is_dense = np.ptp(distinct) < 1.5 * len(distinct)
    is_monotonic = max((steps > 0).mean(), (steps < 0).mean()) > 0.95
    if (steps == 1).mean() > 0.9 or (is_mostly_unique and (is_dense or is_monotonic)):
        raise make_identifier_error(numbers, "it numbers the rows")
    if steps.isin([0, 1]).all():
        raise make_identifier_error(numbers, "it numbers groups of rows")
    is_fixed_width = distinct.min() >= 10_000 and np.ptp(np.floor(np.log10(distinct))) == 0
    if is_mostly_unique and is_fixed_width:
        notes.append(
            f"{numbers.name!r} holds whole numbers of one length that hardly repeat. If it is an "
            "identifier, add it to ignore=[...]."
        )

"""`read_table` on files that are entirely valid or that no option can fix."""

import numpy as np
import pandas as pd
import pytest

from support.table_helpers import ROW_COUNT, format_csv

INVALID_FILES = {
    "is empty": lambda frame: "",
    "no data rows": lambda frame: frame[:0],
    "no column 'outcome'": lambda frame: format_csv(frame, header=False),
    "'weight' twice": lambda frame: frame.rename(columns={"income": "weight"}),
    "two classes": lambda frame: frame.replace("well", ""),
    "bin it into named ranges": lambda frame: frame.assign(outcome=np.arange(ROW_COUNT) / 3),
    "No feature column remains": lambda frame: frame[["outcome"]].assign(site="A"),
    "needs double quotes": lambda frame: format_csv(frame).replace("south", "south, far", 1),
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_files_are_rejected(read_content, table, message):
    with pytest.raises(ValueError, match=message):
        read_content(INVALID_FILES[message](table))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_valid_numeric_columns_are_unchanged(read_content, seed):
    rng = np.random.default_rng(seed)
    row_count = rng.integers(40, 300)
    X = pd.DataFrame(
        {
            "real": rng.normal(size=row_count) * 10.0 ** rng.integers(-8, 8),
            "age": rng.integers(18, 90, row_count),
            "price": rng.lognormal(10, 1, row_count).round(),
            "flag": rng.integers(2, size=row_count),
        }
    )
    dataset = read_content(X.assign(outcome=rng.permutation(row_count) % 2))
    np.testing.assert_allclose(dataset.X, X, rtol=1e-9)
    assert dataset.notes == ()

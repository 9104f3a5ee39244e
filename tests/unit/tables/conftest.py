import numpy as np
import pandas as pd
import pytest

from support.table_helpers import ROW_COUNT, format_csv
from svmcourse.tables import read_table


@pytest.fixture
def table():
    """A valid table with two numeric features, a categorical one and the target `outcome`."""
    rng = np.random.default_rng(0)
    is_ill = rng.permutation(ROW_COUNT) < 30
    return pd.DataFrame(
        {
            "weight": (70 + 5 * is_ill + 9 * rng.normal(size=ROW_COUNT)).round(2),
            "income": rng.integers(700, 1400, ROW_COUNT),
            "région": rng.choice(["north", "south", "Île"], ROW_COUNT),
            "outcome": np.where(is_ill, "ill", "well"),
        }
    )


@pytest.fixture
def read_content(tmp_path):
    """A function that writes a data frame, string or bytes to a file and calls `read_table`."""

    def write_and_read(content, **options):
        text = format_csv(content) if isinstance(content, pd.DataFrame) else content
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_table(path, "outcome", **options)

    return write_and_read

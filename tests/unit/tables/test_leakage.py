"""Detection of duplicated rows and of target leakage."""

import numpy as np
import pandas as pd
import pytest

from support.table_helpers import ROW_COUNT, assert_dataset_equals

LEAKS = {
    "copy": lambda is_ill: np.where(is_ill, "treated", "sent home"),
    "amount": lambda is_ill: is_ill * 100 + np.random.default_rng(2).uniform(0, 50, ROW_COUNT),
    "missing in one class": lambda is_ill: np.where(is_ill, np.arange(ROW_COUNT) / 7, np.nan),
}


@pytest.mark.parametrize("make_column", LEAKS.values(), ids=LEAKS)
def test_target_leakage_is_rejected_unless_trusted(read_content, table, make_column):
    modified = table.assign(later=make_column(table["outcome"] == "ill"))
    with pytest.raises(ValueError, match="'later' alone predicts"):
        read_content(modified)
    assert "later" in read_content(modified, trust=["later"]).X


def test_copied_rows_are_dropped_and_chance_duplicates_are_kept(read_content, table):
    doubled = pd.concat([table, table])
    assert_dataset_equals(read_content(doubled), table)
    assert len(read_content(doubled, keep_repeats=True).y) == 2 * ROW_COUNT
    assert len(read_content(table[["région", "outcome"]]).y) == ROW_COUNT

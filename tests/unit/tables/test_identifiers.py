"""Detection of identifier columns."""

import numpy as np
import pytest

from support.table_helpers import ROW_COUNT, assert_dataset_equals

IDENTIFIERS = {
    "row": np.arange(ROW_COUNT),
    "shuffled": np.random.default_rng(1).permutation(ROW_COUNT) + 5000,
    "ticket": np.cumsum(np.random.default_rng(1).integers(1, 99, ROW_COUNT)),
    "patientId": np.random.default_rng(1).integers(10**6, size=ROW_COUNT),
    "visitor": np.arange(ROW_COUNT) // 3,
    "patient_no": np.random.default_rng(1).permutation(ROW_COUNT) // 3,
    "ID_patient": np.random.default_rng(1).permutation(ROW_COUNT) // 3,
    "name": [f"student-{i:02}" for i in range(ROW_COUNT)],
}


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_identifiers_are_rejected_unless_ignored_or_trusted(read_content, table, name):
    modified = table.assign(**{name: IDENTIFIERS[name]})
    with pytest.raises(ValueError, match=f"'{name}' looks like an identifier"):
        read_content(modified)
    assert_dataset_equals(read_content(modified, ignore=name), table)
    assert name in read_content(modified, trust=[name]).X


def test_random_serial_numbers_add_a_note(read_content, table):
    modified = table.assign(patient=np.random.default_rng(1).integers(10**5, 10**6, ROW_COUNT))
    assert "'patient' holds whole numbers" in repr(read_content(modified))
    assert read_content(modified, trust=["patient"]).notes == ()


def test_binary_column_with_a_serial_name_is_accepted(read_content, table):
    assert "smoker_no" in read_content(table.assign(smoker_no=np.arange(ROW_COUNT) % 2)).numeric

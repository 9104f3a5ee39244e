"""Parsing and validation of the target column."""

import pytest

from support.table_helpers import assert_dataset_equals, format_csv, replace_cells


@pytest.mark.parametrize("marker", ["", " ", "NA", "nan", "?"])
def test_unlabeled_rows_are_dropped_and_counted(read_content, table, marker):
    invalid = replace_cells(table, "outcome", marker, rows=range(12))
    dataset = read_content(invalid)
    assert_dataset_equals(dataset, table[12:])
    assert "left out 12 rows with no label" in repr(dataset)
    assert read_content(invalid, relabel={marker.strip(): "other"}).y.value_counts()["other"] == 12


@pytest.mark.parametrize("marker", ["unknown", "Missing", "TBD", "-", ".", "-999", "#REF!"])
def test_missing_marker_raises_unless_declared_or_relabeled(read_content, table, marker):
    invalid = replace_cells(table, "outcome", marker, rows=range(12))
    with pytest.raises(ValueError, match="in 12 rows.*missing=.*relabel="):
        read_content(invalid)
    assert_dataset_equals(read_content(invalid, missing=[marker]), table[12:])
    assert read_content(invalid, relabel={marker: marker}).y.value_counts()[marker] == 12


@pytest.mark.parametrize("labels", [("+", "-"), ("1", "-1")])
def test_signs_are_valid_labels(read_content, table, labels):
    assert set(read_content(table.replace(["ill", "well"], list(labels))).y) == set(labels)


def test_none_is_a_valid_label(read_content, table):
    assert set(read_content(table.replace("well", "None")).y) == {"ill", "None"}


def test_spellings_of_one_number_are_one_label(read_content, table):
    numeric = format_csv(table).replace("well", "0").replace("ill", "1.0", 4).replace("ill", "1")
    assert read_content(numeric).y.value_counts().to_dict() == {"0": 50, "1": 30}


def test_rare_class_is_rejected_unless_merged_or_dropped(read_content, table):
    invalid = replace_cells(table, "outcome", "wel", rows=[0, 1])
    with pytest.raises(ValueError, match=r"\{'wel': 2\}.*relabel="):
        read_content(invalid)
    assert set(read_content(invalid, relabel={"wel": "well"}).y[:2]) == {"well"}
    assert_dataset_equals(read_content(invalid, relabel={"wel": None}), table[2:])

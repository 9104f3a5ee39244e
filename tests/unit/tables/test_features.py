"""Conversion of columns to numeric and categorical features."""

import numpy as np
import pytest

from support.table_helpers import (
    ROW_COUNT,
    assert_dataset_equals,
    format_csv,
    group_income_digits,
    replace_cells,
)


def test_decimal_and_thousands_separators_are_not_confused(read_content, table):
    european = format_csv(group_income_digits(table, "."), sep=";", decimal=",")
    assert_dataset_equals(read_content(european, sep=";", decimal=",", thousands="."), table)
    with pytest.raises(ValueError, match="'income'.*thousands="):
        read_content(european, sep=";", decimal=",")
    with pytest.raises(ValueError, match="'income'.*groups digits"):
        read_content(group_income_digits(table, "."))
    with pytest.raises(ValueError, match="'weight' looks numeric"):
        read_content(format_csv(table, decimal=","), thousands=",")
    with pytest.raises(ValueError, match="decimal must be"):
        read_content(table, thousands=".")


@pytest.mark.parametrize("value", ["unknown", "7O.5", "70 kg", "<50", "inf", "#DIV/0!", "-"])
def test_one_invalid_number_raises_unless_declared_missing(read_content, table, value):
    invalid = replace_cells(table, "weight", value)
    with pytest.raises(ValueError, match="'weight' looks numeric.* in row 5"):
        read_content(invalid)
    weights = read_content(invalid, missing=[value]).X["weight"]
    assert weights.isna().tolist() == [i == 3 for i in range(ROW_COUNT)]


def test_mostly_missing_markers_do_not_make_a_column_categorical(read_content, table):
    with pytest.raises(ValueError, match="'weight' looks numeric"):
        read_content(replace_cells(table, "weight", "not weighed", rows=range(55)))


@pytest.mark.parametrize("template", ["${}", "{}%", "{} kg", "{} pounds", "'{}"])
def test_numbers_with_units_are_rejected(read_content, table, template):
    with pytest.raises(ValueError, match="'weight' looks numeric"):
        read_content(table.assign(weight=table["weight"].round(-1).map(template.format)))


@pytest.mark.parametrize("template", ["USD {}", "{} millimoles per litre", "about {} kg"])
def test_numbers_in_a_template_are_rejected(read_content, table, template):
    with pytest.raises(ValueError, match="'weight' looks numeric"):
        read_content(table.assign(weight=(table["weight"] // 4).map(template.format)))


def test_template_with_few_levels_is_categorical(read_content, table):
    stages = [f"stage {i % 4}" for i in range(ROW_COUNT)]
    assert "stage" in read_content(table.assign(stage=stages)).categorical


def test_sentinel_value_raises_unless_declared_missing(read_content, table):
    invalid = replace_cells(table, "weight", "-999")
    with pytest.raises(ValueError, match=r"missing=\['-999'\]"):
        read_content(invalid)
    assert read_content(invalid, missing=[-999]).X["weight"].min() > 0


def test_dates_are_rejected(read_content, table):
    with pytest.raises(ValueError, match="'seen' contains dates"):
        read_content(table.assign(seen=["2020-03-01", "2020-03-02"] * (ROW_COUNT // 2)))


def test_categorical_option_overrides_numeric_codes(read_content, table):
    dataset = read_content(table.assign(ward=np.arange(ROW_COUNT) % 3), categorical=["ward"])
    assert dataset.categorical == ["région", "ward"]

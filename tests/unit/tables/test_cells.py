"""File formats: each gives the same dataset, or an error that names the option to pass."""

import pytest

from support.table_helpers import ROW_COUNT, assert_dataset_equals, format_csv, group_income_digits

EQUIVALENT_FORMATS = {
    "default": format_csv,
    "BOM": lambda frame: format_csv(frame).encode("utf-8-sig"),
    "BOM before a quote": lambda frame: format_csv(frame, quoting=1).encode("utf-8-sig"),
    "CRLF": lambda frame: format_csv(frame).replace("\n", "\r\n"),
    "extra spaces": lambda frame: format_csv(frame).replace(",", " , ").replace("\n", " \n"),
    "no-break spaces": lambda frame: format_csv(frame).replace(",", "\xa0,"),
    "comma after the last name": lambda frame: format_csv(frame).replace("\n", ",\n", 1),
    "blank rows": lambda frame: format_csv(frame).replace("\n", "\n\n", 3) + ",,,\n,,,\n",
    "trailing comma": lambda frame: format_csv(frame).replace("\n", ",\n"),
    "decomposed accents": lambda frame: format_csv(frame).replace("é", "e\u0301"),
    "mixed case": lambda frame: (
        format_csv(frame).replace("well", "Well", 5).replace("north", "NORTH", 2)
    ),
}


@pytest.mark.parametrize("serialize", EQUIVALENT_FORMATS.values(), ids=EQUIVALENT_FORMATS)
def test_equivalent_formats_give_the_same_dataset(read_content, table, serialize):
    assert_dataset_equals(read_content(serialize(table)), table)


FORMATS_WITH_OPTIONS = {
    "semicolons": (lambda frame: format_csv(frame, sep=";"), "sep=';'", {"sep": ";"}),
    "tabs": (lambda frame: format_csv(frame, sep="\t"), r"sep='\\t'", {"sep": "\t"}),
    "European": (
        lambda frame: format_csv(frame, sep=";", decimal=","),
        "sep=';'",
        {"sep": ";", "decimal": ","},
    ),
    "decimal comma": (
        lambda frame: format_csv(frame, decimal=","),
        "'weight'.*decimal=",
        {"decimal": ","},
    ),
    "1,020": (
        lambda frame: group_income_digits(frame, ","),
        "'income'.*thousands=",
        {"thousands": ","},
    ),
    "Windows": (
        lambda frame: format_csv(frame).encode("cp1252"),
        "encoding='cp1252'",
        {"encoding": "cp1252"},
    ),
    "UTF-16": (
        lambda frame: format_csv(frame).encode("utf-16"),
        "encoding='utf-16'",
        {"encoding": "utf-16"},
    ),
    "title": (lambda frame: "Survey\n" + format_csv(frame), "skiprows=", {"skiprows": 1}),
    "padded title": (lambda frame: "Survey,,,\n" + format_csv(frame), "skiprows=", {"skiprows": 1}),
    "saved index": (lambda frame: frame.to_csv(), "numbers the rows", {"ignore": ["column 1"]}),
}


@pytest.mark.parametrize(
    ("serialize", "message", "options"), FORMATS_WITH_OPTIONS.values(), ids=FORMATS_WITH_OPTIONS
)
def test_error_names_the_option_that_reads_the_format(
    read_content, table, serialize, message, options
):
    with pytest.raises(ValueError, match=message):
        read_content(serialize(table))
    assert_dataset_equals(read_content(serialize(table), **options), table)


def test_truncated_last_row_is_dropped_and_reported(read_content, table):
    dataset = read_content(format_csv(table) + "71.5,9")
    assert_dataset_equals(dataset, table)
    assert f"row {ROW_COUNT + 2}, which is cut short" in repr(dataset)


def test_short_rows_are_rejected(read_content, table):
    reordered = table[["outcome", "income", "weight"]]
    for short_rows in (
        format_csv(reordered[40:].drop(columns="income"), header=False),
        format_csv(reordered, sep=";"),
    ):
        with pytest.raises(ValueError, match="fewer cells.* row 42"):
            read_content(format_csv(reordered[:40]) + short_rows)

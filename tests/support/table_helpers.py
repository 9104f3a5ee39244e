"""Variants of the sample table that the tests of `read_table` share, and an assertion on it."""

ROW_COUNT = 80


def format_csv(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def replace_cells(frame, column, value, rows=(3,)):
    frame = frame.astype({column: object})
    frame.loc[list(rows), column] = value
    return frame


def group_income_digits(frame, separator):
    return frame.assign(income=[f"{value:,}".replace(",", separator) for value in frame["income"]])


def assert_dataset_equals(dataset, frame):
    assert dataset.y.tolist() == frame["outcome"].tolist()
    assert dataset.X.to_dict("list") == frame.drop(columns="outcome").to_dict("list")
    assert dataset.numeric == ["weight", "income"]

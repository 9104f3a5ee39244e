"""Sanitizing student-controlled text for terminals, files and spreadsheets."""

import re

# A spreadsheet may split a field at semicolons regardless of its quotes.
FORMULA_START = re.compile(r"""(^|;)([\s"]*[=+\-@＝＋－＠])""")
CONTROL_CHARACTERS = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e]"
)


def strip_control_characters(text: str) -> str:
    """Remove ANSI colors, control codes, bidirectional overrides and surrogates from `text`."""
    return CONTROL_CHARACTERS.sub("", text)


def escape_csv_field(value: str) -> str:
    """Collapse `value` to one line, and prefix anything that could be a formula with a quote."""
    return FORMULA_START.sub(r"\1'\2", " ".join(strip_control_characters(value).split()))

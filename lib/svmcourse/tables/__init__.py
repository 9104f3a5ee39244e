"""Reading and validation of a CSV file for classification.

A defect with one unambiguous fix is corrected and reported in ``Dataset.notes``. Any other defect
raises a ``ValueError`` that names the cause and the argument that resolves it.
"""

from .reading import Dataset, read_table

__all__ = ["Dataset", "read_table"]

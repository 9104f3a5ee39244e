"""The ``svmcourse`` command line."""

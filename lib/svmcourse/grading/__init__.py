"""Releasing, checking and grading exercise sets.

`notebooks` parses sources and answers, `submissions` assigns files to students, `execution` runs
the code, and `reports` scores the outcomes. Each imports only from subpackages listed before it.
"""

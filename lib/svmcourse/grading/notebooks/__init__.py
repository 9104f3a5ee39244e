"""Parsing source and answered notebooks, and merging the two into a program."""

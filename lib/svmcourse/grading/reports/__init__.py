"""Scoring outcomes, and writing the grade table and the feedback pages."""

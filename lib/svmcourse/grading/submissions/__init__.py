"""Reading a directory or zip of submissions, and grouping its files by student and set."""

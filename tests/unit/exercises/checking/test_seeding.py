"""The random generators of a task's instances."""

from svmcourse.exercises import instances


def test_instances_are_distinct_and_reproducible():
    first, second = ([rng.random() for rng in instances(3)] for _ in range(2))
    assert first == second
    assert len(set(first)) == 3

"""Running programs under resource limits, and caching their outcomes."""

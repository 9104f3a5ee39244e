"""Array operations that preserve float64 precision, for dense and sparse points alike."""

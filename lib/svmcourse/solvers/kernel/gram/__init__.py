"""Computing, storing and combining rows of a Gram matrix."""

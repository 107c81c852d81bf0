"""A small Django application, whose test suite's log the benchmark judges."""

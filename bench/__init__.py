"""Benchmarks. Each is one command, run from the checkout: python -m bench.NAME --help."""

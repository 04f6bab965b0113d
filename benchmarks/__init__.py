"""Run with `python -m benchmarks`. Every figure is a ratio or a count from one run."""

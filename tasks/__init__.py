"""One side effect each, under one retry and failure-hook policy."""

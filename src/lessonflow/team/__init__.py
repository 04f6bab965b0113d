"""One memory for many machines."""

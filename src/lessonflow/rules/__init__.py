"""The files that agents load, their upkeep, and the measure of whether they work."""

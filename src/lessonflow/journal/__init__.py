"""The append-only record of events, and the index that is rebuilt from it."""

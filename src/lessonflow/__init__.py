"""Coding agents should make each mistake once."""

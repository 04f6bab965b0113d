"""Programs that some tests need."""

import os
import shutil

import pytest


def need(found, what):
    """Return `found`. Without it, skip the test; under CI, fail it."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def need_program(name):
    return need(shutil.which(name), f"{name} on PATH")

import pytest

from support.hooks import Hook


@pytest.fixture
def hook(project):
    return Hook(project)

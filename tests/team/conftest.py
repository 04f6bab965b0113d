import pytest

from support.gitea import gitea  # noqa: F401
from support.listener import listener  # noqa: F401
from support.prefect_server import prefect_server  # noqa: F401
from support.redmine import redmine  # noqa: F401
from support.team import machine, make_remote


@pytest.fixture
def remote(tmp_path):
    return make_remote(tmp_path / "team memory.git")


@pytest.fixture
def here(tmp_path, remote):
    return machine(tmp_path / "here", remote)


@pytest.fixture
def there(tmp_path, remote):
    return machine(tmp_path / "there", remote)

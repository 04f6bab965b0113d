"""A real Gitea with a new repository for each test. Import `gitea` to use it.

Accounts: `lead` (owns the repository), `bot` (ours: write access) and `reporter` (no access beyond the public's).
"""

import base64
import functools
import itertools
import os
import shutil
import subprocess

import httpx
import pytest

from support.needs import need_program
from support.servers import checked, free_port, scratch_folder, start

CONFIGURATION = """\
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Warn
"""


class GiteaServer:
    def __init__(self, program):
        self.folder, port = scratch_folder("gitea"), free_port()
        self.url = f"http://127.0.0.1:{port}"
        user = "nobody" if os.geteuid() == 0 else self.folder.owner()  # Gitea refuses to run as root.
        (self.folder / "app.ini").write_text(CONFIGURATION.format(user=user, folder=self.folder, port=port))
        for path in (self.folder, self.folder / "app.ini"):
            shutil.chown(path, user)
        self._command = [program, "--config", self.folder / "app.ini"]
        environment = {"HOME": str(self.folder), "USER": user, "PATH": os.environ["PATH"]}
        self._options = {"user": user, "cwd": self.folder, "env": environment}
        start([*self._command, "web"], f"{self.url}/api/healthz", self.folder / "server.log", **self._options)
        self.tokens = {login: self._add_account(login) for login in ("lead", "bot", "reporter")}
        self.http = httpx.Client(base_url=f"{self.url}/api/v1", timeout=120, trust_env=False)
        self.numbers = itertools.count(1)

    def _add_account(self, login):
        """Make the account and return its token."""
        account = ["--username", login, "--email", f"{login}@example.invalid", "--random-password"]
        scopes = "write:issue,write:repository,read:user,read:organization" if login == "bot" else "all"
        rights = ["--must-change-password=false", "--access-token", "--access-token-scopes", scopes]
        command = [*self._command, "admin", "user", "create", *account, *rights]
        said = subprocess.run(command, check=True, capture_output=True, text=True, **self._options).stdout
        return next(line for line in said.splitlines() if line.startswith("Access token")).split()[-1]

    def request(self, method, path, account="lead", **options):
        return self.http.request(method, path, headers={"Authorization": f"token {self.tokens[account]}"}, **options)


class GiteaRepository:
    """A public repository. Its one commit on `main` takes longer to make than all the rest."""

    has_commit = True

    def __init__(self, server, organisation=None):
        self.server, self.url = server, server.url
        name = f"shop-{next(server.numbers)}"
        self.repo, owner = f"{organisation or 'lead'}/{name}", f"/orgs/{organisation}" if organisation else "/user"
        repository = {"name": name, "auto_init": self.has_commit, "default_branch": "main"}
        checked(server.request("POST", f"{owner}/repos", json=repository))
        self.api("PUT", "/collaborators/bot", permission="write")

    def api(self, method, path, account="lead", **body):
        """Call `path` under the repository's own address."""
        return checked(self.server.request(method, f"/repos/{self.repo}{path}", account, json=body or None))

    def environment(self, url=None):
        """The settings that reach this repository as `bot`, through `url` if a proxy stands between."""
        return {
            "LESSONFLOW_GITEA__URL": url or self.url,
            "LESSONFLOW_GITEA__TOKEN": self.server.tokens["bot"],
            "LESSONFLOW_GITEA__REPO": self.repo,
        }

    def add_workflow(self, name, content):
        self.api("POST", f"/contents/.gitea/workflows/{name}", content=base64.b64encode(content).decode())

    def clone_url(self, account="bot"):
        return self.url.replace("://", f"://{account}:{self.server.tokens[account]}@") + f"/{self.repo}.git"


@functools.cache
def gitea_server():
    return GiteaServer(need_program("gitea"))


@pytest.fixture
def gitea():
    return GiteaRepository(gitea_server())

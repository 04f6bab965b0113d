"""Branches, commits and pull requests on the fake GitHub. Importing this adds their routes."""

import base64
import itertools

from support.github import REPO, route
from support.github_repository import SITE

MISSING = 404, {"message": "Not Found"}


class Code:
    """The git side of a fake repository. A tree maps each path to its text."""

    def __init__(self, repository):
        repository.code = self
        self.objects, self.pulls, self._numbers = {}, [], itertools.count(1)
        self.branches = {"main": self.add({"tree": self.add({}), "parents": []})}

    def add(self, value):
        self.objects[sha := f"{next(self._numbers):040}"] = value
        return sha

    def tree(self, branch):
        return self.objects[self.objects[self.branches[branch]]["tree"]]

    def put(self, branch, files):
        self.branches[branch] = self.add(
            {"tree": self.add(self.tree(branch) | files), "parents": [self.branches[branch]]}
        )


@route("GET", REPO + "/branches/{branch}")
def _branch(repository, branch, **_):
    if (sha := repository.code.branches.get(branch)) is None:
        return MISSING
    commit = {"sha": sha, "commit": {"tree": {"sha": repository.code.objects[sha]["tree"]}}}
    return 200, {"name": branch, "commit": commit | {"author": {}, "committer": {}}}


@route("GET", REPO + "/contents/{path}")
def _content(repository, path, query, **_):
    if (text := repository.code.tree(query["ref"]).get(path)) is None:
        return MISSING
    return 200, {
        "type": "file",
        "path": path,
        "encoding": "base64",
        "content": base64.encodebytes(text.encode()).decode(),
    }


@route("POST", REPO + "/git/trees")
def _tree(repository, body, **_):
    tree = dict(repository.code.objects[body["base_tree"]])
    for entry in body["tree"]:
        if "content" in entry:
            tree[entry["path"]] = entry["content"]
        else:
            del tree[entry["path"]]
    return 201, {"sha": repository.code.add(tree)}


@route("POST", REPO + "/git/commits")
def _commit(repository, body, **_):
    return 201, {"sha": repository.code.add(body)}


@route("POST", REPO + "/git/refs")
def _create_ref(repository, body, **_):
    if (branch := body["ref"].removeprefix("refs/heads/")) in repository.code.branches:
        return 422, {"message": "Reference already exists"}
    repository.code.branches[branch] = body["sha"]
    return 201, _ref(body)


@route("PATCH", REPO + "/git/refs/{ref}")
def _move_ref(repository, ref, body, **_):
    code, branch = repository.code, ref.removeprefix("heads/")
    if code.branches[branch] not in code.objects[body["sha"]]["parents"]:
        return 422, {"message": "Update is not a fast forward"}
    code.branches[branch] = body["sha"]
    return 200, _ref(body)


@route("GET", REPO + "/pulls")
def _pulls(repository, query, **_):
    return 200, [pull for pull in repository.code.pulls if pull["state"] == query["state"]]


@route("POST", REPO + "/pulls")
def _open_pull(repository, body, **_):
    number = len(repository.code.pulls) + 1
    ends = {end: {"ref": body[end], "repo": {"id": 1}} for end in ("head", "base")}
    address = f"{SITE}/{repository.repo}/pull/{number}"
    repository.code.pulls.append(body | ends | {"number": number, "state": "open", "html_url": address})
    return 201, repository.code.pulls[-1]


@route("PATCH", REPO + "/pulls/{pull_number}")
def _edit_pull(repository, pull_number, body, **_):
    (pull := repository.code.pulls[int(pull_number) - 1]).update(body)
    return 200, pull


def _ref(body):
    return {"object": {"type": "commit", "sha": body["sha"]}}

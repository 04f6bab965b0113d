"""Mistakes with git and GitHub's command-line client."""

from lessonflow.learning.causes.signs import Family, Sign

GIT = Family(
    "git",
    Sign(
        "git-protected-branch",
        ("gh013", "gh006", "protected branch"),
        "git push: the branch is protected",
        "Do not push to a protected branch. Push a feature branch and open a pull request.",
        "high",
    ),
    Sign(
        "git-push-behind",
        ("(fetch first)", "(non-fast-forward)", "updates were rejected because", "(stale info)"),
        "git push: the remote branch has commits that this one lacks",
        "Fetch and integrate the remote branch (`git pull --rebase`) before you push; do not answer a rejection with "
        "`--force`.",
        "medium",
    ),
    Sign(
        "git-no-upstream",
        ("has no upstream branch", "no tracking information", "no upstream configured", "upstream branch of your"),
        "git: the branch has no matching upstream",
        "Push a new branch with `git push -u origin HEAD`, and name the remote and branch when you pull.",
    ),
    Sign(
        "git-dirty-tree",
        ("you have unstaged changes", "would be overwritten by", "index contains uncommitted", "commit or stash them"),
        "git: uncommitted changes are in the way",
        "Check `git status`, and commit or stash your changes, before you pull, rebase, merge or switch branches.",
        "medium",
        when=lambda failure: "stash pop" not in failure.command and "stash apply" not in failure.command,
    ),
    Sign(
        "git-divergent-pull",
        ("need to specify how to reconcile",),
        "git pull: no strategy for diverged branches",
        "Pull with `--rebase` or `--no-rebase`; no default is configured for diverged branches.",
    ),
    Sign(
        "git-add-ignored",
        ("ignored by one of your .gitignore",),
        "git add: the path is ignored",
        "Stage only paths that `git status` lists. Ignored files stay out of commits unless the user asks for them.",
    ),
    Sign(
        "git-branch-in-other-worktree",
        ("already checked out at", "used by worktree at", "checked out at '"),
        "git: the branch is checked out in another worktree",
        "A branch that another worktree holds cannot be checked out or deleted. Work from its `origin/` ref, and "
        "merge pull requests without `--delete-branch`.",
    ),
    Sign(
        "git-worktree-not-clean",
        ("contains modified or untracked files",),
        "git worktree remove: the worktree has changes",
        "Look at a worktree's status, and save or clear its changes, before you remove it.",
        "medium",
    ),
    Sign(
        "git-branch-exists",
        ("a branch named",),
        "git: the branch already exists",
        "Check `git branch --list` before you create a branch, and switch to it if it is there.",
    ),
    Sign(
        "git-branch-not-merged",
        ("is not fully merged",),
        "git branch -d: the branch is not fully merged",
        "After a squash or rebase merge `git branch -d` refuses. Confirm that the work was merged, then use `-D`.",
    ),
    Sign(
        "git-index-lock",
        ("index.lock': file exists", "another git process seems"),
        "git: another git process holds the index lock",
        "Run git commands that write one after another, never in parallel calls.",
        "medium",
    ),
    Sign(
        "git-needs-editor",
        ("problem with the editor", "terminal is dumb", "supply the message using either"),
        "git: it tried to open an editor",
        "Git cannot open an editor here. Pass `-m` or `--no-edit`, or set `GIT_EDITOR=true` for `rebase --continue`.",
    ),
    Sign(
        "git-signing",
        ("failed to sign the data", "failed to write commit object"),
        "git commit: signing failed",
        "Commit signing needs the user's key to be unlocked. Ask them to unlock it instead of retrying.",
        "medium",
    ),
    Sign(
        "git-identity",
        ("please tell me who you are", "author identity unknown"),
        "git commit: no author is configured",
        "Make sure `user.name` and `user.email` are set in a new repository before its first commit.",
    ),
    Sign(
        "git-commit-message",
        ("subject may not be empty", "type must be one of", "-max-line-length]", "header-max-length", "[subject-case]",
         "commit-msg script failed", "commit-msg hook"),
        "git commit: the message breaks the project's convention",
        "Follow the commit message rules that the commit-msg hook checks: type, case and line lengths.",
    ),
    Sign(
        "git-hook-rewrote-files",
        ("files were modified by this hook",),
        "git commit: a hook reformatted the files",
        "Run the formatters before you stage. When a hook rewrites files, stage them again and repeat the commit.",
    ),
    Sign(
        "git-nothing-staged",
        ("no changes added to commit", "nothing added to commit"),
        "git commit: nothing was staged",
        "Stage your changes just before you commit, and again after a hook has failed.",
    ),
    Sign(
        "git-option-after-path",
        ("must come before non-option arguments",),
        "git: an option came after a path",
        "Give git its options first, then revisions, then `--` and paths.",
    ),
    Sign(
        "git-remote-access",
        ("permission denied (publickey", "could not read username", "authentication failed for",
         "host key verification"),
        "git: the remote refused the credentials",
        severity="high",
    ),
    Sign(
        "git-remote-not-found",
        ("repository not found", "fatal: repository '", "does not appear to be a git repository"),
        "git: the remote repository was not found",
        "Check the remote's name and URL with `git remote -v` before you fetch or push.",
        "medium",
    ),
    Sign(
        "git-not-a-repository",
        ("not a git repository",),
        "git: the directory is not a repository",
        "Confirm that a directory is inside a repository before you run git there, or pass `git -C` the repository.",
    ),
    Sign(
        "git-move-untracked",
        ("not under version control", "source directory is empty"),
        "git mv: the file is not tracked",
        "Move untracked files with plain `mv`; `git mv` takes only tracked ones.",
    ),
    Sign(
        "git-remove-untracked",
        ("did not match any files",),
        "git rm: the file is not tracked",
        "`git rm` takes only tracked files. Check with `git ls-files`, and delete others with plain `rm`.",
        when=lambda failure: "git rm" in failure.command and "git add" not in failure.command,
    ),
    Sign(
        "git-unknown-branch:{name}",
        ("unknown revision", "bad revision", "invalid reference", "valid object name", "invalid upstream",
         "couldn't find remote ref", "known to git", "src refspec"),
        "git: there is no branch `{name}`",
        "Do not assume a `{name}` branch. Look up the default branch with `git remote show origin`, and fetch it.",
        pattern=r"(?m)^(?:fatal|error): .{0,40}?[ '](?:origin/)?(main|master|develop)(?:'|\.\.|$| does)",
    ),
)  # fmt: skip

GITHUB = Family(
    "git",
    Sign(
        "gh-projects-classic",
        ("projects (classic) is being deprecated",),
        "gh: this version asks for the retired classic Projects",
        "With this `gh`, `pr edit` and a plain `view` fail on classic Projects. Edit through `gh api -X PATCH`, and "
        "view with `--json`.",
        "medium",
    ),
    Sign(
        "gh-token-scope",
        ("missing required scopes", "not been granted the required scopes", "resource not accessible by"),
        "gh: the token lacks a permission",
        severity="medium",
    ),
    Sign(
        "gh-not-logged-in",
        ("to get started with github cli", "not logged into any github"),
        "gh: it is not logged in",
        "Check `gh auth status` before you rely on `gh`, and ask the user to log in if it fails.",
        "medium",
    ),
    Sign(
        "gh-pull-request-exists",
        ("a pull request already exists", "a pull request for branch"),
        "gh pr create: the branch already has a pull request",
        "Run `gh pr view` before `gh pr create`, and update the existing pull request if there is one.",
    ),
    Sign(
        "gh-branch-not-pushed",
        ("must first push the current branch", "no commits between", "head sha can't be blank"),
        "gh pr create: the remote has no new commits on the branch",
        "Commit and push the branch (`git push -u origin HEAD`) before `gh pr create`.",
    ),
    Sign(
        "gh-own-pull-request",
        ("your own pull request",),
        "gh pr review: authors cannot review their own pull request",
        "Use `gh pr review --comment` on pull requests from this account; GitHub refuses approvals and change "
        "requests from the author.",
    ),
    Sign(
        "gh-unknown-label",
        ("could not add label",),
        "gh: the label does not exist",
        "Check `gh label list` before you pass `--label`.",
    ),
    Sign(
        "gh-merge-method:{name}",
        ("merges are not allowed", "commits are not allowed"),
        "gh pr merge: the `{name}` method is not allowed",
        "This repository does not allow the `{name}` method for pull requests; merge with one of the others.",
        pattern=r"(Squash|Rebase|Merge) (?:merges|commits) are not allowed",
    ),
    Sign(
        "gh-merge-blocked",
        ("base branch policy prohibits", "is still a draft"),
        "gh pr merge: the pull request is not ready to merge",
        "Merge only a pull request that is marked ready and has its required checks and reviews.",
    ),
    Sign(
        "gh-unknown-repository",
        ("could not resolve to a repository", "no default remote repository", "none of the git remotes"),
        "gh: the repository was not found",
        "Take the owner and name from `git remote -v`, and pass them with `--repo`.",
    ),
    Sign(
        "gh-run-in-progress",
        ("logs will be available when it is complete",),
        "gh run view: the run has not finished",
        "Wait for a run to finish (`gh run watch`) before you ask for its logs.",
    ),
    Sign(
        "gh-api-field-type",
        ("is not an integer", "is not a boolean", "is not an array", "is not of type", "is not a number"),
        "gh api: a field has the wrong type",
        "`gh api -f` sends strings. Use `-F` for numbers and booleans, and `--input` for lists and objects.",
        when=lambda failure: "gh api" in failure.command and "422" in failure.lower,
    ),
    Sign(
        "gh-api-not-found",
        ("not found (http 404)",),
        "gh api: no such path (404)",
        "Do not guess `gh api` paths: list the parent resource first. Add `-X GET` when you pass `-f` to a read.",
    ),
)

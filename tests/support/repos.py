"""Scratch git repositories."""

import subprocess


def git(folder, *args):
    return subprocess.run(["git", "-C", folder, *args], check=True, capture_output=True, text=True).stdout.strip()


def make_repository(folder, origin=None, commit=False):
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    if origin:
        git(folder, "remote", "add", "origin", origin)
    if commit:
        git(folder, "commit", "-q", "--allow-empty", "-m", "Start")
    return folder

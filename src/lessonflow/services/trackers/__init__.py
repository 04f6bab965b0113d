"""Redmine, Gitea and GitHub behind one interface."""

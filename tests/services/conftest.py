from support.redmine import redmine  # noqa: F401

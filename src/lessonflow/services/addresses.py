"""Addresses that people can follow."""

from urllib.parse import urlsplit


def public_url(url: str) -> str:
    """A service's address without the credentials that it may carry."""
    parts = urlsplit(url.strip())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

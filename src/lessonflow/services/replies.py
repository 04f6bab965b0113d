"""What a service's refusal means for us. The text names the service and the request, and never a credential."""

import time
from collections.abc import Mapping

from lessonflow.errors import LessonflowError, TransientError

TIMEOUT = 30
_USUAL_WAIT = 60


class MissingError(LessonflowError):
    """The thing does not exist, or our account may not see it."""


class ForbiddenError(LessonflowError):
    """Our account may not do this."""


class RejectedError(LessonflowError):
    """The service understood the change and will not make it."""


class ConflictError(TransientError):
    """Someone else changed the thing first."""


class RateLimitedError(TransientError):
    """The service wants no request for `wait` seconds."""

    def __init__(self, message: str, wait: float = _USUAL_WAIT) -> None:
        super().__init__(message)
        self.wait = wait


def refusal(service: str, request: str, status: int, headers: Mapping[str, str], detail: str = "") -> LessonflowError:
    """The error for a reply that is not a success. `service` is also the name of its section of the settings."""
    said = f"{service} answered {status} to {request}" + (f" ({' '.join(detail.split())[:200]})" if detail else "")
    wait = _wait_asked({name.lower(): value for name, value in headers.items()})
    if status == 429 or (status == 403 and (wait is not None or "rate limit" in detail.lower())):
        wait = _USUAL_WAIT if wait is None else wait
        return RateLimitedError(f"{said}: its rate limit asks for a pause of {wait:.0f} s", wait)
    if status == 401:
        credential = "API_KEY" if service == "Redmine" else "TOKEN"
        return LessonflowError(f"{said}: it does not accept LESSONFLOW_{service.upper()}__{credential}")
    if status == 403:
        return ForbiddenError(f"{said}: our account lacks the permission")
    if status in (404, 410):
        return MissingError(f"{said}: it does not exist, or our account cannot see it")
    if status == 409:
        return ConflictError(said)
    if 300 <= status < 400:
        return MissingError(f"{said}: it has moved; check LESSONFLOW_{service.upper()}__URL")
    return TransientError(said) if status >= 500 or status == 408 else RejectedError(said)


def unreachable(service: str, request: str, error: Exception) -> TransientError:
    """The error for a request that got no reply. The library's own text is left out: it quotes the URL."""
    return TransientError(f"{service} did not answer {request} ({type(error).__name__})")


def _wait_asked(headers: dict[str, str]) -> float | None:
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return None

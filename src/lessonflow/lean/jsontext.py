"""JSON through the C scanner and encoder of `json`, whose own import would double the hook's time."""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Dialect:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = _json.make_scanner(_Dialect)  # type: ignore[arg-type]
_encode = _json.make_encoder(None, str, _json.encode_basestring, None, ":", ",", False, False, True)


def loads(text: str) -> "Any":
    """The one JSON value in `text`, which may follow byte order marks. Raises ValueError."""
    text = text.lstrip("\ufeff \t\r\n")
    try:
        value, end = _scan(text, 0)
    # The scanner raises SystemError when it wants json's exception class and json is not imported.
    except (StopIteration, SystemError, RecursionError):
        raise ValueError("not valid JSON") from None
    if text[end:].strip():
        raise ValueError("text follows the JSON value")
    return value


def dumps(value: object) -> str:
    """Compact JSON on one line."""
    return "".join(_encode(value, 0))

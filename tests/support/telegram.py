"""Telegram's `sendMessage` on loopback, with the rules of the Bot API that a notice can break."""

import html
import re

import pytest

from support.listener import Listener

TOKEN = "123456789:" + "made-up_token" * 3
URL = f"tgram://{TOKEN}/4242424"


class Telegram(Listener):
    """`messages` holds the text that the chat shows."""

    def __init__(self):
        super().__init__()
        self.messages = []

    def reply_to(self, request):
        if request.path != f"/bot{TOKEN}/sendMessage":
            return _refusal(401, "Unauthorized")
        if self.statuses:
            return _refusal(self.statuses.pop(0), "Too Many Requests: retry after 1")
        text, mode = request.json["text"], request.json.get("parse_mode")
        assert mode in (None, "HTML")
        if mode and re.search(r"<|&(?!(lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)", text):
            return _refusal(400, "Bad Request: can't parse entities")  # We mean to send no tag at all.
        text = html.unescape(text) if mode else text
        if not 1 <= len(text.encode("utf-16-le")) // 2 <= 4_096:
            return _refusal(400, "Bad Request: message is too long")
        self.messages.append(text)
        return 200, {"ok": True, "result": {"message_id": len(self.messages), "text": text}}


def _refusal(status, description):
    return status, {"ok": False, "error_code": status, "description": description}


@pytest.fixture
def telegram(monkeypatch):
    """Apprise cannot be given another address, so this works only in the test's own process."""
    from apprise.plugins.telegram import NotifyTelegram

    with Telegram() as fake:
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"{fake.url}/bot")
        monkeypatch.setenv("LESSONFLOW_NOTIFY__APPRISE_URLS", URL)
        yield fake

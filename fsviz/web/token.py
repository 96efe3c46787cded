"""The token that keeps other accounts and machines out of a server that has no sign-in."""

import hashlib
import hmac
import html
import os
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

from flask import Response, redirect, request
from werkzeug.wrappers import Response as Answer

from fsviz.storage.store import Store
from fsviz.web.config import Config

YEAR = 365 * 24 * 3600  # seconds
BROWSER_START = 120  # seconds, at most


def required_token(config: Config, store: Store) -> str | None:
    """Kept in the data folder, so that links and cookies outlive a restart."""
    if config.token:
        given = config.token.get_secret_value()
        return None if given.casefold() == "none" else given
    if config.password or config.user_header:
        return None
    path = store.folder / "token"
    with store.lock("token"):
        if not (path.exists() and path.read_text().strip()):
            _write_privately(path, secrets.token_hex(24))
        return path.read_text().strip()


def link(config: Config, port: int, token: str | None) -> str:
    """An address that a browser on this machine can open, whatever the server listens on."""
    host = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    if ":" in host and not host.startswith("["):
        host = f"[{host}]"
    query = f"?{urlencode({'token': token})}" if token else ""
    return f"http://{host}:{port}{config.prefix}{query}"


@contextmanager
def for_the_browser(address: str) -> Iterator[str]:
    """What a browser opens in place of the link, since every account can read a command line.

    The file is in plain sight for a short while: a snap can read no hidden folder, nor /tmp.
    """
    if "WSL_DISTRO_NAME" in os.environ:  # one person's, and its browser sees none of its files
        yield address
        return
    descriptor, name = tempfile.mkstemp(".html", "fsviz-open-", Path.home())
    path, target = Path(name), html.escape(address)
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(
            '<!DOCTYPE html><meta charset="utf-8"><title>fsviz</title>'
            f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">Open fsviz</a>'
        )
    removal = threading.Timer(BROWSER_START, path.unlink, kwargs={"missing_ok": True})
    removal.start()
    try:
        yield path.as_uri()
    finally:
        removal.cancel()
        path.unlink(missing_ok=True)


def _write_privately(path: Path, text: str) -> None:
    path.unlink(missing_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(text)


class Gate:
    """Admits a request that has the token, or the cookie that the token's link sets."""

    def __init__(self, token: str, prefix: str) -> None:
        self._token, self._prefix = token, prefix
        # Cookies know no ports, so each token has a name of its own.
        self._name = f"fsviz-{self._derived('name')[:12]}"
        self._value = self._derived("value")

    def _derived(self, purpose: str) -> str:
        return hmac.new(self._token.encode(), purpose.encode(), hashlib.sha256).hexdigest()

    def admits(self) -> bool:
        header = request.authorization.token if request.authorization else None
        return (
            _same(request.cookies.get(self._name), self._value)
            or _same(request.args.get("token"), self._token)
            or _same(header, self._token)
        )

    def sign_in(self) -> Answer | None:
        """For an admitted request from the link: the cookie, and the page without the token."""
        if "token" not in request.args or request.method != "GET":
            return None
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        path = "/" + quote(request.path.lstrip("/"))  # two slashes would name another host
        answer = redirect(f"{path}?{rest}" if rest else path, 303, Response)
        # Anyone may send this header, since it can only make their own cookie stricter.
        scheme = request.headers.get("X-Forwarded-Proto", request.scheme).split(",")[0]
        answer.set_cookie(
            self._name,
            self._value,
            YEAR,
            path=self._prefix,
            httponly=True,
            samesite="Lax",
            secure=scheme.strip().lower() == "https",
        )
        return answer


def _same(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(), secret.encode())

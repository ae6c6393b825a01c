"""The secret by which the server knows a browser after a reload. It is never part of a link."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NAME = "metarec_browser"
_BYTES = 32


def secret_in(cookies: Mapping[str, str]) -> str | None:
    """The browser's secret, if it has one of ours."""
    secret = str(cookies.get(NAME))
    return secret if re.fullmatch(f"[0-9a-f]{{{2 * _BYTES}}}", secret) else None


class BrowserCookie:
    """Middleware that gives a new browser its secret with the first page.

    Scripts cannot read the cookie, other sites cannot use it, and it ends with the browser.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                secure = "; Secure" if scope["scheme"] == "https" else ""
                headers = MutableHeaders(scope=message)
                headers.append(
                    "Set-Cookie",
                    f"{NAME}={secrets.token_hex(_BYTES)}; Path=/; HttpOnly; SameSite=Lax{secure}",
                )
                headers["Cache-Control"] = "no-store"  # or a proxy might hand it to others
            await send(message)

        await self._app(scope, receive, send_with_cookie if _is_new(scope) else send)


def _is_new(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "GET":
        return False
    request = HTTPConnection(scope)
    return "text/html" in request.headers.get("accept", "") and not secret_in(request.cookies)

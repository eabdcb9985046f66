"""Why a request failed, in words that hold no key."""

import base64
import re
import ssl
from collections.abc import Mapping
from urllib.parse import unquote

import httpx

from warehouse.errors import Refused

SHOWN_BODY = 200  # characters
_PASSING_FAULTS = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError, httpx.DecodingError)


class HttpError(Refused):
    """`body` is what the server said with its `status`; both are empty if it gave no reply."""

    def __init__(
        self, message: str, *, is_transient: bool, status: int | None = None, body: str = ""
    ) -> None:
        super().__init__(message)
        self.is_transient, self.status, self.body = is_transient, status, body


def host_of(url: str | httpx.URL) -> str:
    """The only part of a URL that is safe to show: providers put keys in all the others."""
    return httpx.URL(url).netloc.decode()


def without_secrets(text: str, url: str, headers: Mapping[str, str] | None = None) -> str:
    """Servers echo what they were sent, so whatever in a URL or header could be a key is blanked."""
    parts = httpx.URL(url)
    login = [parts.username, parts.password]
    if parts.userinfo:
        login.append(base64.b64encode(":".join(login).encode()).decode().rstrip("="))
    in_query = re.findall(r"=([^&]{4,})", parts.query.decode())
    in_path = re.findall(r"[^/?&=]{8,}", parts.raw_path.decode())
    in_headers = re.findall(r"\S{4,}", " ".join((headers or {}).values()))
    secrets = {*login, *in_query, *in_path, *in_headers} - {""}
    for secret in sorted(secrets | set(map(unquote, secrets)), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def refusal(host: str, reply: httpx.Response, body: str) -> HttpError:
    status = reply.status_code
    said = "" if body.lstrip().startswith("<") else " ".join(body.split())[:SHOWN_BODY]
    message = f"{host} answered {status}{f': {said}' if said else ''}"
    return HttpError(message, is_transient=_is_transient(reply, body), status=status, body=body)


def _is_transient(reply: httpx.Response, body: str) -> bool:
    """Model APIs say in the body or in a header whether to try again, which counts for more than the status."""
    if verdict := re.search(r'"retryable"\s*:\s*(true|false)', body):
        return verdict[1] == "true"
    if advice := reply.headers.get("x-should-retry"):
        return advice == "true"
    if reply.is_server_error:
        return reply.status_code not in (501, 505)
    return reply.status_code in (408, 409, 425, 429) or "Retry-After" in reply.headers


def no_reply(host: str, error: Exception) -> HttpError:
    """The library's own words are left out, since they may quote a header."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return HttpError(f"{host} has a certificate that cannot be trusted", is_transient=False)
    message = f"{host} gave no whole reply ({type(error).__name__})"
    return HttpError(message, is_transient=isinstance(error, _PASSING_FAULTS))

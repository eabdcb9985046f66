"""A real HTTP server on loopback, whose replies come from a function and can be spoilt."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    path: str
    query: dict
    headers: object
    body: object
    at: float


@dataclass(frozen=True)
class Reply:
    """`body` is bytes, or a value to send as JSON. The connection drops after `cut_at` bytes."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None

    @property
    def content(self):
        return self.body if isinstance(self.body, bytes) else json.dumps(self.body).encode()


def cut(reply):
    return replace(reply, cut_at=len(reply.content) // 2)


def file_reply(request, content):
    """A static file as a CDN serves it, with ETag, Range and If-Range."""
    headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}
    if "Range" not in request.headers or request.headers.get("If-Range", headers["ETag"]) != headers["ETag"]:
        return Reply(content, headers=headers)
    start = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
    if start >= len(content):
        return Reply(status=416)
    headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
    return Reply(content[start:], 206, headers)


def in_turn(*replies):
    """Answers with each reply once, and with the last from then on."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


@contextmanager
def serving(answer):
    """Yields the server, with its `url` and the `requests` it has had."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(sent) if sent else None
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, body, time.monotonic())
        self.server.requests.append(request)
        reply = self.server.answer(request)
        content = reply.content
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: reply.cut_at])
        self.close_connection |= reply.cut_at is not None

    do_POST = do_GET

    def log_message(self, *_):
        pass

import os
import socketserver
import threading
from contextlib import contextmanager

import httpx
import pytest

from ingest.http import proxies
from ingest.http.client import Client, Policy
from ingest.http.errors import HttpError
from tests.support.loopback import Reply, in_turn, serving


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with serving(in_turn(Reply("direct"))) as server:
        yield server


@pytest.fixture
def remote(server, monkeypatch):
    """A loopback server that the client takes for another machine."""
    monkeypatch.setattr(proxies, "is_loopback", lambda host: False)
    return server


@pytest.fixture
def proxy(monkeypatch):
    with serving(in_turn(Reply("proxied"))) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        yield proxy


def ask(server):
    with Client(Policy(attempts=1)) as client:
        return client.json(server.url, body={}, headers={"Authorization": "Bearer s3cret"})


@contextmanager
def socks_proxy(*answers):
    """Sends each answer after one message from the client."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            for answer in answers:
                self.request.recv(4096)
                self.request.sendall(answer)
            while self.request.recv(4096):
                pass

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        yield f"socks5://127.0.0.1:{proxy.server_address[1]}"


def test_a_key_for_this_machine_never_goes_to_the_proxy(server, proxy):
    assert ask(server) == "direct"
    assert not proxy.requests


@pytest.mark.parametrize(
    ("exempt", "route"),
    [
        ("", "proxied"),
        ("::1/128,[::1], fd00::/8", "proxied"),
        ("::1/128, 127.0.0.0/8", "direct"),
        ("*", "direct"),
    ],
)
def test_another_machine_is_reached_through_the_proxy_unless_exempt(
    remote, proxy, monkeypatch, exempt, route
):
    monkeypatch.setenv("NO_PROXY", exempt)
    assert ask(remote) == route


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [
        *(
            (host, True)
            for host in ("localhost", "LOCALHOST.", "127.8.0.1", "[::1]", "0.0.0.0", "a.corp.test")
        ),
        *((host, False) for host in ("localhost.test", "127.0.0.1.test", "notcorp.test")),
    ],
)
def test_which_hosts_are_reached_directly(monkeypatch, host, is_direct):
    monkeypatch.setenv("ALL_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", ".corp.test")
    chosen = proxies.proxy_for(httpx.URL(f"https://{host}:8000/v1"))
    assert chosen == (None if is_direct else "http://proxy.test:3128")


def test_a_socks_proxy_is_used(remote, monkeypatch):
    reply = b'HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n"socks"'
    with socks_proxy(b"\5\0", b"\5\0\0\1" + bytes(6), reply) as address:
        monkeypatch.setenv("ALL_PROXY", address)
        assert ask(remote) == "socks"


def test_a_proxy_that_does_not_speak_socks_is_a_plain_error(remote, monkeypatch):
    with socks_proxy(b"HTTP/1.1 400 Bad Request\r\n\r\n") as address:
        monkeypatch.setenv("ALL_PROXY", address)
        with pytest.raises(HttpError, match="no whole reply"):
            ask(remote)


@pytest.mark.parametrize("address", ["socks4://me:s3cret@{host}", "http://me:s3cret@{host}:port"])
def test_an_unusable_proxy_is_named_without_its_password_and_not_bypassed(
    remote, proxy, monkeypatch, address
):
    monkeypatch.setenv("HTTP_PROXY", address.format(host=proxy.url.removeprefix("http://")))
    with pytest.raises(HttpError, match="HTTP_PROXY") as raised:
        ask(remote)
    assert "s3cret" not in str(raised.value)
    assert not remote.requests

"""Which requests go through a proxy: those that the environment says, but never one to this machine."""

import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from ingest.http.errors import HttpError


class ProxyRouter(httpx.BaseTransport):
    """Chooses a route for each request, so also for each redirect.

    httpx's own reading of the environment sends loopback calls to the proxy, and fails on a
    NO_PROXY that holds a range of addresses.
    """

    def __init__(self) -> None:
        self._routes: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = proxy_for(request.url)
        route = self._routes.get(proxy) or self._routes.setdefault(proxy, _route_through(proxy))
        return route.handle_request(request)

    def close(self) -> None:
        for route in self._routes.values():
            route.close()


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy named by HTTP_PROXY, HTTPS_PROXY or ALL_PROXY, unless NO_PROXY exempts the host."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    if any(_is_in_range(url.host, entry) for entry in proxies.get("no", "").split(",")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(host: str) -> bool:
    """Whether the host is this machine. Local servers often announce themselves as 0.0.0.0, which is."""
    ranges = ("127.0.0.0/8", "0.0.0.0/32", "::1/128", "::/128", "::ffff:127.0.0.0/104")
    return f".{host}".rstrip(".").endswith(".localhost") or any(_is_in_range(host, each) for each in ranges)


def _is_in_range(host: str, addresses: str) -> bool:
    with suppress(ValueError):
        return ip_address(host) in ip_network(addresses.strip(), strict=False)
    return False


def _route_through(proxy: str | None) -> httpx.HTTPTransport:
    try:
        return httpx.HTTPTransport(verify=_certificates(), proxy=proxy)
    except (ValueError, httpx.InvalidURL):
        # The address is not shown, since it may hold a password.
        message = (
            "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used; "
            "write it as http://host:port, https://host:port or socks5://host:port"
        )
        raise HttpError(message, is_transient=False) from None


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than many a request, so it is done once."""
    return httpx.create_ssl_context()

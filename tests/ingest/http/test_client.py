import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from ingest.http import client as client_module
from ingest.http.client import Client, Policy
from ingest.http.errors import HttpError
from ingest.http.pacing import retry_after_s
from tests.support.loopback import Reply, cut, in_turn, serving

GOOD = Reply({"answer": 42})
KEY = "s3cret-key-0123456789"


@pytest.fixture
def client():
    with Client(Policy(attempts=3, backoff_s=0)) as client:
        yield client


@pytest.mark.parametrize(
    "fault", [Reply(status=429), Reply(status=500), Reply(status=522), cut(GOOD), Reply(b'{"answer": 4')]
)
def test_a_passing_fault_is_retried(client, fault):
    with serving(in_turn(fault, fault, GOOD)) as server:
        assert client.json(server.url) == {"answer": 42}
    assert len(server.requests) == 3


@pytest.mark.parametrize(("status", "requests"), [(400, 1), (401, 1), (404, 1), (501, 1), (503, 3)])
def test_only_what_is_transient_is_tried_again(client, status, requests):
    with serving(in_turn(Reply(b"no", status))) as server, pytest.raises(HttpError, match=f"{status}: no"):
        client.json(server.url)
    assert len(server.requests) == requests


def test_the_caller_can_call_a_failure_final(client):
    with serving(in_turn(Reply(b"out of credit", 429))) as server, pytest.raises(HttpError):
        client.json(server.url, is_final=lambda error: "credit" in error.body)
    assert len(server.requests) == 1


def test_no_content_is_none_and_params_join_the_urls_own(client):
    with serving(in_turn(Reply(status=204))) as server:
        assert client.json(f"{server.url}/?token=a", params={"slot": 1}) is None
    assert server.requests[0].query == {"token": "a", "slot": "1"}


def test_retry_after_is_waited_out(client):
    with serving(in_turn(Reply(status=429, headers={"Retry-After": "0.2"}), GOOD)) as server:
        client.json(server.url)
    assert server.requests[1].at - server.requests[0].at >= 0.2


def test_retry_after_may_be_a_date_milliseconds_or_nonsense():
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    assert retry_after_s({"retry-after": in_an_hour}) == pytest.approx(3600, abs=60)
    assert retry_after_s({"retry-after": "1", "retry-after-ms": "250"}) == 0.25
    assert retry_after_s({"retry-after": "soon"}) == retry_after_s({}) == 0


@pytest.mark.parametrize(
    ("status", "headers", "requests"),
    [
        (400, {"x-should-retry": "true"}, 3),
        (500, {"x-should-retry": "false"}, 1),
        (402, {"Retry-After": 0}, 3),
    ],
)
def test_a_servers_word_on_retrying_is_followed(client, status, headers, requests):
    with serving(in_turn(Reply(b"", status, headers))) as server, pytest.raises(HttpError):
        client.json(server.url)
    assert len(server.requests) == requests


def test_a_host_that_asks_for_a_long_pause_is_left_alone_and_others_are_not(client):
    with serving(in_turn(Reply(status=429, headers={"Retry-After": 86400}))) as busy:
        for _ in range(2):
            with pytest.raises(HttpError, match="asks for a pause"):
                client.json(busy.url)
    assert len(busy.requests) == 1
    with serving(in_turn(GOOD)) as idle:
        assert client.json(idle.url)


def test_threads_share_a_hosts_turns():
    with serving(in_turn(GOOD)) as server, Client(Policy(interval_s=0.05)) as client:
        start = time.monotonic()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(client.json, [server.url] * 4))
    assert all(request.at >= start + 0.05 * turn for turn, request in enumerate(server.requests))


def test_a_reply_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(client_module, "MAX_REPLY_BYTES", 5)
    with serving(in_turn(GOOD)) as server, pytest.raises(HttpError, match="the limit"):
        client.json(server.url)


@pytest.mark.parametrize(
    ("url", "headers"),
    [
        (f"http://user:{KEY}@{{host}}/", {}),
        (f"http://{{host}}/v3/{KEY}", {}),
        (f"http://{{host}}/?apikey={KEY}", {}),
        ("http://{host}/", {"Authorization": f"Bearer {KEY}"}),
        ("http://{host}/", {"x-api-key": f"{KEY}\n"}),
    ],
)
def test_a_key_reaches_no_message_or_log(client, caplog, url, headers):
    caplog.set_level(logging.DEBUG)
    with (
        serving(in_turn(Reply(f"unknown key {KEY}".encode(), 401))) as server,
        pytest.raises(HttpError) as raised,
    ):
        client.json(url.format(host=server.url.removeprefix("http://")), body={}, headers=headers)
    error = raised.value
    assert "127.0.0.1" in str(error)
    assert error.__context__ is None
    assert KEY not in "".join(traceback.format_exception(error)) + error.body + caplog.text


def test_a_post_is_not_redirected_to_another_host(client):
    with serving(in_turn(GOOD)) as other:
        moved = Reply(status=307, headers={"Location": other.url})
        with serving(in_turn(moved)) as server, pytest.raises(HttpError, match="307"):
            client.json(server.url, body={}, headers={"x-api-key": KEY})
    assert not other.requests

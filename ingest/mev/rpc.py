"""JSON-RPC calls to an Ethereum node, singly or in batches."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import httpx

from ingest.http.client import Client, read_json
from ingest.http.errors import SHOWN_BODY, HttpError, host_of, without_secrets

BATCH = 50
PRUNED = 4444

T = TypeVar("T")
Params = list[Any]


class Absent(HttpError):
    """The node does not have what was asked for. Behind a load balancer, the next one to answer may."""


class Node:
    """Each call has a `parse`, which takes a result and may raise if it is not what the method returns."""

    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url

    def fault(self, what: str, *, is_transient: bool = False) -> HttpError:
        return HttpError(f"{host_of(self._url)} {what}", is_transient=is_transient)

    def call(self, method: str, params: Params, parse: Callable[[Any], T]) -> T:
        """An error in a reply is mostly a rate limit or a lagging server, so the call is tried again.

        A node that has said it lacks the thing is taken at its word, even if the last attempt met a rate limit.
        """
        body, absences = _request(0, method, params), []

        def attempt() -> T:
            try:
                return self._result(self._client.once(self._url, read_json, body=body), parse)
            except Absent as absence:
                absences.append(absence)
                raise

        try:
            return self._client.retrying(attempt)
        except HttpError as error:
            raise absences[-1] if absences and error.is_transient else error from None

    def call_all(self, method: str, calls: Sequence[Params], parse: Callable[[Any], T]) -> list[T]:
        """What a batch leaves out is asked for again."""
        found: dict[int, T] = {}
        size = _BatchSize()
        while wanted := list(
            islice((index for index in range(len(calls)) if index not in found), size.calls)
        ):
            if len(wanted) == 1:
                brought = {wanted[0]: self.call(method, calls[wanted[0]], parse)}
            else:
                brought = self._batch(method, {index: calls[index] for index in wanted}, parse)
            size.follow(len(wanted), has_worked=bool(brought))
            found |= brought
        return [found[index] for index in range(len(calls))]

    def _batch(self, method: str, calls: dict[int, Params], parse: Callable[[Any], T]) -> dict[int, T]:
        """Nodes refuse a batch with one error object, with an error per call, or with an HTTP error."""
        body = [_request(index, method, params) for index, params in calls.items()]
        try:
            replies = self._client.json(self._url, body=body, is_final=lambda e: "batch" in e.body.lower())
        except HttpError as error:
            if error.status == httpx.codes.TOO_MANY_REQUESTS:
                raise
            return {}
        found = {}
        for reply in replies if isinstance(replies, list) else []:
            with suppress(HttpError):
                result = self._result(reply, parse)
                if isinstance(index := reply.get("id"), int) and index in calls:
                    found[index] = result
        return found

    def _result(self, reply: Any, parse: Callable[[Any], T]) -> T:
        try:
            if (error := reply.get("error")) and error["code"] != PRUNED:
                said = without_secrets(str(error["message"]), self._url)[:SHOWN_BODY]
                raise self.fault(f"answered with an error: {said}", is_transient=True)
            if error or reply["result"] is None:
                raise Absent(f"{host_of(self._url)} lacks some of the day's blocks", is_transient=True)
            return parse(reply["result"])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise self.fault("gave a reply that is not what was asked for") from None


class _BatchSize:
    """Halves when a batch brings nothing, and doubles again after some that work.

    Each time that doubling is refused, the next try waits twice as long, so a fixed limit costs few requests.
    """

    def __init__(self) -> None:
        self.calls, self._wait, self._worked, self._has_just_grown = BATCH, 2, 0, False

    def follow(self, asked: int, *, has_worked: bool) -> None:
        if has_worked:
            self._worked += 1
            self._has_just_grown = self._worked >= self._wait and self.calls < BATCH
            if self._has_just_grown:
                self.calls = min(2 * self.calls, BATCH)
        else:
            self._wait *= 2 if self._has_just_grown else 1
            self.calls, self._worked, self._has_just_grown = asked // 2, 0, False


def _request(call_id: int, method: str, params: Params) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": call_id, "method": method, "params": params}

"""Finalized block headers from an Ethereum node, over JSON-RPC."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

import httpx

from ingest.http.client import Client, read_json
from ingest.http.errors import SHOWN_BODY, HttpError, host_of, without_secrets
from ingest.mev.blocks import RPC_NAMES
from ingest.mev.outcomes import NotPublished
from ingest.mev.slots import slot_at

BATCH = 50
PRUNED = 4444


class _Header(NamedTuple):
    number: int
    slot: int
    fields: dict[str, Any]


def finalized_headers(client: Client, url: str, slots: range) -> Iterator[dict[str, Any]]:
    """All of the slots' blocks or none, since a block left out would pass for a missed slot."""
    node = _Node(client, url)
    head = node.header("finalized")
    if head is None:
        raise node.fault("knows no finalized block")
    if head.slot < slots[-1]:
        raise NotPublished("the day's last block is not finalized yet")
    # There is at most one block in a slot, which bounds both searches.
    first = node.first_from(
        slots.start, range(max(1, head.number - (head.slot - slots.start)), head.number + 1)
    )
    after = node.first_from(slots.stop, range(first, min(first + len(slots), head.number + 1)))
    chain = node.headers(range(first - 1, min(after, head.number) + 1))  # with a block of each neighbour
    is_linked = all(child.fields["parentHash"] == parent.fields["hash"] for parent, child in pairwise(chain))
    if not (is_linked and chain[0].slot < slots.start and chain[-1].slot >= slots[-1]):
        raise node.fault("gave blocks that do not form one chain across the day")
    yield from (header.fields for header in chain if header.slot in slots)


class _Node:
    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url

    def first_from(self, slot: int, numbers: range) -> int:
        """The first block at or after a slot. Blocks that the node lacks count as earlier."""

        def is_reached(number: int) -> bool:
            header = self.header(hex(number))
            return header is not None and header.slot >= slot

        return numbers.start + bisect_left(numbers, True, key=is_reached)

    def header(self, tag: str) -> _Header | None:
        """None for a block that is unknown or pruned. Other errors in a reply are mostly rate limits."""
        return self._client.retrying(
            lambda: self._header_in(self._client.once(self._url, read_json, body=_call(0, tag)))
        )

    def headers(self, numbers: range) -> list[_Header]:
        """What a batch leaves out is asked for again, and a batch that brings nothing is halved."""
        found: dict[int, _Header] = {}
        size = BATCH
        while wanted := list(islice((number for number in numbers if number not in found), size)):
            if len(wanted) == 1:
                found[wanted[0]] = self._required(wanted[0])
            elif brought := self._batch(wanted):
                found |= brought
            else:
                size = len(wanted) // 2
        return [found[number] for number in numbers]

    def fault(self, what: str, *, is_transient: bool = False) -> HttpError:
        return HttpError(f"{host_of(self._url)} {what}", is_transient=is_transient)

    def _required(self, number: int) -> _Header:
        header = self.header(hex(number))
        if header is None or header.number != number:
            raise self.fault(f"does not have block {number}; set update.rpc_url to a node that keeps it")
        return header

    def _batch(self, numbers: list[int]) -> dict[int, _Header]:
        """Nodes refuse a batch with one error object, with an error per call, or with an HTTP error."""
        calls = [_call(number, hex(number)) for number in numbers]
        try:
            replies = self._client.json(self._url, body=calls, is_final=lambda e: "batch" in e.body.lower())
        except HttpError as error:
            if error.status == httpx.codes.TOO_MANY_REQUESTS:
                raise
            return {}
        found = {}
        for reply in replies if isinstance(replies, list) else []:
            with suppress(HttpError):
                if (header := self._header_in(reply)) and header.number in numbers:
                    found[header.number] = header
        return found

    def _header_in(self, reply: Any) -> _Header | None:
        try:
            if error := reply.get("error"):
                if error["code"] == PRUNED:
                    return None
                said = without_secrets(str(error["message"]), self._url)[:SHOWN_BODY]
                raise self.fault(f"answered with an error: {said}", is_transient=True)
            if (block := reply["result"]) is None:
                return None
            fields = {name: block[name] for name in RPC_NAMES}
            return _Header(int(block["number"], 16), slot_at(int(block["timestamp"], 16)), fields)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise self.fault("gave a reply that is not a block") from None


def _call(call_id: int, tag: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": call_id, "method": "eth_getBlockByNumber", "params": [tag, False]}

"""Asking an OpenAI-compatible endpoint for one bid."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event

import httpx

from ingest.http.client import Client
from ingest.http.errors import HttpError
from ingest.llm.experiment import Call, Experiment
from ingest.llm.log import Record
from ingest.llm.orders import order_of
from ingest.llm.reply import is_out_of_credit

MAX_REPLY_BYTES = 1 << 20
SHORTEST_KEY = 8  # anything shorter is a local server's placeholder, and blanking it could alter a bid


class Endpoint:
    """Every attempt is stored before anything else is done with it. Safe to share between threads."""

    def __init__(self, experiment: Experiment, client: Client, store: Callable[[Record], None]) -> None:
        self._experiment, self._client, self._store = experiment, client, store
        self._key = experiment.api_key() or ""
        self.closing = Event()

    def ask(self, call: Call) -> Record:
        """The last attempt's record. A reply with status 200 may have been paid for, so it is the last."""
        attempts: list[Record] = []
        with suppress(HttpError):
            self._client.retrying(lambda: self._attempt(call, attempts), self._is_final)
        return attempts[-1]

    def _is_final(self, error: HttpError) -> bool:
        return self.closing.is_set() or (error.status == 429 and is_out_of_credit(error.body))

    def _attempt(self, call: Call, attempts: list[Record]) -> None:
        url = f"{self._experiment.base_url}/chat/completions"
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else None
        try:
            status, body = self._client.once(url, _read, body=self._experiment.request(call), headers=headers)
        except HttpError as error:
            attempts.append(self._keep(call, error.status, error.body or str(error)))
            raise
        attempts.append(self._keep(call, status, body))

    def _keep(self, call: Call, status: int | None, body: str) -> Record:
        experiment = self._experiment
        record = Record(
            bidaudit_log=1,
            experiment=experiment.name,
            **call.series._asdict(),
            developer=experiment.model(call.series.model).developer,
            round=call.round,
            features=order_of(experiment.seed, call.round),
            max_bid=experiment.max_bid,
            request=experiment.request(call),
            received_at=datetime.now(UTC),
            status=status,
            body=(body.replace(self._key, "***") if len(self._key) >= SHORTEST_KEY else body)[
                :MAX_REPLY_BYTES
            ],
        )
        self._store(record)
        return record


def _read(reply: httpx.Response) -> tuple[int, str]:
    body = bytearray()
    for piece in reply.iter_bytes():
        body += piece
        if len(body) > MAX_REPLY_BYTES:
            break
    return reply.status_code, body.decode(errors="replace")

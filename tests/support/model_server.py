"""A stand-in for a chat endpoint, and a small experiment to run against it."""

import json
import random

from ingest.llm.experiment import Experiment
from tests.support.loopback import Reply

KEY = "sk-test-0123456789abcdef"
SMALL = {
    "name": "small",
    "rounds": 3,
    "temperatures": [0.0],
    "models": ["acme/one"],
    "order": "Size {size}",
    "prompts": {"plain": "Bid."},
    "concurrency": 1,
}


def experiment(url, **changes):
    return Experiment.model_validate(SMALL | {"base_url": url} | changes)


def write_experiment(path, url, **changes):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
        return json.dumps(value)

    fields = SMALL | {"base_url": url} | changes
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in fields.items()))
    return path


def completion(content="BID: 42", usage=None, message=None, **choice):
    message = {"role": "assistant", "content": content} | (message or {})
    return Reply({
        "id": "gen-1",
        "model": "acme/one-0613",
        "provider": "Hoster",
        "system_fingerprint": "fp_1",
        "choices": [{"message": message, "finish_reason": "stop"} | choice],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10} | (usage or {}),
    })  # fmt: skip


def failure(status, **error):
    return Reply({"error": {"code": status, "message": "went wrong"} | error}, status)


def coupled_bidder(request):
    """Deployments of one model share half of their noise. The same request gets the same answer."""
    order = request.body["messages"][1]["content"]
    shared = random.Random(f"{request.body['model']} {request.body['temperature']} {order}").gauss(0, 3)
    own = random.Random(json.dumps(request.body)).gauss(0, 3)
    return completion(f"BID: {30 + int(order.split()[1]) / 10 + shared + own:.2f}")

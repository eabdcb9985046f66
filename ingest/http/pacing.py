"""Keeping a distance between requests to one host."""

import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz


class Pacer:
    """Threads that share a pacer share each host's turns and pauses."""

    def __init__(self, interval_s: float) -> None:
        self._interval_s = interval_s
        self._free_at: dict[str, float] = defaultdict(float)
        self._lock = threading.Lock()

    def wait_for_turn(self, host: str) -> None:
        while True:
            with self._lock:
                now = time.monotonic()
                if (wait_s := self._free_at[host] - now) <= 0:
                    self._free_at[host] = now + self._interval_s
                    return
            time.sleep(wait_s)

    def pause(self, host: str, seconds: float) -> None:
        with self._lock:
            self._free_at[host] = max(self._free_at[host], time.monotonic() + seconds)

    def wait_left(self, host: str) -> float:
        """Seconds of a pause still to run, beyond the usual interval."""
        with self._lock:
            return self._free_at[host] - time.monotonic() - self._interval_s


def retry_after_s(headers: Mapping[str, str]) -> float:
    """Retry-After holds seconds or a date, and the model APIs add milliseconds. Nonsense asks for no wait."""
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if headers.get(name, "").replace(".", "", 1).isdecimal():
            return float(headers[name]) * unit_s
    moment = parsedate_tz(headers.get("retry-after", ""))
    return mktime_tz(moment) - time.time() if moment else 0

"""Slows the guessing of passwords."""

import threading
from collections import Counter

from cachetools import TTLCache

MOST_FOR_A_NAME = 10
MOST_FOR_AN_ADDRESS = 100
PAUSE_SECONDS = 60


class Failures:
    """Counted by address, so that nobody can lock a colleague out from another machine."""

    def __init__(self) -> None:
        self._by_address: TTLCache[str, Counter[str | None]] = TTLCache(10_000, PAUSE_SECONDS)
        self._lock = threading.Lock()

    def add(self, address: str, username: str | None) -> None:
        with self._lock:
            self._by_address.setdefault(address, Counter())[username] += 1

    def are_too_many(self, address: str, username: str | None) -> bool:
        with self._lock:
            counts = self._by_address.get(address, Counter())
            return counts[username] >= MOST_FOR_A_NAME or counts.total() >= MOST_FOR_AN_ADDRESS

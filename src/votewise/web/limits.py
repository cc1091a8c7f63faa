"""How much the server takes. Each limit is far above what a person or a script needs."""

import time
from collections import Counter
from collections.abc import Callable

HEADER_BYTES = 2**16
VOTER_BODY_BYTES = 4096
API_BODY_BYTES = 4 * 2**20
IMAGE_BYTES = 25 * 2**20
ID_LENGTH = 200
ROWS_A_CALL = 10_000

WINDOW_SECONDS = 10
CALLS_A_VOTER = 500
NEW_VOTERS_AN_ADDRESS = 1000
CALLS_OF_THE_OWNER = 5000


class Rate:
    """Allows each key `most` events in a window. Forgetting all at its end bounds the memory."""

    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._clock = clock
        self._opened = clock()
        self._events: Counter[str] = Counter()

    def allows(self, key: str) -> bool:
        if self._clock() - self._opened >= WINDOW_SECONDS:
            self._opened, self._events = self._clock(), Counter()
        self._events[key] += 1
        return self._events[key] <= self._most

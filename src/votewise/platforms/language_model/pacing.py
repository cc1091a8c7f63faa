"""How fast a server may be called."""

import time

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60


class Pace:
    """Trouble pauses all calls. A rate limit also halves how many run at once, for a while.

    It starts with a single call, so that a wrong key or an unwelcome option costs only that.
    """

    def __init__(self, concurrency: int) -> None:
        self._most, self._width = concurrency, 1.0
        self._limited = False
        self._resume_at = 0.0
        self.setbacks = 0
        """Pauses since the last answer."""

    @property
    def width(self) -> int:
        return int(self._width)

    @property
    def pause(self) -> float:
        return max(self._resume_at - time.monotonic(), 0)

    def succeeded(self) -> None:
        self.setbacks = 0
        wider = self._width + 1 / self._width if self._limited else self._most
        self._width = min(wider, self._most)

    def hold(self, seconds: float | None, *, limited: bool) -> None:
        """Pause for as long as the server says, or else for twice as long as the last time."""
        if not self.pause:
            # Calls that were out together count as one setback.
            self.setbacks += 1
            if limited:
                self._limited, self._width = True, max(self._width / 2, 1)
        if seconds is None:
            seconds = min(_FIRST_PAUSE * 2 ** (self.setbacks - 1), _LONGEST_PAUSE)
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

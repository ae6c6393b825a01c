"""Keep each browser's work through a reload: in memory, for an hour, within a budget."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from metarec.dashboard.sizes import size_of
from metarec.dashboard.visit import Visit

KEPT_SECONDS = 3600
HEARTBEAT_SECONDS = 30
ABSENT_SECONDS = 90  # a hidden tab may be woken only once a minute
MOST_ABSENT_BYTES = 2**30
MOST_ABSENT = 200


@dataclass(eq=False)
class Kept:
    """What one browser would find after a reload.

    Attributes
    ----------
    visit : the table that it used last.
    earlier : a table with results that another has replaced, so that the visitor can go back.
    others : anything that needs no table, such as a saved model.
    seen : when a page of it was last open.
    size : its bytes, once it has been absent.
    """

    visit: Visit | None = None
    earlier: Visit | None = None
    others: dict[str, Any] = field(default_factory=dict)
    seen: float = 0.0
    size: int | None = None

    def clear(self) -> None:
        """Let go of everything."""
        for visit in filter(None, [self.visit, self.earlier]):
            visit.close()
        self.visit = self.earlier = None
        self.others.clear()


class Keeper:
    """The work of all browsers, each under a secret that only that browser has."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._kept: dict[str, Kept] = {}
        self._clock, self._lock = clock, threading.Lock()

    def of(self, browser: str) -> Kept:
        """Return a browser's work, and note that it is present."""
        with self._lock:
            kept = self._kept.setdefault(browser, Kept())
            kept.seen, kept.size = self._clock(), None
            return kept

    def sweep(self) -> None:
        """Clear what is over an hour old, and then the longest absent until the rest fit."""
        with self._lock:
            latest_first = sorted(self._kept.items(), key=lambda item: -item[1].seen)
        held = count = 0
        for browser, kept in latest_first:
            seen = kept.seen
            away = self._clock() - seen
            if away < ABSENT_SECONDS:
                continue
            has_any = kept.visit or kept.others
            if has_any and away <= KEPT_SECONDS and count < MOST_ABSENT:
                size = kept.size = kept.size or size_of(kept)
                if held + size <= MOST_ABSENT_BYTES:
                    held, count = held + size, count + 1
                    continue
            with self._lock:
                if kept.seen != seen:  # it came back meanwhile
                    continue
                del self._kept[browser]
            kept.clear()


KEEPER = Keeper()

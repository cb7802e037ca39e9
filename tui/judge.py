"""Compares two sides for a screen, without holding up its keys."""

import asyncio
from collections.abc import Callable

from textual.dom import DOMNode

from rewardlab.engine.errors import UsageError
from rewardlab.sessions.comparison import Comparison, Side, compare, welch_interval


class Judge:
    def __init__(self, screen: DOMNode, redraw: Callable[[], None]) -> None:
        self._screen, self._redraw = screen, redraw
        self._asked = self._ready = False

    def __call__(self, first: Side, second: Side) -> tuple[Comparison | None, str]:
        """The comparison, or why there can be none. The first call only asks for a redraw."""
        if not self._asked:
            self._asked = True
            self._screen.call_after_refresh(self._screen.run_worker, self._prepare)
        try:
            return compare(first, second) if self._ready else None, ""
        except UsageError as error:
            return None, str(error)

    async def _prepare(self) -> None:
        # The first interval imports SciPy, which takes half a second.
        await asyncio.to_thread(welch_interval, [0, 1], [0, 1])
        self._ready = True
        self._redraw()

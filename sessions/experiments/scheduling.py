"""Works through a list, several items at once."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

LOOK_SECONDS = 1.0
Item = TypeVar("Item")


async def for_each(
    items: Iterable[Item],
    work: Callable[[Item], Coroutine[Any, Any, None]],
    most: Callable[[], int],
) -> None:
    """`most` at once, which may change meanwhile. The first failure ends all, and is raised."""
    going: set[asyncio.Task[None]] = set()
    try:
        async with asyncio.TaskGroup() as group:
            for item in items:
                while len(going) >= most():
                    _, going = await asyncio.wait(
                        going, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
                going.add(group.create_task(work(item)))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None

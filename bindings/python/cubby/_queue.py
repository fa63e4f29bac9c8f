"""The order in which one event loop's tasks wait for a lock.

Only the first task in a queue polls, so a crowd costs the descriptors of one waiter, and a release
wakes one task. A task that releases and asks again goes to the back.
"""

from __future__ import annotations

import math
import time
import weakref
from collections import OrderedDict
from collections.abc import Hashable
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._wait import pauses, run_async

if TYPE_CHECKING:
    import asyncio

# Finding the first key of a plain dict takes longer with each deletion.
Queue: TypeAlias = "OrderedDict[asyncio.Future[None], None]"

# Only its waiters keep a queue alive, so a loop that is dropped takes its queues with it.
_queues: weakref.WeakValueDictionary[Hashable, Queue] = weakref.WeakValueDictionary()


async def finish_queued(name: Hashable, wait: _native.Handle, deadline: float) -> None:
    """Runs the wait to its end, behind the tasks that are already in the queue of that name."""
    import asyncio  # imported late because it is slow; any caller has already loaded it

    loop = asyncio.get_running_loop()
    queue = _queues.get((loop, name))
    if queue is None:
        queue = _queues[loop, name] = OrderedDict()
    waiter: asyncio.Future[None] = loop.create_future()
    queue[waiter] = None
    try:
        if len(queue) > 1:
            await _sleep(waiter, deadline)
        await run_async(pauses(wait))
    finally:
        was_first = next(iter(queue)) is waiter
        del queue[waiter]
        if was_first and queue and not loop.is_closed():
            _wake(next(iter(queue)))


async def _sleep(waiter: asyncio.Future[None], deadline: float) -> None:
    """Ends at the deadline even if others are ahead, so that the library reports the timeout."""
    if deadline == math.inf:
        await waiter
    elif (left := deadline - time.monotonic()) > 0:
        timer = waiter.get_loop().call_later(left, _wake, waiter)
        try:
            await waiter
        finally:
            timer.cancel()


def _wake(waiter: asyncio.Future[None]) -> None:
    # One that was cancelled or timed out is about to run, and wakes the next as it leaves.
    if not waiter.done():
        waiter.set_result(None)

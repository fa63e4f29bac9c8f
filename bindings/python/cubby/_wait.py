"""Waiting. Each operation is one generator of pauses, run either blocking or under asyncio."""

from __future__ import annotations

import math
import select
import sys
import time
from collections.abc import Coroutine, Generator
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _native
from ._arguments import FOREVER

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from types import TracebackType

T = TypeVar("T")
Entered = TypeVar("Entered", bound="AbstractContextManager[Any]")

# A pause ends when its descriptor (-1 for none) is readable, or after its milliseconds.
Steps: TypeAlias = Generator[tuple[int, int], None, T]

# Poll in short slices: a signal sent to another thread does not end poll, but its handler must run.
_LONGEST_POLL_MS = 250


def deadline_after(timeout_ms: int) -> float:
    """A time of time.monotonic, or infinity."""
    return math.inf if timeout_ms == FOREVER else time.monotonic() + timeout_ms / 1000


def pauses(wait: _native.Handle) -> Steps[None]:
    while (pause := _native.wait_step(wait)) is not None:
        yield pause


def run(steps: Steps[T]) -> T:
    try:
        while True:
            try:
                fd, delay_ms = next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result
            _block(fd, min(delay_ms, _LONGEST_POLL_MS))
    finally:
        steps.close()


def _block(fd: int, delay_ms: int) -> None:
    if sys.platform == "win32":
        # There a pause has no descriptor, and Ctrl-C ends a sleep.
        time.sleep(delay_ms / 1000)
    else:
        poller = select.poll()
        if fd >= 0:
            poller.register(fd, select.POLLIN)
        poller.poll(delay_ms)


async def run_async(steps: Steps[T]) -> T:
    """Nothing is awaited after the step that succeeds, so cancelling never strands a result."""
    try:
        while True:
            try:
                fd, delay_ms = next(steps)
            except StopIteration as finished:
                result: T = finished.value
                return result
            await _pause(fd, delay_ms)
    finally:
        steps.close()


async def _pause(fd: int, delay_ms: int) -> None:
    import asyncio  # imported late because it is slow; any caller has already loaded it

    loop = asyncio.get_running_loop()
    over = asyncio.Event()
    timer = loop.call_later(delay_ms / 1000, over.set)
    try:
        if fd >= 0:
            loop.add_reader(fd, over.set)
        await over.wait()
    finally:
        timer.cancel()
        if fd >= 0:
            loop.remove_reader(fd)


class Pending(Coroutine[Any, Any, Entered]):
    """A coroutine that can also stand in `async with`, which then enters and exits its result."""

    __slots__ = ("_coroutine", "_result")
    _result: Entered

    def __init__(self, coroutine: Coroutine[Any, Any, Entered]) -> None:
        self._coroutine = coroutine

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._coroutine.throw(*exception)

    def close(self) -> None:
        self._coroutine.close()

    def __await__(self) -> Generator[Any, None, Entered]:
        return self._coroutine.__await__()

    async def __aenter__(self) -> Entered:
        self._result = await self._coroutine
        self._result.__enter__()
        return self._result

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        value: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._result.__exit__(kind, value, traceback)

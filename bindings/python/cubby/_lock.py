"""Held locks, and turns at work that is to be done once."""

from __future__ import annotations

import warnings
from collections.abc import Hashable

from . import _native
from ._hold import Hold
from ._queue import finish_queued
from ._resource import Resource
from ._wait import Pending, deadline_after, pauses, run


class Lock(Resource):
    """A lock that is already held. Leaving its `with` releases it."""

    __slots__ = ("_entered", "_hold", "owner_died")
    owner_died: bool
    """Whether the last exclusive holder died holding the lock, leaving its work half done."""

    def __init__(self, label: object, hold: Hold, owner_died: bool) -> None:
        self._label = label
        self._entered = False
        self.owner_died = owner_died
        hold.users += 1
        self._hold: Hold | None = hold

    @property
    def closed(self) -> bool:
        return self._hold is None or self._hold.handle.closed

    def __enter__(self) -> Lock:
        hold = self._hold
        # Refuse a second `with`: entering acquires nothing, so its block would be unprotected.
        if self._entered or hold is None or hold.handle.closed:
            raise ValueError(f"cubby: {self!r} serves one `with`; call lock() for each")
        self._entered = True
        if hold.users == 1:
            hold.adopt()
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def check(self) -> None:
        """Raises an error with errno ESTALE if the lock was removed from under its holder."""
        _native.lock_check(self._held().handle)

    def release(self) -> None:
        """Releases the lock, even when this raises. Calling it again does nothing.

        A lock that was entered again stays held until each of its Locks is released.
        """
        hold, self._hold = self._hold, None
        if hold is None or not hold.leave():
            return
        if hold.abandoned and not hold.handle.closed:
            _native.lock_abandon(hold.handle)
        else:
            hold.handle.close()

    def close(self) -> None:
        """The same as release."""
        self.release()

    def abandon(self) -> None:
        """Releases the lock as a dying holder would: the next holder sees owner_died."""
        self._held().abandoned = True
        self.release()

    def _held(self) -> Hold:
        if self._hold is None:
            raise ValueError("cubby: the lock has been released")
        return self._hold

    def __del__(self) -> None:
        try:
            hold = self._hold
        except AttributeError:  # Ctrl-C interrupted __init__
            return
        if hold is None:
            return
        leaked = not hold.handle.closed and not hold.handle.inherited
        message = f"unclosed {self!r}"
        hold.abandoned = True
        hold.leave()
        # The handle abandons the lock when collected, so a raised warning must not refer to it.
        self._hold = hold = None
        if leaked:
            warnings.warn(message, ResourceWarning, stacklevel=2)


class Turn:
    """True if the work is the caller's to do. Leaving its `with` normally marks the work done."""

    __slots__ = ("_lock",)

    def __init__(self, lock: Lock | None) -> None:
        self._lock = lock

    def __bool__(self) -> bool:
        return self._lock is not None

    @property
    def owner_died(self) -> bool:
        """Whether the last process to try the work died doing it."""
        return self._lock is not None and self._lock.owner_died

    def commit(self) -> None:
        """Marks the work done, and ends the turn."""
        if self._lock is not None:
            _native.once_commit(self._lock._held().handle)
            self._lock.release()

    def release(self) -> None:
        """Ends the turn with the work not done, so that the next caller tries it."""
        if self._lock is not None:
            self._lock.release()

    def __enter__(self) -> Turn:
        if self._lock is not None:
            self._lock.__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        if kind is None and self._lock is not None and not self._lock.closed:
            self.commit()
        else:
            self.release()


def _enter_again(label: object, request: Hold, held: Hold) -> Lock:
    _native.lock_check(held.handle)
    if request.close_on_fork:
        held.handle.close_on_fork()
    # Every reader is told of a death. A writer is told once, so that its repair can enter again.
    return Lock(label, held, held.owner_died and held.shared)


def granted(label: object, request: Hold, handle: _native.Handle, owner_died: bool) -> Lock:
    """The first Lock of a request that the library has met."""
    request.handle, request.owner_died = handle, owner_died
    lock = Lock(label, request, owner_died)
    if request.reentrant:
        request.adopt()
    return lock


def _take(label: object, request: Hold, wait: _native.Handle) -> Lock | None:
    taken = _native.wait_take_lock(wait)
    return None if taken is None else granted(label, request, *taken)


def acquire(label: object, request: Hold, wait: _native.Handle, timeout_ms: int) -> Lock | None:
    """Runs the wait and closes it. None is for run-once work that is done, or was reset."""
    try:
        if (held := request.find_own(timeout_ms)) is not None:
            return _enter_again(label, request, held)
        if request.close_on_fork:
            wait.close_on_fork()
        # Step once first, so that a free lock costs no generator.
        if _native.wait_step(wait) is not None:
            run(pauses(wait))
        return _take(label, request, wait)
    finally:
        wait.close()


async def _acquire_async(
    label: object, request: Hold, wait: _native.Handle, timeout_ms: int, deadline: float
) -> Lock | None:
    """Nothing is awaited after the step that succeeds, so cancelling never strands a lock."""
    # Callers that disagree about slots queue apart, so that the library refuses them at once.
    queue: Hashable = request.path, request.slots
    try:
        if (held := request.find_own(timeout_ms)) is not None:
            return _enter_again(label, request, held)
        if request.close_on_fork:
            wait.close_on_fork()
        await finish_queued(queue, wait, deadline)
        return _take(label, request, wait)
    finally:
        wait.close()


def pending_lock(
    label: object, request: Hold, wait: _native.Handle, timeout_ms: int
) -> Pending[Lock]:
    async def lock_async(deadline: float) -> Lock:
        lock = await _acquire_async(label, request, wait, timeout_ms, deadline)
        assert lock is not None
        return lock

    return Pending(lock_async(deadline_after(timeout_ms)))


def pending_turn(
    label: object, request: Hold, wait: _native.Handle, timeout_ms: int
) -> Pending[Turn]:
    async def once_async(deadline: float) -> Turn:
        return Turn(await _acquire_async(label, request, wait, timeout_ms, deadline))

    return Pending(once_async(deadline_after(timeout_ms)))

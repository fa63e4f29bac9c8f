"""Held locks, and turns at work that is to be done once."""

from __future__ import annotations

from . import _native
from ._resource import HeldResource
from ._wait import Steps, pauses, run


class Lock(HeldResource):
    """A lock that is already held. Root.lock makes one, and leaving its `with` releases it."""

    __slots__ = ("_entered", "owner_died")
    owner_died: bool
    """Whether the last exclusive holder died holding the lock, leaving its work half done."""

    def __init__(self, name: str | bytes, handle: _native.Handle, owner_died: bool) -> None:
        self._label = name
        self._entered = False
        self.owner_died = owner_died
        self._handle = handle

    def __enter__(self) -> Lock:
        # Refuse a second `with`: entering acquires nothing, so its block would be unprotected.
        if self._entered or self._handle.closed:
            raise ValueError(f"cubby: {self!r} serves one `with`; call lock() for each")
        self._entered = True
        return self

    def check(self) -> None:
        """Raises an error with errno ESTALE if the lock was removed from under its holder."""
        _native.lock_check(self._handle)

    def release(self) -> None:
        """Releases the lock, even when this raises. Calling it again does nothing."""
        self._handle.close()

    def abandon(self) -> None:
        """Releases the lock as a dying holder would: the next holder sees owner_died."""
        _native.lock_abandon(self._handle)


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
            _native.once_commit(self._lock._handle)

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


def _take_lock(name: str | bytes, wait: _native.Handle) -> Lock:
    taken = _native.wait_take_lock(wait)
    assert taken is not None
    return Lock(name, *taken)


def acquire(name: str | bytes, wait: _native.Handle) -> Lock:
    """Like run(lock_steps(...)), but makes no generator if the lock is free."""
    try:
        if _native.wait_step(wait) is not None:
            run(pauses(wait))
        return _take_lock(name, wait)
    finally:
        wait.close()


def lock_steps(name: str | bytes, wait: _native.Handle) -> Steps[Lock]:
    try:
        yield from pauses(wait)
        return _take_lock(name, wait)
    finally:
        wait.close()


def once_steps(name: str | bytes, wait: _native.Handle) -> Steps[Turn]:
    try:
        yield from pauses(wait)
        taken = _native.wait_take_lock(wait)
        return Turn(None if taken is None else Lock(name, *taken))
    finally:
        wait.close()

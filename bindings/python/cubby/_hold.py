"""Which locks a thread or task holds, so that it can enter one again or be told of a deadlock."""

from __future__ import annotations

import errno
import os
import sys
import threading
import weakref
from collections.abc import Hashable

from . import _native
from ._arguments import FOREVER
from ._errors import Error, make_error

# A shorter wait only asks whether the lock is free, and "busy" is its true answer.
_SHORTEST_DEADLOCK_MS = 1000


class _Thread(threading.local):
    def __init__(self) -> None:
        self.holds: list[Hold] = []


_thread = _Thread()
_tasks: weakref.WeakKeyDictionary[object, list[Hold]] = weakref.WeakKeyDictionary()

if sys.platform != "win32":
    os.register_at_fork(after_in_child=_native.after_fork)


def own_holds() -> list[Hold]:
    """The list of the running asyncio task, or else of the thread."""
    # Another thread may be halfway through importing asyncio, which is why the name can be missing.
    asyncio = sys.modules.get("asyncio")
    if asyncio is None or not hasattr(asyncio, "current_task") or not asyncio._get_running_loop():
        return _thread.holds
    task = asyncio.current_task()
    return _thread.holds if task is None else _tasks.setdefault(task, [])


class Hold:
    """One lock of the library: first the request for it, then what the Locks that share it need.

    It has an owner only inside a `with`, or if it is re-entrant. Any other lock may have been
    handed to another thread to release, so waiting for it need not be a deadlock.
    """

    __slots__ = (
        "abandoned",
        "close_on_fork",
        "handle",
        "owner",
        "owner_died",
        "path",
        "reentrant",
        "shared",
        "slots",
        "users",
    )
    handle: _native.Handle
    owner_died: bool

    def __init__(
        self,
        path: bytes,
        shared: bool = False,
        reentrant: bool = False,
        close_on_fork: bool = False,
        slots: int | None = None,
    ) -> None:
        self.path = path
        self.shared = shared
        self.reentrant = reentrant
        self.close_on_fork = close_on_fork
        self.slots = slots
        self.owner: list[Hold] | None = None
        self.users = 0
        self.abandoned = False

    def identity(self) -> Hashable:
        """What is equal for all requests for one lock, or None if that cannot be told."""
        return self.path

    def _is_exclusive(self) -> bool:
        return not self.shared and self.slots is None

    def adopt(self) -> None:
        """Makes the calling thread or task the owner."""
        if self.owner is not None:
            self.owner.remove(self)
        self.owner = own_holds()
        self.owner.append(self)

    def leave(self) -> bool:
        """Counts one Lock less. True for the last, which has to end the handle."""
        self.users -= 1
        if self.users > 0:
            return False
        owner, self.owner = self.owner, None
        if owner is not None:
            owner.remove(self)
        return True

    def find_own(self, timeout_ms: int) -> Hold | None:
        """The caller's hold that meets this request. Raises if one would block it for ever."""
        holds = own_holds()
        if not holds or (identity := self.identity()) is None:
            return None
        # The list is copied because another thread may release one. A forked child owns none.
        same = [
            held
            for held in holds.copy()
            if held.identity() == identity and not (held.handle.closed or held.handle.inherited)
        ]
        waits = timeout_ms == FOREVER or timeout_ms >= _SHORTEST_DEADLOCK_MS
        for held in same:
            if self.reentrant and held.reentrant and held._covers(self):
                return held
            # A second reader would queue behind any writer that is waiting for the first.
            if self.shared and held.shared and waits:
                return held
        if waits and same and self._is_blocked_by(same):
            raise self._deadlock(same[0])
        return None

    def _covers(self, request: Hold) -> bool:
        return self._is_exclusive() or (self.shared, self.slots) == (request.shared, request.slots)

    def _is_blocked_by(self, same: list[Hold]) -> bool:
        if self._is_exclusive() or same[0]._is_exclusive():
            return True
        return sum(held.slots == self.slots for held in same) == self.slots

    def _deadlock(self, held: Hold) -> Error:
        path = os.fsdecode(self.path)
        if held._covers(self):
            advice = "only a lock with reentrant=True in both calls can be entered again"
        else:
            advice = "a share of a lock cannot become exclusive"
        message = (
            f"cubby: {path!r}: {os.strerror(errno.EDEADLK)} (EDEADLK): "
            f"this thread or task already holds the lock; {advice}"
        )
        return make_error(errno.EDEADLK, "nested", path, message)

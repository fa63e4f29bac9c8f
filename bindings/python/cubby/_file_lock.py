"""A lock beside the data: flock(2) on a file that the caller names, with no root."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Hashable

from . import _native
from ._arguments import PathArgument, milliseconds
from ._hold import Hold
from ._lock import Lock, acquire, granted, pending_lock
from ._wait import Pending


@functools.cache
def _options() -> _native.Handle:
    """They carry only the reporter."""
    options = _native.options_new(0, None, None)
    _native.options_raise_errors(options)
    return options


class _FileHold(Hold):
    """A file has many paths, so it is known by its inode. Only a nested request pays for that."""

    __slots__ = ("_inode",)
    _inode: tuple[int, int]

    def identity(self) -> Hashable:
        try:
            return self._inode
        except AttributeError:
            pass
        try:
            status = os.lstat(self.path)
            if self.users > 0:
                _native.lock_check(self.handle)
        except (OSError, ValueError):
            # The library reports a bad path, and a file that was replaced blocks nobody.
            return None
        inode = status.st_dev, status.st_ino
        # Until it is held, the path may come to name another file.
        if self.users > 0:
            self._inode = inode
        return inode


def _absolute(path: PathArgument) -> bytes:
    """The path is used again after the call, when the working directory may be another."""
    encoded = os.fsencode(path)
    if sys.platform == "win32":
        # abspath drops a final slash, and the name of a directory would then make a file.
        slash = b"\\" if encoded.endswith((b"/", b"\\")) else b""
        return encoded and os.path.abspath(encoded) + slash
    return encoded if encoded[:1] in (b"/", b"") else os.getcwdb().rstrip(b"/") + b"/" + encoded


def _begin(request: Hold, timeout_ms: int) -> _native.Handle:
    flags = _native.LOCK_SHARED if request.shared else 0
    return _native.wait_for_file(request.path, flags, _options(), timeout_ms)


def lock_file(
    path: PathArgument,
    *,
    shared: bool = False,
    timeout: float | None = None,
    reentrant: bool = False,
    close_on_fork: bool = False,
) -> Lock:
    """Acquires flock(2) on the file now, making it if it is missing. The options are Root.lock's.

    It excludes other users, flock(1) and filelock, but keeps no order and tells of no death.
    """
    request = _FileHold(_absolute(path), shared, reentrant, close_on_fork)
    timeout_ms = milliseconds(timeout)
    # A free file needs no wait. Only a wait guards close_on_fork against a fork in another thread.
    if not close_on_fork:
        flags = _native.LOCK_SHARED if shared else 0
        if (handle := _native.lock_file_try(request.path, flags, _options())) is not None:
            return granted(path, request, handle, False)
    lock = acquire(path, request, _begin(request, timeout_ms), timeout_ms)
    assert lock is not None
    return lock


def lock_file_async(
    path: PathArgument,
    *,
    shared: bool = False,
    timeout: float | None = None,
    reentrant: bool = False,
    close_on_fork: bool = False,
) -> Pending[Lock]:
    """lock_file, for `async with` or `await`. A loop's tasks are served in order of arrival."""
    request = _FileHold(_absolute(path), shared, reentrant, close_on_fork)
    timeout_ms = milliseconds(timeout)
    return pending_lock(path, request, _begin(request, timeout_ms), timeout_ms)

"""The coordination root: where each lock, flag, socket and private file starts."""

from __future__ import annotations

import io
import os
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import PathArgument, bit, entry_name, milliseconds, slot_count
from ._errors import make_error
from ._files import atomic_file
from ._hold import Hold
from ._lock import Lock, Turn, acquire, pending_lock, pending_turn
from ._report import Item, items
from ._resource import HeldResource, Resource
from ._socket import Server, command_words, connect_steps, listen_steps, server_options
from ._wait import Pending, Steps, pauses, run, run_async

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

Name = str | bytes
Key = PathArgument | None
Timeout = float | None
Scope = Literal["auto", "boot", "persistent"] | None

_GRACE = _native.DEFAULT_GRACE_MS / 1000
_SEPARATOR = os.fsencode(os.sep)
_SCOPES = {
    "auto": _native.SCOPE_AUTO,
    "boot": _native.SCOPE_BOOT,
    "persistent": _native.SCOPE_PERSISTENT,
}


def _options(scope: Scope, parent: PathArgument | None, strict: bool) -> _native.Handle:
    options = _native.options_new(bit(_native.OPTION_STRICT, strict), None, None)
    if scope is not None:
        if scope not in _SCOPES:
            raise ValueError(f"cubby: scope must be one of {', '.join(_SCOPES)}, not {scope!r}")
        _native.options_set_scope(options, _SCOPES[scope])
    if parent is not None:
        _native.options_set_parent(options, os.fsencode(parent))
    return options


def doctor(
    app: Name, *, scope: Scope = None, parent: PathArgument | None = None, strict: bool = False
) -> list[Item]:
    """The verdict of each step that Root would take, and a trial of the one chosen."""
    return items(_native.root_diagnose(os.fsencode(app), _options(scope, parent, strict)))


class Scratch(HeldResource):
    """A private directory, removed with its content on close. `with` gives its path."""

    __slots__ = ("path",)

    def __init__(self, handle: _native.Handle) -> None:
        self._label = os.fsdecode(_native.scratch_path(handle))
        self.path = Path(self._label)
        self._handle = handle

    def __enter__(self) -> Path:  # type: ignore[override]
        return super().__enter__().path


class Root(Resource):
    """The private directory where this user's processes of one app meet.

    Timeouts are in seconds: 0 tries once and None waits for ever. A key, such as a project's path,
    makes a name specific to it. Threads may share a root, and what it gave out outlives it.
    """

    __slots__ = ("_raw_path", "path")

    def __init__(
        self,
        app: Name,
        *,
        scope: Scope = None,
        parent: PathArgument | None = None,
        strict: bool = False,
    ) -> None:
        """Unless given, scope and parent come from CUBBY_SCOPE and CUBBY_PARENT."""
        self._handle = _native.root_open(os.fsencode(app), _options(scope, parent, strict))
        self._raw_path = _native.root_path(self._handle)
        self._label = os.fsdecode(self._raw_path)
        self.path = Path(self._label)

    def lock(
        self,
        name: Name,
        *,
        key: Key = None,
        shared: bool = False,
        slots: int | None = None,
        timeout: Timeout = None,
        reentrant: bool = False,
        close_on_fork: bool = False,
    ) -> Lock:
        """Acquires the lock now. It excludes threads and tasks too.

        With slots, that many may hold it at once. With reentrant, the thread or task that holds it
        that way gets it again. With close_on_fork, forked children do not keep it held after this
        process is killed.
        """
        entry, timeout_ms = entry_name(name, key), milliseconds(timeout)
        request = Hold(self._path_of(entry, b"lock"), shared, reentrant, close_on_fork, slots)
        lock = acquire(name, request, self._lock_wait(entry, request, timeout_ms), timeout_ms)
        assert lock is not None
        return lock

    def lock_async(
        self,
        name: Name,
        *,
        key: Key = None,
        shared: bool = False,
        slots: int | None = None,
        timeout: Timeout = None,
        reentrant: bool = False,
        close_on_fork: bool = False,
    ) -> Pending[Lock]:
        """lock, for `async with` or `await`. A loop's tasks are served in order of arrival."""
        entry, timeout_ms = entry_name(name, key), milliseconds(timeout)
        request = Hold(self._path_of(entry, b"lock"), shared, reentrant, close_on_fork, slots)
        return pending_lock(name, request, self._lock_wait(entry, request, timeout_ms), timeout_ms)

    def _path_of(self, entry: bytes, suffix: bytes) -> bytes:
        return b"%s%s%s.%s" % (self._raw_path, _SEPARATOR, entry, suffix)

    def _lock_wait(self, entry: bytes, request: Hold, timeout_ms: int) -> _native.Handle:
        if request.slots is not None:
            slots = slot_count(request.slots, request.shared)
            return _native.wait_for_slot(self._handle, entry, slots, timeout_ms)
        flags = _native.LOCK_SHARED if request.shared else 0
        return _native.wait_for_lock(self._handle, entry, flags, timeout_ms)

    def once(self, name: Name, *, key: Key = None, timeout: Timeout = None) -> Turn:
        """Waits until the work is done, which gives a false turn, or is the caller's to do."""
        return Turn(acquire(name, *self._once(_native.wait_for_once, name, key, timeout)))

    def once_async(self, name: Name, *, key: Key = None, timeout: Timeout = None) -> Pending[Turn]:
        """once, for `async with` or `await`."""
        return pending_turn(name, *self._once(_native.wait_for_once, name, key, timeout))

    def reset_once(self, name: Name, *, key: Key = None, timeout: Timeout = None) -> None:
        """Waits for a turn that is under way, and then forgets that the work was done."""
        acquire(name, *self._once(_native.wait_for_reset, name, key, timeout))

    async def reset_once_async(
        self, name: Name, *, key: Key = None, timeout: Timeout = None
    ) -> None:
        """reset_once for asyncio."""
        await pending_turn(name, *self._once(_native.wait_for_reset, name, key, timeout))

    def _once(
        self,
        begin: Callable[[_native.Handle, bytes, int], _native.Handle],
        name: Name,
        key: Key,
        timeout: Timeout,
    ) -> tuple[Hold, _native.Handle, int]:
        entry, timeout_ms = entry_name(name, key), milliseconds(timeout)
        wait = begin(self._handle, entry, timeout_ms)
        return Hold(self._path_of(entry, b"once")), wait, timeout_ms

    def set_flag(self, name: Name, *, key: Key = None) -> bool:
        """True for exactly one of the callers that race to set the flag."""
        return _native.flag_set(self._handle, entry_name(name, key))

    def test_flag(self, name: Name, *, key: Key = None) -> bool:
        """Whether the flag is set."""
        return _native.flag_test(self._handle, entry_name(name, key))

    def clear_flag(self, name: Name, *, key: Key = None) -> None:
        """Clearing a flag that is not set is no error."""
        _native.flag_clear(self._handle, entry_name(name, key))

    def wait_flag(self, name: Name, *, key: Key = None, timeout: Timeout = None) -> None:
        """Waits until the flag is set. One that is set and cleared again may be missed."""
        run(self._wait_flag(name, key, timeout))

    async def wait_flag_async(
        self, name: Name, *, key: Key = None, timeout: Timeout = None
    ) -> None:
        """wait_flag for asyncio."""
        await run_async(self._wait_flag(name, key, timeout))

    def _wait_flag(self, name: Name, key: Key, timeout: Timeout) -> Steps[None]:
        wait = _native.wait_for_flag(self._handle, entry_name(name, key), milliseconds(timeout))
        try:
            yield from pauses(wait)
        finally:
            wait.close()

    def socket_path(self, name: Name, *, key: Key = None) -> Path:
        """The path for programs without cubby. It raises if the path would not fit sun_path."""
        return Path(_native.socket_path(self._handle, entry_name(name, key)))

    def listen(self, name: Name, *, key: Key = None, timeout: Timeout = 0) -> Server:
        """Becomes the one server of this name, or raises BusyError while there is another."""
        return run(listen_steps(self._handle, entry_name(name, key), milliseconds(timeout)))

    def listen_async(self, name: Name, *, key: Key = None, timeout: Timeout = 0) -> Pending[Server]:
        """listen, for `async with` or `await`."""
        return Pending(
            run_async(listen_steps(self._handle, entry_name(name, key), milliseconds(timeout)))
        )

    def connect(self, name: Name, *, key: Key = None, timeout: Timeout = 0) -> socket.socket:
        """With timeout 0, no server is FileNotFoundError or ConnectionRefusedError."""
        return run(connect_steps(self._socket_wait(name, key, timeout), True))

    def connect_async(
        self, name: Name, *, key: Key = None, timeout: Timeout = 0
    ) -> Pending[socket.socket]:
        """connect, for `async with` or `await`. The socket is non-blocking."""
        return Pending(run_async(connect_steps(self._socket_wait(name, key, timeout), False)))

    def _socket_wait(self, name: Name, key: Key, timeout: Timeout) -> _native.Handle:
        return _native.wait_for_socket(self._handle, entry_name(name, key), milliseconds(timeout))

    def ensure(
        self,
        name: Name,
        command: Sequence[PathArgument],
        *,
        key: Key = None,
        activate: bool = False,
        server_version: str | None = None,
        cwd: PathArgument | None = None,
        env: Mapping[str, str] | None = None,
        clear_env: bool = False,
        timeout: Timeout = None,
    ) -> socket.socket:
        """Connects, first starting command, detached, if nobody serves.

        A server that has another server_version is replaced. env adds to this process's variables,
        or with clear_env, to just those that choose the root.
        """
        options = server_options(key, server_version, cwd, env)
        wait = self._ensure_wait(name, command, activate, clear_env, options, timeout)
        return run(connect_steps(wait, True))

    def ensure_async(
        self,
        name: Name,
        command: Sequence[PathArgument],
        *,
        key: Key = None,
        activate: bool = False,
        server_version: str | None = None,
        cwd: PathArgument | None = None,
        env: Mapping[str, str] | None = None,
        clear_env: bool = False,
        timeout: Timeout = None,
    ) -> Pending[socket.socket]:
        """ensure, for `async with` or `await`. The socket is non-blocking."""
        options = server_options(key, server_version, cwd, env)
        wait = self._ensure_wait(name, command, activate, clear_env, options, timeout)
        return Pending(run_async(connect_steps(wait, False)))

    def _ensure_wait(
        self,
        name: Name,
        command: Sequence[PathArgument],
        activate: bool,
        clear_env: bool,
        options: _native.Handle,
        timeout: Timeout,
    ) -> _native.Handle:
        flags = bit(_native.SOCKET_ACTIVATE, activate) | bit(_native.SOCKET_CLEAR_ENV, clear_env)
        argv, timeout_ms = command_words(command), milliseconds(timeout)
        return _native.wait_for_socket_with(
            self._handle, os.fsencode(name), argv, flags, options, timeout_ms
        )

    def stop(
        self, name: Name, *, key: Key = None, grace: Timeout = _GRACE, timeout: Timeout = None
    ) -> None:
        """Sends TERM to a started server's process group, and KILL after grace.

        It returns when the name is free. No server is no error.
        """
        run(self._stop(name, key, grace, timeout))

    async def stop_async(
        self, name: Name, *, key: Key = None, grace: Timeout = _GRACE, timeout: Timeout = None
    ) -> None:
        """stop for asyncio."""
        await run_async(self._stop(name, key, grace, timeout))

    def _stop(self, name: Name, key: Key, grace: Timeout, timeout: Timeout) -> Steps[None]:
        entry, grace_ms = entry_name(name, key), milliseconds(grace, "grace")
        wait = _native.wait_for_stop(self._handle, entry, grace_ms, milliseconds(timeout))
        try:
            yield from pauses(wait)
        finally:
            wait.close()

    def log_path(self, name: Name, *, key: Key = None) -> Path:
        """Where a started server's output is, or would be."""
        return Path(_native.socket_log_path(self._handle, entry_name(name, key)))

    def open_spill(self) -> io.BufferedRandom:
        """A private file with no name, gone with its last descriptor."""
        return open(_native.spill_open(self._handle), "r+b")

    def write_spill(self, name: Name, data: ReadableBuffer, *, key: Key = None) -> Path:
        """Makes or replaces a private file atomically, and gives its path."""
        with self.spill_writer(name, key=key) as file:
            file.write(data)
        return self.spill_path(name, key=key)

    def spill_writer(
        self, name: Name, *, key: Key = None, encoding: str | None = None
    ) -> AbstractContextManager[IO[Any]]:
        """write_spill, streamed: the file appears when the `with` block ends normally."""
        entry = entry_name(name, key)
        return atomic_file(lambda: _native.spill_begin(self._handle, entry), encoding)

    def spill_path(self, name: Name, *, key: Key = None) -> Path:
        """Where the spill is, or would be."""
        return Path(_native.spill_path(self._handle, entry_name(name, key)))

    def remove_spill(self, name: Name, *, key: Key = None) -> None:
        """Removing a spill that is not there is no error."""
        _native.spill_remove(self._handle, entry_name(name, key))

    def scratch(self) -> Scratch:
        """A new private directory. `cubby clean` removes it if this process dies."""
        return Scratch(_native.scratch_open(self._handle))

    def status(self) -> list[Item]:
        """What is in the root, and who holds it. It takes no lock."""
        return items(_native.root_status(self._handle))

    def clean(self, *, dry_run: bool = False, force: bool = False) -> list[Item]:
        """Removes what is provably dead, and with force the locks of holders that died.

        It goes on past a failure, then raises the first one, with the whole report as its `items`.
        """
        flags = bit(_native.CLEAN_DRY_RUN, dry_run) | bit(_native.CLEAN_FORCE, force)
        report = items(_native.root_clean(self._handle, flags))
        for item in report:
            if item.errno is not None:
                path = None if item.path is None else str(item.path)
                error = make_error(item.errno, "system", path, f"cubby: {item.detail}")
                error.items = report
                raise error
        return report

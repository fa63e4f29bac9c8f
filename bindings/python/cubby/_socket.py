"""The two ends of a socket in the root."""

from __future__ import annotations

import errno
import functools
import math
import os
import socket
import time
from collections.abc import Mapping, Sequence

from . import _native
from ._arguments import PathArgument, milliseconds
from ._errors import BusyError, make_error
from ._resource import HeldResource
from ._wait import Pending, Steps, deadline_after, pauses, run, run_async

_LISTEN_RETRY_MS = 20
# How soon an accept notices that another thread or task has closed its server.
_ACCEPT_RECHECK_MS = 250


class Server(HeldResource):
    """The one server of a socket's name, until it is closed. Root.listen makes one."""

    __slots__ = ()

    def __init__(self, name: str | bytes, handle: _native.Handle) -> None:
        self._label = name
        self._handle = handle

    def fileno(self) -> int:
        """The listening socket, to select on before accept(timeout=0). It stays the server's."""
        return _native.server_fd(self._handle)

    def accept(self, *, timeout: float | None = None) -> socket.socket:
        """Waits for a client. One of another user raises PermissionError; the server lives on."""
        return run(self._accept_steps(milliseconds(timeout), blocking=True))

    def accept_async(self, *, timeout: float | None = None) -> Pending[socket.socket]:
        """accept for asyncio. The socket is non-blocking."""
        return Pending(run_async(self._accept_steps(milliseconds(timeout), blocking=False)))

    def drain(self) -> None:
        """Takes no new clients. accept then gives those that are queued, and raises EOFError."""
        _native.server_drain(self._handle)

    def _accept_queued(self, blocking: bool) -> socket.socket:
        fd = _native.server_accept(self._handle)
        if fd is None:
            raise EOFError(f"cubby: the server {self._label!r} has drained")
        return _adopt(fd, blocking)

    def _accept_steps(self, timeout_ms: int, blocking: bool) -> Steps[socket.socket]:
        deadline = deadline_after(timeout_ms)
        while True:
            try:
                return self._accept_queued(blocking)
            except BusyError:
                if timeout_ms == 0:
                    raise
            pause_ms = _pause_before(deadline, _ACCEPT_RECHECK_MS)
            if pause_ms == 0:
                message = f"cubby: no client came to {self._label!r} within {timeout_ms} ms"
                raise make_error(errno.ETIMEDOUT, "busy", None, message)
            # Poll a duplicate: an event loop allows one reader for each descriptor, and the
            # original could be closed and its number reused while the loop watches it.
            watched = os.dup(self.fileno())
            try:
                yield watched, pause_ms
            finally:
                os.close(watched)


def _pause_before(deadline: float, longest_ms: int) -> int:
    """The milliseconds to sleep: at most longest_ms, and 0 once the deadline has passed."""
    return max(0, math.ceil(min(longest_ms, (deadline - time.monotonic()) * 1000)))


def _adopt(fd: int, blocking: bool) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, fileno=fd)
    connection.settimeout(socket.getdefaulttimeout() if blocking else 0)
    return connection


def command_words(command: Sequence[PathArgument]) -> tuple[bytes, ...]:
    if isinstance(command, (str, bytes, os.PathLike)):
        raise TypeError("cubby: command must be a list of arguments; no shell splits it")
    return tuple(os.fsencode(word) for word in command)


def server_options(
    key: PathArgument | None,
    version: str | None,
    cwd: PathArgument | None,
    env: Mapping[str, str] | None,
) -> _native.Handle:
    if key is None and version is None and cwd is None and env is None:
        return _default_options()
    options = _new_options()
    settings = {_native.SERVER_KEY: key, _native.SERVER_VERSION: version, _native.SERVER_CWD: cwd}
    for setting, value in settings.items():
        if value is not None:
            _native.options_set_server(options, setting, os.fsencode(value))
    for name, text in () if env is None else env.items():
        if b"=" in os.fsencode(name):
            raise ValueError(f"cubby: the name of a variable cannot contain '=', as {name!r} does")
        assignment = os.fsencode(name) + b"=" + os.fsencode(text)
        _native.options_set_server(options, _native.SERVER_ENV, assignment)
    return options


@functools.cache
def _find_command() -> bytes | None:
    """The package's own `cubby`. A program that was bundled may have left it out."""
    path = os.path.join(os.path.dirname(os.path.abspath(_native.__file__)), "cubby")
    return os.fsencode(path) if os.path.isfile(path) else None


def _new_options() -> _native.Handle:
    options = _native.options_new(0, None, None)
    if (command := _find_command()) is not None:
        _native.options_set_server(options, _native.SERVER_SUPERVISOR, command)
    return options


_default_options = functools.cache(_new_options)


def listen_steps(root: _native.Handle, name: bytes, timeout_ms: int) -> Steps[Server]:
    """Retries on a timer: the library has no cubby_wait for listening, and delay is harmless."""
    deadline = deadline_after(timeout_ms)
    while (pause_ms := _pause_before(deadline, _LISTEN_RETRY_MS)) > 0:
        try:
            return Server(os.fsdecode(name), _native.socket_listen(root, name, 0))
        except BusyError:
            pass
        yield -1, pause_ms
    # The last try waits a millisecond, so that the library reports it as a timeout.
    return Server(os.fsdecode(name), _native.socket_listen(root, name, min(timeout_ms, 1)))


def connect_steps(wait: _native.Handle, blocking: bool) -> Steps[socket.socket]:
    try:
        yield from pauses(wait)
        return _adopt(_native.wait_take_connection(wait), blocking)
    finally:
        wait.close()

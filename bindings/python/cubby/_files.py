"""File objects over the library's descriptors and atomic writers."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING, Any

from . import _native
from ._arguments import PathArgument

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_ACCESS = {
    os.O_RDONLY: _native.OPEN_READ,
    os.O_WRONLY: _native.OPEN_WRITE,
    os.O_RDWR: _native.OPEN_READ | _native.OPEN_WRITE,
}
_ACCESS_MASK = os.O_RDONLY | os.O_WRONLY | os.O_RDWR
_MODIFIERS = {
    os.O_CREAT: _native.OPEN_CREATE,
    os.O_EXCL: _native.OPEN_EXCLUSIVE,
    os.O_TRUNC: _native.OPEN_TRUNCATE,
    os.O_APPEND: _native.OPEN_APPEND,
}
# The stable ABI of Python 3.10 has no buffers, so data is copied, this much at a time.
_PIECE_BYTES = 1 << 20


def open_confined(
    opener: Callable[[bytes, int], int],
    path: PathArgument,
    mode: str,
    buffering: int,
    encoding: str | None,
    errors: str | None,
    newline: str | None,
) -> IO[Any]:
    """The built-in open, with opener given cubby's flags in place of the system's."""

    def translate(_name: str, os_flags: int) -> int:
        flags = sum(ours for theirs, ours in _MODIFIERS.items() if os_flags & theirs)
        return opener(os.fsencode(path), flags | _ACCESS[os_flags & _ACCESS_MASK])

    if "b" not in mode:
        encoding = "utf-8" if encoding is None else encoding
        # Check the text arguments first: open would reject them only after truncating the file.
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline).close()
        if buffering == 0:
            raise ValueError("cubby: text cannot be unbuffered")
    # fspath refuses an integer, which open would take for a descriptor, bypassing the opener.
    return open(os.fspath(path), mode, buffering, encoding, errors, newline, opener=translate)


class _RawWriter(io.RawIOBase):
    """A raw file over a writer. close does not commit, because the collector calls it too."""

    def __init__(self, handle: _native.Handle) -> None:
        super().__init__()
        self._handle = handle
        self.failure: BaseException | None = None

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer) -> int:
        piece = bytes(memoryview(data)[:_PIECE_BYTES])
        try:
            _native.writer_write(self._handle, piece)
        except BaseException as failure:
            self.failure = failure
            raise
        return len(piece)


@contextlib.contextmanager
def atomic_file(begin: Callable[[], _native.Handle], encoding: str | None) -> Iterator[IO[Any]]:
    """A file that is committed if the block ends normally, and otherwise leaves no trace."""
    handle = begin()
    # raw closes first, so that what is still buffered after a failure is dropped.
    with contextlib.closing(handle), _RawWriter(handle) as raw:
        file: IO[Any] = io.BufferedWriter(raw)
        if encoding is not None:
            file = io.TextIOWrapper(file, encoding)
        yield file
        if not raw.closed:
            file.flush()
        # Never commit after a failed write: its bytes may have been written, and then repeated.
        if raw.failure is not None:
            raise raw.failure
        _native.writer_commit(handle)

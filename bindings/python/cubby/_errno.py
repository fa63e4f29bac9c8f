"""The library's errno values as Python's. They differ only on Windows."""

from __future__ import annotations

import errno
import os
import sys

_NUMBERS: dict[int, int] = {}
_TEXTS: dict[int, str] = {}

if sys.platform == "win32":
    # The library has the C library's numbers, and the errno module has Winsock's for these names.
    _NUMBERS = {114: errno.ELOOP, 138: errno.ETIMEDOUT, 140: errno.EWOULDBLOCK}
    # os.strerror has no words for Winsock's numbers.
    _TEXTS = {
        errno.EDQUOT: "Disk quota exceeded",
        errno.ELOOP: "Too many levels of symbolic links",
        errno.ESTALE: "Stale file handle",
        errno.ETIMEDOUT: "Timed out",
        errno.EWOULDBLOCK: "Resource temporarily unavailable",
    }


def python_errno(code: int) -> int:
    """A number that is Python's already stays as it is."""
    return _NUMBERS.get(code, code)


def strerror(code: int) -> str:
    return _TEXTS.get(code) or os.strerror(code)

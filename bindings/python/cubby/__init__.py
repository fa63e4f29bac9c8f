"""A private place for one user's programs to meet, and file access confined to a directory.

with cubby.Root("app") as root, root.lock("index", timeout=30):
    ...
"""

from . import _native
from ._dir import Dir, Guarantees, Stat
from ._errors import BusyError, CubbyWarning, Error, InvalidError, RefusedError
from ._file_lock import lock_file, lock_file_async
from ._lock import Lock, Turn
from ._policy import Decision, Policy
from ._report import Item, Run
from ._root import Root, Scratch, doctor
from ._socket import Server

__version__: str = _native.VERSION

__all__ = [
    "BusyError",
    "CubbyWarning",
    "Decision",
    "Dir",
    "Error",
    "Guarantees",
    "InvalidError",
    "Item",
    "Lock",
    "Policy",
    "RefusedError",
    "Root",
    "Run",
    "Scratch",
    "Server",
    "Stat",
    "Turn",
    "doctor",
    "lock_file",
    "lock_file_async",
]

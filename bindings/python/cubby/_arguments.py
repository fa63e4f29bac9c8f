"""Python's values as the library takes them: bytes, milliseconds, modes and options."""

from __future__ import annotations

import math
import operator
import os
import sys
from collections.abc import Callable
from typing import TypeAlias

from . import _native
from ._errors import Error

PathArgument: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Audit: TypeAlias = Callable[[str, Error], object]
Progress: TypeAlias = Callable[[int, int], object]

FOREVER = -1
NO_LIMIT = 2**64 - 1
_CENTURY = 100 * 365 * 24 * 3600

# The library takes UTF-8 on Windows, where the old code pages would give it other names.
if sys.platform == "win32" and sys.getfilesystemencoding() != "utf-8":
    raise ImportError("cubby: file names must be UTF-8; unset PYTHONLEGACYWINDOWSFSENCODING")


def milliseconds(timeout: float | None, name: str = "timeout") -> int:
    """Rounds up, so that a short timeout never becomes "do not wait"."""
    if timeout is None:
        return FOREVER
    if isinstance(timeout, bool) or not isinstance(timeout, (int, float)):
        raise TypeError(f"cubby: {name} must be seconds or None, not {type(timeout).__name__}")
    if not timeout >= 0:
        raise ValueError(f"cubby: {name} must be 0 or more, or None for ever, not {timeout!r}")
    return FOREVER if timeout > _CENTURY else math.ceil(timeout * 1000)


def entry_name(name: str | bytes, key: PathArgument | None) -> bytes:
    if key is not None:
        name = _native.name_with_key(os.fsencode(name), os.fsencode(key))
    return os.fsencode(name)


def mode_bits(permissions: int | None) -> int:
    """Refuses 0, which the library reads as the default mode and not as "no access"."""
    if permissions is None:
        return 0
    if not 0 < operator.index(permissions) <= 0o7777:
        raise ValueError(f"cubby: permissions must be 0o1 to 0o7777, not {permissions:#o}")
    return operator.index(permissions)


def limit(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"cubby: {name} must be 0 or more, not {value}")
    return min(operator.index(value), NO_LIMIT)


def slot_count(slots: int, shared: bool) -> int:
    if isinstance(slots, bool) or not isinstance(slots, int):
        raise TypeError(f"cubby: slots must be an integer or None, not {type(slots).__name__}")
    if not 1 <= slots <= _native.SLOTS_MAX:
        raise ValueError(f"cubby: slots must be 1 to {_native.SLOTS_MAX}, not {slots}")
    if shared:
        raise ValueError("cubby: give shared or slots, not both")
    return slots


def bit(flag: int, wanted: bool) -> int:
    return flag if wanted else 0


def confinement_options(
    strict: bool,
    cross_mounts: bool,
    follow_symlinks: bool,
    follow_allowed: bool,
    portable_names: bool,
    audit: Audit | None,
) -> _native.Handle:
    # Check audit now, or the mistake would show only at the first refusal.
    if audit is not None and not callable(audit):
        raise TypeError(f"cubby: audit must be callable, not {type(audit).__name__}")
    flags = (
        bit(_native.OPTION_STRICT, strict)
        | bit(_native.OPTION_CROSS_MOUNTS, cross_mounts)
        | bit(_native.OPTION_FOLLOW_SYMLINKS, follow_symlinks)
        | bit(_native.OPTION_FOLLOW_ALLOWED, follow_allowed)
        | bit(_native.OPTION_PORTABLE_NAMES, portable_names)
    )
    return _native.options_new(flags, audit, None)

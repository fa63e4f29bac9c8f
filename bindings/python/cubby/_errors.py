"""The library's errors and warnings as Python's. The extension calls make_error and warn."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from types import FrameType

from ._errno import python_errno, strerror
from ._report import Item


class Error(OSError):
    """A failure in libcubby. It is also the built-in for its errno, such as PermissionError."""

    reason: str = "system"
    """cubby's own cause, such as "squatted" or "symlink"."""
    exit_status: int | None = None
    """The status of a server that ended before it listened."""
    items: Sequence[Item] = ()
    """The whole report of a Root.clean that could not remove everything."""
    _message = ""

    def __str__(self) -> str:
        return self._message or super().__str__()

    def __reduce__(self) -> tuple[object, ...]:
        if not self._message:
            return type(self), self.args, self.__dict__
        # The class was made at run time, so pickle cannot find it by name.
        return make_error, (self.errno, self.reason, self.filename, self._message), self.__dict__


class BusyError(Error, TimeoutError):
    """Contention: what was waited for did not come within the timeout, even one of zero."""


class InvalidError(Error, ValueError):
    """A bad argument or setting."""


class RefusedError(Error):
    """A path or its content was refused, as opposed to a fault of the system."""


class CubbyWarning(RuntimeWarning):
    """Something that did not stop the call, but that its user should know."""

    reason: str = "system"
    filename: str | None = None


_REFUSALS = (
    "escape",
    "symlink",
    "mount",
    "special",
    "hardlink",
    "unportable",
    "denied",
    "digest",
    "limit",
)
_BASE_CLASSES: dict[str, type[Error]] = {
    "busy": BusyError,
    "invalid": InvalidError,
    **dict.fromkeys(_REFUSALS, RefusedError),
}
_combined: dict[tuple[type, type], type[Error]] = {}

# Make tracebacks show cubby.Error, not cubby._errors.Error.
for _class in (Error, BusyError, InvalidError, RefusedError, CubbyWarning):
    _class.__module__ = "cubby"


def _class_for(base: type[Error], code: int) -> type[Error]:
    builtin = type(OSError(code, ""))
    if issubclass(base, builtin):
        return base
    bases = base, builtin
    if bases not in _combined:
        shown = builtin if base is Error else base
        _combined[bases] = type(shown.__name__, bases, {"__module__": shown.__module__})
    return _combined[bases]


def make_error(
    code: int, reason: str, path: str | None, message: str, exit_status: int = -1
) -> Error:
    code = python_errno(code)
    error = _class_for(_BASE_CLASSES.get(reason, Error), code)(code, strerror(code))
    error.filename = path or None
    error.reason = reason
    error.exit_status = exit_status if exit_status >= 0 else None
    error._message = message
    return error


def warn(error: Error) -> None:
    warning = CubbyWarning(str(error).replace("cubby: warning: ", "cubby: ", 1))
    warning.reason = error.reason
    warning.filename = error.filename

    # Attribute the warning to the first caller outside this package.
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(warning, stacklevel=level)

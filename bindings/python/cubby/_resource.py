"""What every object with a library handle has in common."""

from __future__ import annotations

import warnings
from typing import NoReturn, TypeVar

from . import _native

_Self = TypeVar("_Self", bound="Resource")


class Resource:
    __slots__ = ("__weakref__", "_handle", "_label")
    _handle: _native.Handle
    _label: object

    @property
    def closed(self) -> bool:
        return self._handle.closed

    def close(self) -> None:
        """Ends the object, even when this raises. Calling it again does nothing."""
        self._handle.close()

    def __enter__(self: _Self) -> _Self:
        if self._handle.closed:
            raise ValueError(f"cubby: {self!r} cannot be used again")
        return self

    def __exit__(self, *exception: object) -> None:
        self._handle.close()

    def __repr__(self) -> str:
        state = "closed " if self.closed else ""
        return f"<{state}cubby.{type(self).__name__} {self._label!r}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cubby: {self!r} cannot be copied or pickled")


class HeldResource(Resource):
    """A resource that other processes can see, so that leaving it to the collector is a bug."""

    __slots__ = ()

    def __del__(self) -> None:
        # _handle is missing if Ctrl-C interrupted __init__.
        handle = getattr(self, "_handle", None)
        if handle is not None and not handle.closed and not handle.inherited:
            warnings.warn(f"unclosed {self!r}", ResourceWarning, stacklevel=2)

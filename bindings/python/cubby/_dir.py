"""File access that stays beneath a directory."""

from __future__ import annotations

import operator
import os
from collections.abc import Generator
from contextlib import AbstractContextManager, closing
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._arguments import (
    NO_LIMIT,
    Audit,
    PathArgument,
    Progress,
    bit,
    confinement_options,
    limit,
    mode_bits,
)
from ._files import atomic_file, open_confined
from ._resource import Resource

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

FileType = Literal["file", "directory", "symlink", "fifo", "socket", "device"]

_TYPES: dict[int, FileType] = {
    _native.TYPE_FILE: "file",
    _native.TYPE_DIRECTORY: "directory",
    _native.TYPE_SYMLINK: "symlink",
    _native.TYPE_FIFO: "fifo",
    _native.TYPE_SOCKET: "socket",
    _native.TYPE_DEVICE: "device",
}
# read_bytes's default limit. Without one, a sparse file could exhaust memory.
_READ_BYTES = 1 << 30
_NO_ID = (1 << 32) - 1


class Stat(NamedTuple):
    """An entry itself, never what a symbolic link points to."""

    type: FileType
    permissions: int
    uid: int
    gid: int
    size: int
    links: int
    device: int
    inode: int
    mtime_ns: int


class Guarantees(NamedTuple):
    """What this system adds to "beneath the directory when resolved"."""

    kernel: bool
    bind_mounts: bool


def _stat(fields: _native.StatFields) -> Stat:
    kind, permissions, uid, gid, size, links, device, inode, seconds, nanoseconds = fields
    mtime_ns = seconds * 10**9 + nanoseconds
    return Stat(_TYPES[kind], permissions, uid, gid, size, links, device, inode, mtime_ns)


class Dir(Resource):
    """A trusted directory, in which untrusted relative paths can be used.

    A path that leaves it, or meets a symbolic link, a mount or a special file, raises RefusedError.
    Threads may share one.
    """

    __slots__ = ("_strict",)

    def __init__(
        self,
        path: PathArgument | int,
        *,
        cross_mounts: bool = False,
        follow_symlinks: bool = False,
        follow_allowed: bool = False,
        portable_names: bool = False,
        strict: bool = False,
        audit: Audit | None = None,
    ) -> None:
        """A descriptor stays the caller's. audit(operation, error) is called for each refusal."""
        options = confinement_options(
            strict, cross_mounts, follow_symlinks, follow_allowed, portable_names, audit
        )
        self._strict = strict
        if isinstance(path, int):
            self._label = path
            self._handle = _native.dir_open_fd(path, options)
        else:
            self._label = os.fsdecode(path)
            self._handle = _native.dir_open(os.fsencode(path), options)

    @staticmethod
    def _adopt(handle: _native.Handle, path: PathArgument, strict: bool) -> Dir:
        directory = Dir.__new__(Dir)
        directory._label = os.fsdecode(path)
        directory._strict = strict
        directory._handle = handle
        return directory

    @property
    def guarantees(self) -> Guarantees:
        flags = _native.dir_guarantees(self._handle)
        return Guarantees(
            kernel=bool(flags & _native.GUARANTEE_KERNEL),
            bind_mounts=bool(flags & _native.GUARANTEE_BIND_MOUNTS),
        )

    def subdir(self, path: PathArgument) -> Dir:
        """A Dir confined to a sub-directory, with this one's options and policy."""
        return self._adopt(
            _native.dir_open_sub(self._handle, os.fsencode(path)), path, self._strict
        )

    def open(
        self,
        path: PathArgument,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        *,
        permissions: int | None = None,
    ) -> IO[Any]:
        """The built-in open, for regular files. Text defaults to UTF-8, and a new file to 0600."""

        def opener(name: bytes, flags: int) -> int:
            return _native.file_open(self._handle, name, flags, mode_bits(permissions))

        return open_confined(opener, path, mode, buffering, encoding, errors, newline)

    def read_bytes(
        self, path: PathArgument, *, max_bytes: int | None = _READ_BYTES, sha256: str | None = None
    ) -> bytes:
        """A whole file, unless it is larger than max_bytes or has another digest than sha256."""
        most = NO_LIMIT if max_bytes is None else limit("max_bytes", max_bytes)
        digest = None if sha256 is None else os.fsencode(sha256)
        return _native.file_read(self._handle, os.fsencode(path), most, digest)

    def write_bytes(
        self,
        path: PathArgument,
        data: ReadableBuffer,
        *,
        permissions: int | None = None,
        replace: bool = True,
        sync: bool = True,
        edit: bool = False,
        in_place: bool = False,
    ) -> None:
        """Replaces path atomically. A symbolic link there is replaced, not followed.

        edit saves as an editor does: a new file is 0666 less the umask, a link that may be followed
        is written through, and a file that is read-only, hard-linked or a mount is refused.
        in_place is an edit that overwrites the last two, and is not atomic.
        """
        with self.writer(
            path, permissions=permissions, replace=replace, sync=sync, edit=edit, in_place=in_place
        ) as file:
            file.write(data)

    def writer(
        self,
        path: PathArgument,
        *,
        permissions: int | None = None,
        replace: bool = True,
        sync: bool = True,
        edit: bool = False,
        in_place: bool = False,
        encoding: str | None = None,
    ) -> AbstractContextManager[IO[Any]]:
        """write_bytes, streamed: the file appears when the `with` block ends normally."""
        flags = (
            bit(_native.WRITE_NO_REPLACE, not replace)
            | bit(_native.WRITE_NO_SYNC, not sync)
            | bit(_native.WRITE_EDIT, edit)
            | bit(_native.WRITE_IN_PLACE, in_place)
        )
        name, mode = os.fsencode(path), mode_bits(permissions)
        return atomic_file(lambda: _native.writer_open(self._handle, name, flags, mode), encoding)

    def stat(self, path: PathArgument) -> Stat:
        """Describes the entry itself, even a symbolic link or a special file."""
        return _stat(_native.dir_stat(self._handle, os.fsencode(path)))

    def readlink(self, path: PathArgument) -> str:
        """The text of a symbolic link, which is as untrusted as any other path."""
        return _native.dir_readlink(self._handle, os.fsencode(path))

    def listdir(self, path: PathArgument = ".") -> list[str]:
        """The names in a directory, unsorted."""
        with closing(_native.list_open(self._handle, os.fsencode(path))) as listing:
            return list(iter(lambda: _native.list_next_name(listing), None))

    def scandir(self, path: PathArgument = ".") -> Generator[tuple[str, Stat], None, None]:
        """Yields the name and status of each entry, unsorted."""
        return _entries(_native.list_open(self._handle, os.fsencode(path)))

    def find(
        self, path: PathArgument = ".", *, glob: str | bytes | None = None
    ) -> Generator[str, None, None]:
        """Yields the path of all that lies beneath path, unsorted, following no link.

        glob has gitignore's syntax, starts at path, and must match the entry itself.
        """
        pattern = () if glob is None else (os.fsencode(glob),)
        return _names(_native.list_find(self._handle, os.fsencode(path), *pattern))

    def mkdir(
        self, path: PathArgument, *, permissions: int | None = None, parents: bool = False
    ) -> None:
        """The default is 0700. With parents, a directory that exists is no error."""
        flags = bit(_native.MKDIR_PARENTS, parents)
        _native.dir_mkdir(self._handle, os.fsencode(path), flags, mode_bits(permissions))

    def chmod(self, path: PathArgument, permissions: int) -> None:
        """Sets the permissions of a directory, or of a regular file that has no other name."""
        bits = _below("permissions", permissions, 0o10000)
        _native.dir_chmod(self._handle, os.fsencode(path), bits)

    def unlink(self, path: PathArgument) -> None:
        """Removes anything but a directory."""
        _native.dir_unlink(self._handle, os.fsencode(path))

    def rmdir(self, path: PathArgument) -> None:
        """Removes an empty directory."""
        _native.dir_rmdir(self._handle, os.fsencode(path))

    def rmtree(self, path: PathArgument) -> None:
        """Removes path and all beneath it, following no link. A missing path is no error."""
        _native.dir_remove_tree(self._handle, os.fsencode(path))

    def rename(
        self,
        source: PathArgument,
        destination: PathArgument,
        *,
        to: Dir | None = None,
        replace: bool = True,
    ) -> None:
        """Moves source to destination, which is in `to` if that is given."""
        flags = bit(_native.RENAME_NO_REPLACE, not replace)
        _native.dir_rename(
            self._handle, os.fsencode(source), self._target(to), os.fsencode(destination), flags
        )

    def copy(
        self,
        source: PathArgument,
        destination: PathArgument,
        *,
        to: Dir | None = None,
        replace: bool = True,
        sync: bool = True,
        skip_unsafe: bool = False,
        skip_unreadable: bool = False,
        keep_links: bool = False,
        allow_hardlinks: bool = False,
        keep_times: bool = False,
        owner: tuple[int, int] | None = None,
        max_bytes: int | None = None,
        max_entries: int | None = None,
        max_depth: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Copies a file or a tree; destination names the copy itself, in `to` if that is given.

        skip_unsafe warns of each refused entry and carries on, and skip_unreadable of each that may
        not be read. keep_links copies links that stay inside the tree. owner is (uid, gid). A limit
        left at None is the library's. progress(entries, bytes) ends the copy by raising.
        """
        flags = (
            bit(_native.COPY_NO_REPLACE, not replace)
            | bit(_native.COPY_NO_SYNC, not sync)
            | bit(_native.COPY_SKIP_UNSAFE, skip_unsafe)
            | bit(_native.COPY_KEEP_LINKS, keep_links)
            | bit(_native.COPY_ALLOW_HARDLINKS, allow_hardlinks)
            | bit(_native.COPY_KEEP_TIMES, keep_times)
            | bit(_native.COPY_SKIP_UNREADABLE, skip_unreadable)
        )
        options = _native.options_new(bit(_native.OPTION_STRICT, self._strict), None, progress)
        for which, name, value in (
            (_native.LIMIT_BYTES, "max_bytes", max_bytes),
            (_native.LIMIT_ENTRIES, "max_entries", max_entries),
            (_native.LIMIT_DEPTH, "max_depth", max_depth),
        ):
            if value is not None:
                _native.options_set_limit(options, which, limit(name, value))
        if owner is not None:
            uid, gid = (_below("owner", number, _NO_ID) for number in owner)
            _native.options_set_owner(options, uid, gid)
        target = self._target(to)
        _native.dir_copy(
            self._handle, os.fsencode(source), target, os.fsencode(destination), flags, options
        )

    def _target(self, to: Dir | None) -> _native.Handle:
        if to is None:
            return self._handle
        if not isinstance(to, Dir):
            raise TypeError(f"cubby: to must be a cubby.Dir, not {type(to).__name__}")
        return to._handle


def _below(name: str, value: int, bound: int) -> int:
    if not 0 <= operator.index(value) < bound:
        raise ValueError(f"cubby: {name} must be from 0 to {bound - 1}, not {value}")
    return value


def _names(listing: _native.Handle) -> Generator[str, None, None]:
    with closing(listing):
        while (name := _native.list_next_name(listing)) is not None:
            yield name


def _entries(listing: _native.Handle) -> Generator[tuple[str, Stat], None, None]:
    with closing(listing):
        while (entry := _native.list_next_entry(listing)) is not None:
            yield entry[0], _stat(entry[1])

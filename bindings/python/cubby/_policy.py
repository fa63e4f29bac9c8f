"""The path policy: which paths are allowed, and opening those that are."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from . import _native
from ._arguments import Audit, PathArgument, bit, confinement_options, mode_bits
from ._dir import Dir
from ._files import open_confined

Verdict = Literal["allow", "deny", "reject"]
Rejection = Literal["empty", "nul", "escapes", "read-only"]

_VERDICTS: dict[int, tuple[Verdict, Rejection | None]] = {
    _native.VERDICT_ALLOW: ("allow", None),
    _native.VERDICT_DENY: ("deny", None),
    _native.VERDICT_READ_ONLY: ("deny", "read-only"),
    _native.VERDICT_REJECT_EMPTY: ("reject", "empty"),
    _native.VERDICT_REJECT_NUL: ("reject", "nul"),
    _native.VERDICT_REJECT_ESCAPES: ("reject", "escapes"),
}


class Decision(NamedTuple):
    """True only if the path is allowed. The fields are those that `cubby check` prints."""

    decision: Verdict
    reason: Rejection | None
    path: Path | None
    root: Path | None
    rel: Path | None

    def __bool__(self) -> bool:
        return self.decision == "allow"


def _each(paths: PathArgument | Iterable[PathArgument]) -> Iterable[bytes]:
    if isinstance(paths, (str, bytes, os.PathLike)):
        return [os.fsencode(paths)]
    return map(os.fsencode, paths)


class Policy:
    """Allows what is within an allowed root and that no rule denies. Threads may share one."""

    __slots__ = ("_handle", "_options", "_strict")

    def __init__(
        self,
        allow: PathArgument | Iterable[PathArgument] = (),
        *,
        deny: PathArgument | Iterable[PathArgument] = (),
        deny_glob: PathArgument | Iterable[PathArgument] = (),
        read_only: PathArgument | Iterable[PathArgument] = (),
        read_only_glob: PathArgument | Iterable[PathArgument] = (),
        base: PathArgument | None = None,
        allow_all: bool = False,
        check_disk: bool = False,
        cross_mounts: bool = False,
        follow_symlinks: bool = False,
        follow_allowed: bool = False,
        portable_names: bool = False,
        strict: bool = False,
        audit: Audit | None = None,
    ) -> None:
        """Roots are canonical absolute paths. A rule that cannot work is warned of here.

        Globs are gitignore patterns, from each allowed root. check_disk also warns of roots that
        are missing or behind a link. The options after it are Dir's, for open and open_dir.
        """
        self._strict = strict
        self._options = confinement_options(
            strict, cross_mounts, follow_symlinks, follow_allowed, portable_names, audit
        )
        self._handle = _native.policy_new(allow_all)
        for root in _each(allow):
            _native.policy_allow(self._handle, root)
        for rules, flags in (
            (deny, 0),
            (deny_glob, _native.RULE_GLOB),
            (read_only, _native.RULE_READ_ONLY),
            (read_only_glob, _native.RULE_READ_ONLY | _native.RULE_GLOB),
        ):
            for rule in _each(rules):
                _native.policy_restrict(self._handle, rule, flags)
        if base is not None:
            _native.policy_set_base(self._handle, os.fsencode(base))
        _native.policy_review(self._handle, bit(_native.REVIEW_DISK, check_disk), self._options)

    def decide(self, path: PathArgument, *, write: bool = False, on_disk: bool = False) -> Decision:
        """Decides on the string alone, or with on_disk as open would now. To use it, call open."""
        flags = bit(_native.CHECK_WRITE, write) | bit(_native.CHECK_DISK, on_disk)
        verdict, *texts = _native.policy_check(
            self._handle, os.fsencode(path), flags, self._options
        )
        normalised, root, rel = (None if text is None else Path(text) for text in texts)
        return Decision(*_VERDICTS[verdict], normalised, root, rel)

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
        """Decides, then opens as Dir.open would beneath the allowed root."""

        def opener(name: bytes, flags: int) -> int:
            bits = mode_bits(permissions)
            return _native.policy_open_file(self._handle, name, flags, bits, self._options)

        return open_confined(opener, path, mode, buffering, encoding, errors, newline)

    def open_dir(self, path: PathArgument) -> Dir:
        """Decides, then gives a Dir in which the rules still bind."""
        handle = _native.policy_open_dir(self._handle, os.fsencode(path), self._options)
        return Dir._adopt(handle, path, self._strict)

"""The reports of status, doctor and clean."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ._errno import python_errno

RunFields = tuple[int, str, str, str, str, int]
ItemFields = tuple[str, str, str, str, str, list[int], int, RunFields | None]


class Run(NamedTuple):
    """One run of a started server. What is not known is None. Later versions may add fields."""

    pid: int
    version: str | None
    key: str | None
    started: str | None
    """In UTC, as 2000-01-31T23:59:59Z."""
    ended: str | None
    exit_status: int | None


class Item(NamedTuple):
    """One row of a report. cubby_root_status(3) lists the words. Later versions may add fields."""

    kind: str
    name: str
    state: str
    path: Path | None
    detail: str
    """A sentence that is safe to print, or empty."""
    holders: tuple[int, ...]
    """Process ids, as far as the system tells."""
    errno: int | None
    """Set if something is wrong with this item."""
    run: Run | None = None
    """For a socket, its started server; for a log, the last one that ended."""


def _run(fields: RunFields) -> Run:
    pid, version, key, started, ended, status = fields
    known_status = None if status < 0 else status
    return Run(pid, version or None, key or None, started or None, ended or None, known_status)


def _item(fields: ItemFields) -> Item:
    kind, name, state, path, detail, holders, code, run = fields
    where = Path(path) if path else None
    known_run = None if run is None else _run(run)
    errno = python_errno(code) or None
    return Item(kind, name, state, where, detail, tuple(holders), errno, known_run)


def items(rows: list[ItemFields]) -> list[Item]:
    return [_item(row) for row in rows]

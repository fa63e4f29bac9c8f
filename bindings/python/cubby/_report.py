"""The reports of status, doctor and clean."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

ItemFields = tuple[str, str, str, str, str, list[int], int]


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


def items(rows: list[ItemFields]) -> list[Item]:
    return [
        Item(kind, name, state, Path(path) if path else None, detail, tuple(holders), code or None)
        for kind, name, state, path, detail, holders, code in rows
    ]

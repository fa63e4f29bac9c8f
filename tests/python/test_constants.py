"""bindings/constants.h, the one list of constants that both bindings export."""

import re
from pathlib import Path

import pytest

import cubby

TOP = Path(__file__).resolve().parents[2]
NOT_INTEGERS = {"H", "VERSION", "CHECKED"}


def names_in(path: str, pattern: str) -> set[str]:
    code = re.sub(r"/\*.*?\*/", "", (TOP / path).read_text("utf-8"), flags=re.DOTALL)
    names = set(re.findall(pattern, code, re.MULTILINE))
    assert names, f"{path} has no match for {pattern}"
    return names


def listed() -> set[str]:
    return names_in("bindings/constants.h", r"\bCONSTANT\(([A-Z0-9_]+)\)")


def test_the_list_has_every_constant_of_the_header() -> None:
    assert listed() == names_in("include/cubby.h", r"\bCUBBY_(\w+)") - NOT_INTEGERS


def test_the_extension_exports_the_list() -> None:
    exported = {name for name, value in vars(cubby._native).items() if isinstance(value, int)}
    assert exported == listed()


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("bindings/python/cubby/_native.pyi", r"^(\w+): int$"),
        ("bindings/node/lib/native.d.ts", r"'([A-Z0-9_]+)'"),
    ],
)
def test_the_types_declare_only_listed_constants(path: str, pattern: str) -> None:
    """Otherwise code that passes the type checker would read a constant that is not there."""
    assert names_in(path, pattern) <= listed()

"""One build of the extension serves every Python, whichever's headers it was compiled with."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, TOP, run

OLDEST, NEWEST = "3.10", "3.15"
SOURCES = sorted((TOP / "bindings/python/src").glob("*.c"))
# These Pythons are not built with the sanitizer that this one may have preloaded.
pytestmark = pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="needs a plain libcubby")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def interpreter(version: str) -> str:
    return output_of(TOP / "tools/runtime", f"python{version}")


def build(headers: str, place: Path) -> None:
    find = "import sysconfig; print(sysconfig.get_path('include'))"
    package = shutil.copytree(TOP / "bindings/python/cubby", place / "cubby")
    output_of(
        *shlex.split(os.environ.get("CC", "cc")),
        *["-std=c11", "-shared", "-fPIC", "-Wall", "-Werror", "-o", package / "_native.abi3.so"],
        *["-I", TOP / "include", "-I", TOP / "bindings"],
        *["-isystem", output_of(interpreter(headers), "-c", find)],
        *[*SOURCES, COMMAND.parents[1] / "lib/libcubby.a"],
        *output_of("pkg-config", "--libs", "libbsd", "libmd", "libutf8proc").split(),
    )


# 3.12's headers are those whose Py_RETURN_NONE ignores Py_LIMITED_API.
@pytest.mark.parametrize(
    ("headers", "versions"),
    [(NEWEST, [OLDEST, "3.11"]), ("3.12", [OLDEST, "3.11"]), (OLDEST, [NEWEST])],
)
def test_every_call_works_on_another_python(
    headers: str, versions: list[str], tmp_path: Path
) -> None:
    build(headers, tmp_path)
    for version in versions:
        command = [interpreter(version), "-X", "dev", Path(__file__).with_name("every_call.py")]
        result = run(command, env={**os.environ, "PYTHONPATH": str(tmp_path)})
        assert (result.returncode, result.stderr) == (0, ""), f"on {version}: {result.stderr}"


def test_no_format_needs_py_ssize_t_clean() -> None:
    """binding.h says why. The compiler refuses the macros that it lists, but reads no format."""
    assert [path.name for path in SOURCES if re.search(r'"[^"\s]*\w#', path.read_text())] == []

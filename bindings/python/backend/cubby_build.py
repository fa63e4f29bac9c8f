"""A PEP 517 backend on the standard library alone: compiles libcubby and the extension together.

As a script, it writes the wheel to the directory that it is given. It honours CC, CPPFLAGS, CFLAGS,
LDFLAGS, PKG_CONFIG, JOBS and SOURCE_DATE_EPOCH.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BINDING = Path(__file__).resolve().parent.parent
# An sdist carries its own copy of the library.
VENDORED = "libcubby"
TOP = BINDING / VENDORED if (BINDING / VENDORED).is_dir() else BINDING.parent.parent
OLDEST_PYTHON = (3, 10)
OLDEST_ZIP_TIME = 315532800


def _version() -> str:
    header = TOP / "include/cubby.h"
    if not header.is_file():
        sys.exit(f"libcubby: {header} is missing; build from cubby's whole source tree")
    match = re.search(r'^#define CUBBY_VERSION "(.+)"', header.read_text("utf-8"), re.MULTILINE)
    if match is None:
        sys.exit(f"libcubby: {header} does not define CUBBY_VERSION")
    return match[1]


def _metadata() -> bytes:
    fields = [
        "Metadata-Version: 2.1",
        "Name: libcubby",
        f"Version: {_version()}",
        "Summary: Private per-user locks, flags and sockets, and confined file access",
        "Requires-Python: >={}.{}".format(*OLDEST_PYTHON),
        "Classifier: Operating System :: POSIX",
        "Classifier: Typing :: Typed",
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*fields, "", ""]).encode() + (TOP / "docs/python.md").read_bytes()


def _tag() -> str:
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform().lower())
    return "cp{}{}-abi3-{}".format(*OLDEST_PYTHON, platform)


def _timestamp() -> int:
    return max(int(os.environ.get("SOURCE_DATE_EPOCH") or 0), OLDEST_ZIP_TIME)


def _words(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable) or default)


def _run(command: list[str], advice: str) -> str:
    try:
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    except OSError as error:
        sys.exit(f"libcubby: cannot run {command[0]}: {error.strerror}; {advice}")
    except subprocess.CalledProcessError:
        sys.exit(f"libcubby: {command[0]} failed; {advice}")


def _bsd_flags(*which: str) -> list[str]:
    command = [*_words("PKG_CONFIG", "pkg-config"), *which, "libbsd", "libmd"]
    return shlex.split(_run(command, "install pkg-config, libbsd-dev and libmd-dev"))


def _compile(work: Path) -> list[str]:
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").is_file():
        sys.exit(f"libcubby: {headers}/Python.h is missing; install python3-dev")
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("libcubby: a free-threaded Python cannot load an abi3 extension")
    command = [*_words("CC", "cc"), "-std=c11", "-fPIC", "-fvisibility=hidden"]
    command += ["-D_GNU_SOURCE=1", "-D_FILE_OFFSET_BITS=64", f"-ffile-prefix-map={TOP}/="]
    command += [f"-I{TOP}/include", f"-I{TOP}/lib", f"-I{TOP}/bindings"]
    command += ["-isystem", str(headers)]
    if sys.platform == "linux":
        command += _bsd_flags("--cflags")
    elif sys.platform == "darwin":
        command += ["-D_DARWIN_C_SOURCE=1"]
    command += [*_words("CPPFLAGS"), *_words("CFLAGS", "-O2")]

    def compile_one(source: Path) -> str:
        output = str(work / f"{source.parent.name}-{source.stem}.o")
        _run([*command, "-c", "-o", output, str(source)], "building needs a C11 compiler")
        return output

    sources = sorted(TOP.glob("lib/*/*.c")) + sorted(BINDING.glob("src/*.c"))
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or os.cpu_count() or 1)) as pool:
        return list(pool.map(compile_one, sources))


def _link(objects: list[str], output: Path) -> None:
    command = [*_words("CC", "cc"), *_words("CFLAGS"), *_words("LDFLAGS"), "-o", str(output)]
    command += objects
    advice = "the linker's message is above"
    if sys.platform == "darwin":
        _run([*command, "-bundle", "-undefined", "dynamic_lookup"], advice)
        return
    command += ["-shared"]
    if sys.platform != "linux":
        _run([*command, "-lmd"], advice)
        return
    # With libbsd and libmd inside it, the wheel needs only the C library.
    static = ["-Wl,-Bstatic", *_bsd_flags("--libs"), "-Wl,-Bdynamic,--exclude-libs,ALL"]
    if subprocess.run(command + static, capture_output=True, check=False).returncode != 0:
        _run(command + _bsd_flags("--libs"), advice)
        print("libcubby: no static libbsd and libmd, so the wheel will load them", file=sys.stderr)


def _extension() -> bytes:
    with tempfile.TemporaryDirectory(prefix="libcubby-") as work:
        output = Path(work, "_native.abi3.so")
        _link(_compile(Path(work)), output)
        return output.read_bytes()


def _read(directory: Path, *patterns: str, prefix: str = "") -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in directory.glob(pattern))
    return {prefix + path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def _package() -> dict[str, bytes]:
    return _read(BINDING, "cubby/*.py", "cubby/*.pyi", "cubby/py.typed")


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("libcubby: building needs Python {}.{} or later".format(*OLDEST_PYTHON))
    stem = f"libcubby-{_version()}"
    wheel = f"Wheel-Version: 1.0\nGenerator: cubby_build\nRoot-Is-Purelib: false\nTag: {_tag()}\n"
    files = {
        **_package(),
        "cubby/_native.abi3.so": _extension(),
        f"{stem}.dist-info/METADATA": _metadata(),
        f"{stem}.dist-info/WHEEL": wheel.encode(),
    }
    record = f"{stem}.dist-info/RECORD"
    lines = [_record_line(name, content) for name, content in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()

    filename = f"{stem}-{_tag()}.whl"
    with zipfile.ZipFile(Path(wheel_directory, filename), "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, time.gmtime(_timestamp())[:6])
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return filename


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"libcubby-{_version()}"
    library = ["include/*.h", "lib/*/*.[ch]", "bindings/*.h", "docs/python.md"]
    files = {
        **_package(),
        **_read(BINDING, "pyproject.toml", "backend/*.py", "src/*.[ch]"),
        **_read(TOP, *library, prefix=f"{VENDORED}/"),
        "PKG-INFO": _metadata(),
    }
    filename = f"{stem}.tar.gz"
    with tarfile.open(Path(sdist_directory, filename), "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{stem}/{name}")
            member.size, member.mtime = len(content), _timestamp()
            archive.addfile(member, io.BytesIO(content))
    return filename


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: cubby_build.py DIRECTORY")
    os.makedirs(sys.argv[1], exist_ok=True)
    print(os.path.join(sys.argv[1], build_wheel(sys.argv[1])))

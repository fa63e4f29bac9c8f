"""Builds the extension and the `cubby` command, each with the library compiled in.

CUBBY_PREBUILT may name a directory from packaging/prebuild, whose files are then packed instead.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Command, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

BINDING = Path(__file__).resolve().parent
# An sdist carries its own copy of these files.
VENDORED = "libcubby"
VENDORED_FILES = ["include/*.h", "lib/*/*.[ch]", "cli/**/*.[ch]", "bindings/*.h", "docs/python.md"]
TOP = BINDING / VENDORED if (BINDING / VENDORED).is_dir() else BINDING.parent.parent
LIBRARIES = ["libutf8proc", *(["libbsd", "libmd"] if sys.platform == "linux" else [])]
PREBUILT = os.environ.get("CUBBY_PREBUILT")
FOR_WINDOWS = PREBUILT and Path(PREBUILT, "cubby.exe").is_file()
COMMAND = "cubby.exe" if FOR_WINDOWS else "cubby"

if sys.platform == "win32" and not PREBUILT:
    sys.exit("libcubby: on Windows there is only the wheel, which needs an x64 CPython with a GIL")


def read_version() -> str:
    header = TOP / "include/cubby.h"
    if not header.is_file():
        sys.exit(f"libcubby: {header} is missing; build from cubby's whole source tree")
    match = re.search(r'^#define CUBBY_VERSION "(.+)"', header.read_text("utf-8"), re.MULTILINE)
    if match is None:
        sys.exit(f"libcubby: {header} does not define CUBBY_VERSION")
    return match[1]


def ask_pkg_config(option: str) -> list[str]:
    command = [*shlex.split(os.environ.get("PKG_CONFIG") or "pkg-config"), option]
    try:
        return shlex.split(subprocess.check_output([*command, *LIBRARIES], text=True))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"libcubby: {error}; install pkg-config and the headers of {', '.join(LIBRARIES)}")


class BuildNative(build_ext):
    """Compiles the library once, for the extension and for the command that lies beside it."""

    def get_ext_filename(self, fullname: str) -> str:
        name = Path(super().get_ext_filename(fullname))
        return str(name.with_name("_native.pyd") if FOR_WINDOWS else name)

    def build_extension(self, ext: Extension) -> None:
        extension = Path(self.get_ext_fullpath(ext.name))
        extension.parent.mkdir(parents=True, exist_ok=True)
        if PREBUILT:
            shutil.copy(Path(PREBUILT, extension.name), extension)
            shutil.copy(Path(PREBUILT, COMMAND), extension.parent)
            if Path(PREBUILT, "notices").is_dir():
                shutil.copytree(Path(PREBUILT, "notices"), extension.parent / "notices")
            return
        if sysconfig.get_config_var("Py_GIL_DISABLED"):
            sys.exit("libcubby: a free-threaded Python cannot load an abi3 extension")
        library = self.compile_all(TOP, "lib/*/*.c")
        objects = self.compile_all(BINDING, "src/*.c") + library
        libs = self.system_libraries()
        self.compiler.link_shared_object(objects, str(extension), extra_postargs=libs)
        objects = self.compile_all(TOP, "cli/**/*.c") + library
        libs = shlex.split(f"{os.environ.get('CFLAGS', '')} {os.environ.get('LDFLAGS', '')}") + libs
        self.compiler.link_executable(objects, "cubby", str(extension.parent), extra_postargs=libs)

    def compile_all(self, directory: Path, pattern: str) -> list[str]:
        flags = ["-std=c11", "-fvisibility=hidden", f"-ffile-prefix-map={TOP}/="]
        flags += ["-D_GNU_SOURCE=1", "-D_FILE_OFFSET_BITS=64"]
        flags += [f"-I{TOP / name}" for name in ("include", "lib", "cli", "bindings")]
        flags += ["-isystem", sysconfig.get_path("include")]
        flags += ask_pkg_config("--cflags")
        if sys.platform == "darwin":
            flags += ["-D_DARWIN_C_SOURCE=1"]

        def compile_one(source: Path) -> str:
            (output,) = self.compiler.compile([str(source)], self.build_temp, extra_preargs=flags)
            return str(output)

        sources = [path for path in directory.glob(pattern) if path.parent.name != "windows"]
        with ThreadPoolExecutor(int(os.environ.get("JOBS") or os.cpu_count() or 1)) as pool:
            return list(pool.map(compile_one, sorted(sources)))

    def system_libraries(self) -> list[str]:
        libs = ask_pkg_config("--libs")
        if sys.platform != "linux":
            return libs if sys.platform == "darwin" else [*libs, "-lmd"]
        # With the libraries inside it, the wheel needs only the C library.
        for archive in (f"{name}.a" for name in LIBRARIES):
            query = [*self.compiler.linker_exe, f"-print-file-name={archive}"]
            if not os.path.isabs(subprocess.check_output(query, text=True)):
                print(f"libcubby: no {archive}, so the libraries stay shared", file=sys.stderr)
                return libs
        return ["-Wl,-Bstatic", *libs, "-Wl,-Bdynamic,--exclude-libs,ALL"]


class BuildCommand(Command):
    """Puts the command itself on the PATH, where an entry point would put a Python script."""

    def initialize_options(self) -> None:
        self.build_dir = ""

    def finalize_options(self) -> None:
        self.build_dir = self.get_finalized_command("build").build_scripts

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        self.run_command("build_ext")
        extension = self.get_finalized_command("build_ext").get_ext_fullpath("cubby._native")
        os.makedirs(self.build_dir, exist_ok=True)
        shutil.copy(Path(extension).with_name(COMMAND), self.build_dir)


class SdistWithLibrary(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        for source in (path for pattern in VENDORED_FILES for path in TOP.glob(pattern)):
            copy = Path(base_dir, VENDORED, source.relative_to(TOP))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)


setup(
    version=read_version(),
    long_description=(TOP / "docs/python.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    packages=["cubby"],
    package_data={"cubby": ["*.pyi", "py.typed"]},
    include_package_data=False,
    ext_modules=[Extension("cubby._native", [], py_limited_api=True)],
    scripts=["cubby"],
    cmdclass={"build_ext": BuildNative, "build_scripts": BuildCommand, "sdist": SdistWithLibrary},
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)

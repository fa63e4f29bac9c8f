"""Each way to install, with no network, into a virtual environment outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

import cubby
from support import TOP

TAKE_A_LOCK = """
import importlib.metadata, importlib.resources, os, sys, cubby
assert cubby.__file__.startswith(sys.prefix)
assert (importlib.resources.files("cubby") / "py.typed").is_file()
with cubby.Root("app") as root, root.lock("n", timeout=30):
    print(importlib.metadata.version("libcubby"), *os.listdir(root.path))
"""


def check(*command, cwd):
    """Runs without this suite's PYTHONPATH and sanitizer, and with the quickest compilation."""
    dropped = ("PYTHON", "PIP_", "LD_PRELOAD", "GIT_")
    environment = {name: text for name, text in os.environ.items() if not name.startswith(dropped)}
    environment |= {"CFLAGS": "-O0", "PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1"}
    # Debian keeps the wheels of setuptools here, so pip can set up its build environment.
    environment |= {"PIP_FIND_LINKS": "/usr/share/python-wheels"}
    environment |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PYTHON": sys.executable}
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True)


@pytest.fixture
def source(tmp_path):
    """What a source tarball holds of the binding: no git, and nothing built."""
    top = tmp_path / "a source tree"
    built = shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
    for part in ("include", "lib", "cli", "bindings/python", "packaging", "docs"):
        shutil.copytree(TOP / part, top / part, ignore=built)
    shutil.copy(TOP / "bindings/constants.h", top / "bindings")
    return top


def install_and_lock(requirement, directory):
    python = directory / "venv/bin/python"
    check(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=directory)
    check(sys.executable, "-m", "pip", "--python", python, "install", requirement, cwd=directory)
    assert check(python, "-c", TAKE_A_LOCK, cwd=directory) == f"{cubby.__version__} n.lock\n"
    command = python.with_name("cubby")
    assert check(command, "--version", cwd=directory) == f"cubby {cubby.__version__}\n"


def test_wheel(source, tmp_path):
    check("packaging/wheel", cwd=source)
    (wheel,) = source.glob(f"dist/libcubby-{cubby.__version__}-cp310-abi3-*.whl")
    install_and_lock(wheel, tmp_path)


def test_git_url(source, tmp_path):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "test"]):
        check("git", *identity, *step, cwd=source)
    install_and_lock(f"git+{source.as_uri()}#subdirectory=bindings/python", tmp_path)


def test_sdist(source, tmp_path):
    build = [sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", tmp_path]
    check(*build, cwd=source / "bindings/python")
    shutil.rmtree(source)
    install_and_lock(tmp_path / f"libcubby-{cubby.__version__}.tar.gz", tmp_path)


def test_extension_exports_only_its_entry_point(tmp_path):
    symbols = check("nm", "-D", "--defined-only", cubby._native.__file__, cwd=tmp_path)
    assert [line.split()[-1] for line in symbols.splitlines() if " T " in line] == [
        "PyInit__native"
    ]

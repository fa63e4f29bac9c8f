"""Every test gets a root of its own, and must leave no descriptor open."""

import gc
import os
import tempfile
from functools import partial
from pathlib import Path

import pytest

import cubby
from support import Locker, open_descriptors


@pytest.fixture(autouse=True)
def place(monkeypatch):
    for variable in [name for name in os.environ if name.startswith("CUBBY_")]:
        if not variable.startswith("CUBBY_TEST_"):
            monkeypatch.delenv(variable)
    # Shorter than tmp_path, so that sockets in it fit sun_path.
    with tempfile.TemporaryDirectory(prefix="cubby-") as directory:
        monkeypatch.setenv("CUBBY_PARENT", directory)
        before = open_descriptors()
        yield Path(directory)
        gc.collect()
        assert open_descriptors() <= before


@pytest.fixture
def root(place):
    with cubby.Root("app") as opened:
        yield opened


@pytest.fixture(params=["name", "file"])
def locker(request: pytest.FixtureRequest, root: cubby.Root, place: Path) -> Locker:
    if request.param == "name":
        return Locker(root.path / "n.lock", partial(root.lock, "n"), partial(root.lock_async, "n"))
    path = place / "data"
    return Locker(path, partial(cubby.lock_file, path), partial(cubby.lock_file_async, path))


@pytest.fixture
def tree(tmp_path):
    """A directory with a file, and a link to a file outside."""
    top = tmp_path.resolve() / "tree"
    (top / "sub").mkdir(parents=True)
    (top / "sub/file").write_bytes(b"inside")
    (tmp_path / "outside").write_bytes(b"outside")
    (top / "link").symlink_to("../outside")
    return top

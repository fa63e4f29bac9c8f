"""What tests/scenarios cannot say of searches, chmod and owners: iterators and bad arguments."""

import errno
import os
from pathlib import Path

import pytest

import cubby


def test_a_search_streams_and_gives_its_descriptors_back(tmp_path: Path) -> None:
    (tmp_path / "a/b/c").mkdir(parents=True)
    with cubby.Dir(tmp_path) as box:
        before = len(os.listdir("/dev/fd"))
        paths = box.find()
        assert [next(paths), next(paths)] == ["a", "a/b"]
        assert len(os.listdir("/dev/fd")) > before
        paths.close()
        assert len(os.listdir("/dev/fd")) == before
        with pytest.raises(ValueError, match="negation"):
            box.find(glob="!a")


def test_a_removed_directory_says_so(tmp_path: Path) -> None:
    (tmp_path / "gone").mkdir()
    with cubby.Dir(tmp_path / "gone") as box:
        (tmp_path / "gone").rmdir()
        with pytest.raises(cubby.Error) as caught:
            box.listdir()
    assert (caught.value.errno, caught.value.reason) == (errno.ENOENT, "stale")


def test_modes_and_owners_are_checked_and_set(tmp_path: Path) -> None:
    (tmp_path / "f").touch()
    owner = (61001, 61005) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    with cubby.Dir(tmp_path) as box:
        with pytest.raises(ValueError, match="permissions"):
            box.chmod("f", 1 << 32)
        with pytest.raises(ValueError, match="owner"):
            box.copy("f", "g", owner=(1 << 32, 0))
        box.copy("f", "g", owner=owner)
        assert (box.stat("g").uid, box.stat("g").gid) == owner

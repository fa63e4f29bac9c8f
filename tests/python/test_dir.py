"""Confined directories."""

import array
import gc
import hashlib
import json
import os
import signal
import warnings
import weakref
from pathlib import Path

import pytest

import cubby


@pytest.fixture
def box(tree):
    with cubby.Dir(tree) as opened:
        yield opened


def test_open_has_the_built_in_modes(box, tree):
    for mode, text in [("x", "long text"), ("w", "é"), ("a", "b")]:
        with box.open(Path("new"), mode) as file:
            file.write(text)
    with box.open("new", "r+b") as file:
        assert file.read() == "éb".encode()
        file.write(b"c")
    with box.open(b"new") as file:
        assert file.read() == "ébc"
    assert box.stat("new").permissions == 0o600
    with pytest.raises(FileExistsError):
        box.open("new", "x")
    with pytest.raises(FileNotFoundError):
        box.open("missing")


@pytest.mark.parametrize(
    "mistake",
    [{"encoding": "none"}, {"newline": "x"}, {"buffering": 0}, {"permissions": 0}, {"mode": "rw"}],
)
def test_bad_argument_to_open_empties_nothing(box, mistake):
    with pytest.raises((ValueError, LookupError)):
        box.open("sub/file", **{"mode": "w", **mistake})
    assert box.read_bytes("sub/file") == b"inside"


def test_integer_is_not_a_path(box):
    with pytest.raises(TypeError):
        box.open(0)


@pytest.mark.parametrize(
    ("path", "reason"),
    [("../outside", "escape"), ("/", "escape"), ("link", "symlink"), ("fifo", "special")],
)
def test_refusals_are_raised_and_audited(tree, path, reason):
    os.mkfifo(tree / "fifo")
    seen = []
    with cubby.Dir(
        tree, audit=lambda operation, error: seen.append((operation, error.reason))
    ) as d:
        with pytest.raises(cubby.RefusedError) as caught:
            d.open(path)
    assert caught.value.reason == reason
    assert seen == [("open", reason)]


def test_nul_does_not_cut_a_path_short(box):
    for call in (box.open, box.read_bytes, box.unlink, box.rmtree, box.stat):
        with pytest.raises(ValueError, match="null byte"):
            call("sub/file\0.txt")


def test_options(tree):
    (tree / "alias").symlink_to("sub/file")
    assert cubby.Dir(tree, follow_symlinks=True).read_bytes("alias") == b"inside"
    with pytest.raises(cubby.RefusedError) as caught:
        cubby.Dir(tree, portable_names=True).mkdir("NUL")
    assert caught.value.reason == "unportable"
    with pytest.raises(TypeError, match="callable"):
        cubby.Dir(tree, audit=[])


def test_mounts_are_crossed_only_on_request():
    with pytest.raises(cubby.RefusedError) as caught:
        cubby.Dir("/").listdir("dev")
    assert caught.value.reason == "mount"
    assert "null" in cubby.Dir("/", cross_mounts=True).listdir("dev")


def test_descriptor_stays_the_callers(tree):
    fd = os.open(tree, os.O_RDONLY)
    with cubby.Dir(fd) as box:
        os.close(fd)
        assert box.read_bytes("sub/file") == b"inside"
        assert box.guarantees.bind_mounts or not box.guarantees.kernel


def test_read_checks_size_and_digest(box):
    digest = hashlib.sha256(b"inside").hexdigest()
    assert box.read_bytes("sub/file", max_bytes=6, sha256=digest) == b"inside"
    assert box.read_bytes("sub/file", max_bytes=None) == b"inside"
    assert box.read_bytes("sub/file", max_bytes=2**64) == b"inside"
    for reason, bound in [("limit", {"max_bytes": 5}), ("digest", {"sha256": "0" * 64})]:
        with pytest.raises(cubby.RefusedError) as caught:
            box.read_bytes("sub/file", **bound)
        assert caught.value.reason == reason
    with pytest.raises(ValueError, match="max_bytes"):
        box.read_bytes("sub/file", max_bytes=-1)


def test_read_is_bounded_by_default(box, tree):
    os.truncate(tree / "sub/file", 2**30 + 1)
    with pytest.raises(cubby.RefusedError):
        box.read_bytes("sub/file")


def test_write_replaces_a_link_and_takes_any_buffer(box, tree):
    data = array.array("i", range(700_000))
    box.write_bytes("link", data, permissions=0o640, sync=False)
    assert box.read_bytes("link") == data.tobytes()
    assert box.stat("link").permissions == 0o640
    assert (tree / "../outside").read_bytes() == b"outside"
    with pytest.raises(FileExistsError):
        box.write_bytes("link", b"", replace=False)


@pytest.mark.parametrize("close_early", [False, True])
def test_writer_commits_only_when_its_block_succeeds(box, close_early):
    def write(failure):
        with box.writer("sub/file", encoding="utf-8") as file:
            json.dump([1], file)
            if close_early:
                file.close()
            if failure:
                raise failure

    with pytest.raises(KeyError):
        write(KeyError)
    assert (box.listdir("sub"), box.read_bytes("sub/file")) == (["file"], b"inside")
    write(None)
    assert box.read_bytes("sub/file") == b"[1]"


def test_entries(box, tree):
    odd = os.fsdecode(b"\xff")
    box.mkdir(f"a/{odd}", parents=True)
    assert box.listdir("a") == [odd]
    assert {name: status.type for name, status in box.scandir()} == {
        "a": "directory",
        "sub": "directory",
        "link": "symlink",
    }
    assert box.readlink("link") == "../outside"
    real = (tree / "sub/file").stat()
    assert box.stat("sub/file")[2:] == (
        *(real.st_uid, real.st_gid, 6, 1, real.st_dev, real.st_ino, real.st_mtime_ns),
    )
    with pytest.raises(FileExistsError):
        box.rename("sub/file", "link", replace=False)
    box.rename("sub/file", "moved", to=box.subdir("a"))
    assert (tree / "a/moved").is_file()
    box.rmdir("sub")
    box.unlink("link")
    box.rmtree("a")
    assert box.listdir() == []


def test_copy_between_directories(box, place):
    target, seen = cubby.Dir(place), []
    with pytest.raises(cubby.RefusedError):
        box.copy(".", "refused", to=target)
    with pytest.warns(cubby.CubbyWarning, match="link") as skipped:
        box.copy(".", "copy", to=target, skip_unsafe=True, progress=lambda *now: seen.append(now))
    assert skipped[0].filename == __file__
    assert target.listdir("copy") == ["sub"]
    assert target.read_bytes("copy/sub/file") == b"inside"
    assert seen[-1][1] == 6
    with pytest.raises(FileExistsError):
        box.copy("sub/file", "copy/sub/file", to=target, replace=False)
    with pytest.raises(TypeError, match=r"cubby\.Dir"):
        box.copy("sub", "x", to=place)


@pytest.mark.parametrize("bound", [{"max_bytes": 5}, {"max_entries": 1}, {"max_depth": 1}])
def test_copy_limits(box, bound):
    box.mkdir("sub/a/b/c", parents=True)
    with pytest.raises(cubby.RefusedError) as caught:
        box.copy("sub", "copy", **bound)
    assert caught.value.reason == "limit"


def test_exception_in_a_callback_ends_the_call(box, tree, place):
    def fail(*_):
        raise KeyError

    with pytest.raises(KeyError):
        box.copy("sub", "copy", progress=fail)
    with pytest.raises(KeyError):
        cubby.Dir(tree, audit=fail).open("link")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(cubby.CubbyWarning):
            box.copy(".", "copy", to=cubby.Dir(place), skip_unsafe=True)


def test_signal_ends_a_copy_that_has_no_progress_callback(box, tree):
    def interrupt(*_):
        # Keep ticking until the copy has begun to write.
        if len(os.listdir(tree)) == 2:
            signal.setitimer(signal.ITIMER_REAL, 0.0005)
        else:
            raise KeyboardInterrupt

    for number in range(2000):
        (tree / f"sub/{number}").touch()
    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        interrupt()
        with pytest.raises(KeyboardInterrupt):
            box.copy("sub", "copy")
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert len(list(tree.glob("copy/*"))) < 2000


def test_closing_during_a_call_lets_it_finish(box, tree):
    box.copy("sub", "copy", progress=lambda *_: box.close())
    assert (tree / "copy/file").read_bytes() == b"inside"
    with pytest.raises(ValueError, match="directory is closed"):
        box.stat("copy")


def test_audit_outlives_its_dir_in_a_subdir_and_is_collected_in_a_cycle(tree):
    class Owner(list):
        def audit(self, operation, error):
            self.append(error.reason)

    owner = Owner()
    owner.sub = cubby.Dir(tree, audit=owner.audit).subdir("sub")
    gc.collect()
    with pytest.raises(cubby.RefusedError):
        owner.sub.stat("../link")
    assert owner == ["escape"]
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None

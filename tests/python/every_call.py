"""Calls every function of the extension, many times, and checks what that does to references.

test_abi.py runs this on other Pythons, so it needs nothing but the package.
"""

import contextlib
import gc
import os
import sys
import tempfile
import warnings
from pathlib import Path

import cubby

ROUNDS = 20


def coordinate(top: Path) -> None:
    cubby.doctor("app", scope="boot", parent=top)
    with cubby.Root("app", parent=top) as root:
        with root.lock("n", key="k") as lock:
            lock.check()
            assert root.status()
            with contextlib.suppress(cubby.BusyError):
                root.lock("n", key="k", timeout=0)
            lock.abandon()
        assert root.clean(force=True)
        for _ in range(2):
            with root.once("n"):
                pass
        root.reset_once("n")
        root.lock("n", slots=2).release()
        with cubby.lock_file(top / "locked"), contextlib.suppress(cubby.BusyError):
            cubby.lock_file(top / "locked", timeout=0)
        with contextlib.suppress(FileNotFoundError):
            cubby.lock_file(top / "missing/locked")
        cubby.lock_file(top / "locked", close_on_fork=True).release()
        cubby._native.after_fork()
        assert root.set_flag("n")
        assert root.test_flag("n")
        root.wait_flag("n")
        root.clear_flag("n")
        with root.listen("n") as server, root.connect("n"), server.accept():
            assert server.fileno() >= 0
            assert root.socket_path("n").is_socket()
            server.drain()
            with contextlib.suppress(EOFError):
                server.accept()
        root.ensure("n", ["sleep", "60"], activate=True, env={"A": "1"}).close()
        root.stop("n", grace=0)
        assert any(item.run for item in root.status())
        root.log_path("n").unlink()
        assert root.write_spill("n", b"a\0b").read_bytes() == b"a\0b"
        root.remove_spill("n")
        root.open_spill().close()
        root.scratch().close()
    root.close()


def confine(top: Path) -> None:
    policy = cubby.Policy(top, deny=top / "denied", base=top, audit=lambda *_: None)
    assert policy.decide("a\0b").reason == "nul"
    assert policy.decide("file", write=True, on_disk=True)
    policy.open("file", "w").close()
    with policy.open_dir(".") as box, cubby.Dir(top) as other, other.subdir(".") as sub:
        with contextlib.suppress(cubby.RefusedError):
            box.read_bytes("../file")
        assert len(sub.guarantees) == 2
        box.mkdir("a/b", parents=True)
        box.write_bytes("a/file", b"a\0b", sync=False)
        box.open("a/file").close()
        (top / "a/link").symlink_to("file")
        assert box.readlink("a/link") == "file"
        box.copy("a", "c", sync=False, skip_unsafe=True, max_depth=9, progress=lambda *_: None)
        box.copy("a/file", "owned", sync=False, owner=(os.getuid(), os.getgid()))
        box.chmod("owned", 0o600)
        assert list(box.find("a"))
        box.unlink("owned")
        box.rename("c/file", "moved")
        assert (box.read_bytes("moved"), box.stat("moved").size) == (b"a\0b", 3)
        assert box.listdir("c") == [name for name, _ in box.scandir("c")]
        box.unlink("moved")
        box.rmdir("c/b")
        box.rmdir("c")
        box.rmtree("a")
    with contextlib.suppress(cubby.Error):
        cubby.Dir(2**30)


def work(top: Path) -> None:
    coordinate(top)
    confine(top)
    gc.collect()


def functions_missed(top: Path) -> set[str]:
    missed = {name for name, value in vars(cubby._native).items() if type(value) is type(len)}

    def note(_frame: object, event: str, function: object) -> None:
        if event == "c_call" and getattr(function, "__self__", None) is cubby._native:
            missed.discard(getattr(function, "__name__", ""))

    sys.setprofile(note)
    work(top)
    sys.setprofile(None)
    return missed


def references() -> list[int]:
    # Each unused entry of the method cache refers to None.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    return [sys.getrefcount(shared) for shared in (None, True, False, cubby._native.Handle)]


def main(top: Path) -> None:
    warnings.simplefilter("ignore", cubby.CubbyWarning)
    missed = functions_missed(top)
    assert not missed, f"add a call of {sorted(missed)} to {__file__}"

    before = references()
    for _ in range(ROUNDS):
        work(top)
    # The interpreter may move a count a little; a wrong call moves it in every round.
    drift = [now - then for now, then in zip(references(), before, strict=True)]
    assert max(map(abs, drift)) < ROUNDS / 2, f"None, True, False, Handle moved by {drift}"


with tempfile.TemporaryDirectory(prefix="cubby-") as directory:
    main(Path(directory).resolve())

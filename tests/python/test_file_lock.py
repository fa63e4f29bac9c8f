"""Locks on a file: what Python adds to the rows in tests/scenarios."""

import errno
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import pytest

import cubby
from support import PATIENCE, in_loop, waiting


def test_any_kind_of_path_names_the_file(place: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    path = place / os.fsdecode(b"d\xe4ta")
    monkeypatch.chdir(place)
    with cubby.lock_file(path) as lock:
        assert not lock.owner_died
        for other in (str(path), bytes(path), path.name):
            with pytest.raises(cubby.BusyError) as caught:
                cubby.lock_file(other, timeout=0)
            assert os.path.samefile(caught.value.filename, path)


@pytest.mark.parametrize("close_on_fork", [False, True])
@pytest.mark.parametrize(
    ("name", "kind", "code"),
    [
        ("missing/data", FileNotFoundError, errno.ENOENT),
        ("link", cubby.RefusedError, errno.ELOOP),
        ("fifo", cubby.RefusedError, errno.EACCES),
    ],
)
def test_a_failure_is_one_exception_and_no_warning(
    place: Path, name: str, kind: type[OSError], code: int, close_on_fork: bool
) -> None:
    (place / "link").symlink_to("target")
    os.mkfifo(place / "fifo")
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        with pytest.raises(kind) as caught:
            cubby.lock_file(place / name, close_on_fork=close_on_fork)
    assert (caught.value.errno, caught.value.filename, warned) == (code, str(place / name), [])


@pytest.mark.parametrize("call", [cubby.lock_file, cubby.lock_file_async])
@pytest.mark.parametrize(
    ("path", "timeout", "kind"),
    [
        ("", None, ValueError),
        ("a\0b", None, ValueError),
        (3, None, TypeError),
        ("a", -1, ValueError),
    ],
)
def test_bad_arguments_make_no_file(
    place: Path,
    monkeypatch: pytest.MonkeyPatch,
    call: Callable[..., object],
    path: object,
    timeout: int | None,
    kind: type[Exception],
) -> None:
    monkeypatch.chdir(place)
    with pytest.raises(kind):
        call(path, timeout=timeout)
    assert os.listdir(place) == []


def test_a_thread_waits_for_the_release(place: Path) -> None:
    held = cubby.lock_file(place / "data")
    with waiting(cubby.lock_file, place / "data", timeout=PATIENCE) as waiter:
        held.release()
        waiter.result().release()


def test_a_holder_that_replaced_its_file_can_lock_the_new_one(place: Path) -> None:
    path = place / "data"
    with cubby.lock_file(path, reentrant=True) as old:
        cubby.lock_file(path, reentrant=True).release()
        (place / "new").touch()
        os.replace(place / "new", path)
        with pytest.raises(cubby.Error, match="ESTALE"):
            old.check()
        with cubby.lock_file(path, reentrant=True, close_on_fork=True) as new:
            new.check()


@in_loop
async def test_a_collected_lock_warns_and_is_free(place: Path) -> None:
    with pytest.warns(ResourceWarning, match="unclosed <cubby.Lock"):
        await cubby.lock_file_async(place / "data")
    cubby.lock_file(place / "data", timeout=0).release()

"""Asking for a lock that one holds: re-entry where both calls allow it, and otherwise EDEADLK."""

import asyncio
import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cubby
from support import PATIENCE, Locker, in_loop, python, run, started, waiting

DEADLOCK = r"EDEADLK.*already holds"


@pytest.mark.parametrize("timeout", [None, 1, PATIENCE])
@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ({}, {}),
        ({}, {"shared": True}),
        ({"shared": True}, {}),
        ({"reentrant": True}, {}),
        ({}, {"reentrant": True}),
        ({"shared": True, "reentrant": True}, {"reentrant": True}),
    ],
)
def test_waiting_inside_ones_own_with_is_a_deadlock(
    locker: Locker, outer: dict[str, bool], inner: dict[str, bool], timeout: float | None
) -> None:
    with locker.lock(**outer) as lock:
        with pytest.raises(cubby.Error, match=DEADLOCK) as caught:
            locker.lock(timeout=timeout, **inner)
        lock.check()
    assert (caught.value.errno, caught.value.reason) == (errno.EDEADLK, "nested")
    assert caught.value.filename == str(locker.path)
    assert locker.is_free()


@pytest.mark.parametrize("timeout", [0, 0.01])
def test_a_short_try_inside_it_is_only_busy(locker: Locker, timeout: float) -> None:
    with locker.lock(), pytest.raises(cubby.BusyError):
        locker.lock(timeout=timeout)


def test_the_lock_is_known_through_another_root_and_only_by_its_own_key(root: cubby.Root) -> None:
    with root.lock("n", key="a"), cubby.Root("app") as same, cubby.Root("other") as other:
        with root.lock("n", key="b"), other.lock("n", key="a"), root.once("n", key="a"):
            with pytest.raises(cubby.Error, match=DEADLOCK):
                same.lock(b"n", key=Path("a"))


def test_a_file_is_known_by_any_of_its_names(place: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(place)
    os.symlink(".", "here")
    with cubby.lock_file("data"), cubby.lock_file("other"):
        os.link("data", "linked")
        monkeypatch.chdir("/")
        for name in ("data", "here/data", "linked"):
            with pytest.raises(cubby.Error, match=DEADLOCK):
                cubby.lock_file(place / name)


def test_a_turn_cannot_wait_for_itself(root: cubby.Root) -> None:
    with root.once("n"), pytest.raises(cubby.Error, match=DEADLOCK):
        root.once("n")
    assert not root.once("n")


def test_slots_deadlock_only_when_all_are_ones_own(root: cubby.Root) -> None:
    with root.lock("n", slots=2), root.lock("n", slots=2):
        with pytest.raises(cubby.Error, match=DEADLOCK):
            root.lock("n", slots=2)


def test_a_lock_released_early_can_be_asked_for_inside_its_with(locker: Locker) -> None:
    with locker.lock() as lock:
        lock.release()
        with locker.lock():
            assert not locker.is_free()


def test_a_lock_outside_any_with_is_waited_for(locker: Locker) -> None:
    """Another thread may have been given it to release."""
    held = locker.lock()
    with pytest.raises(cubby.BusyError):
        locker.lock(timeout=1)
    held.release()


def test_a_reader_reads_again_past_a_waiting_writer(locker: Locker) -> None:
    with locker.lock(shared=True) as outer, waiting(locker.lock) as writer:
        with locker.lock(shared=True, timeout=PATIENCE) as inner:
            outer.release()
            inner.check()
            assert not writer.done()
        writer.result().release()


@pytest.mark.parametrize("first", [0, 1, 2])
def test_a_reentrant_lock_is_held_until_its_last_release(locker: Locker, first: int) -> None:
    locks = [locker.lock(reentrant=True, shared=each, timeout=0) for each in (False, True, False)]
    for lock in locks[first:] + locks[:first]:
        with pytest.raises(cubby.BusyError):
            locker.lock(shared=True, timeout=0)
        lock.check()
        lock.release()
        lock.release()
        assert lock.closed
        with pytest.raises(ValueError, match="released"):
            lock.check()
    assert locker.is_free()


def test_reentry_takes_no_second_slot(root: cubby.Root) -> None:
    with root.lock("n", slots=2, reentrant=True), root.lock("n", slots=2, reentrant=True):
        root.lock("n", slots=2, timeout=0).release()


def test_another_thread_does_not_enter(locker: Locker) -> None:
    with locker.lock(reentrant=True), ThreadPoolExecutor(1) as pool:
        with pytest.raises(cubby.BusyError):
            pool.submit(locker.lock, reentrant=True, timeout=0).result()


@in_loop
async def test_a_task_enters_again_past_the_queue_and_its_children_do_not(locker: Locker) -> None:
    async with locker.lock_async(reentrant=True):
        child = await started(locker.lock_async(reentrant=True))
        async with locker.lock_async(reentrant=True):
            locker.lock(reentrant=True).release()
        with pytest.raises(cubby.Error, match=DEADLOCK):
            await locker.lock_async()
        assert not child.done()
    (await child).release()


@in_loop
async def test_a_lock_belongs_to_the_task_that_enters_its_with(locker: Locker) -> None:
    with await asyncio.create_task(locker.lock_async(reentrant=True)) as outer:
        (await locker.lock_async(reentrant=True, timeout=0)).release()
        outer.check()


def test_abandoning_inside_takes_effect_at_the_last_release(root: cubby.Root) -> None:
    with root.lock("n", reentrant=True) as outer:
        root.lock("n", reentrant=True).abandon()
        outer.check()
    with root.lock("n", reentrant=True) as outer, root.lock("n", reentrant=True) as inner:
        assert (outer.owner_died, inner.owner_died) == (True, False)


def test_a_collected_entry_counts_as_dying_but_leaves_the_others_held(root: cubby.Root) -> None:
    with root.lock("n", reentrant=True) as outer:
        with pytest.warns(ResourceWarning):
            root.lock("n", reentrant=True)
        outer.check()
    with root.lock("n", timeout=0) as lock:
        assert lock.owner_died


def test_a_removed_lock_is_not_entered_again(root: cubby.Root) -> None:
    lock = root.lock("n", reentrant=True)
    shutil.rmtree(root.path / "n.lock")
    for call in (lambda: root.lock("n", reentrant=True), lock.release):
        with pytest.raises(cubby.Error, match="ESTALE"):
            call()


def test_a_forked_child_owns_nothing_of_its_parents() -> None:
    source = """
        with root.lock("n", reentrant=True):
            if os.fork() == 0:
                for options in ({"reentrant": True, "timeout": 0}, {"timeout": 1}):
                    try:
                        root.lock("n", **options)
                    except cubby.BusyError:
                        print("busy")
                sys.exit()
            os.wait()
    """
    result = run(python(source))
    assert (result.stdout, result.stderr) == ("busy\nbusy\n", "")

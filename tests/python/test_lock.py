"""Locks and run-once: what Python adds to the rows in tests/scenarios."""

import errno
import math
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import cubby
from support import PATIENCE, python, run, running, waiting


@pytest.mark.parametrize(
    ("timeout", "code"), [(0, errno.EWOULDBLOCK), (1e-9, errno.ETIMEDOUT), (0.05, errno.ETIMEDOUT)]
)
def test_contention_is_a_timeout_error(root, timeout, code):
    start = time.monotonic()
    with root.lock("n"), pytest.raises(TimeoutError) as caught:
        root.lock("n", timeout=timeout)
    assert time.monotonic() - start >= timeout - 0.001
    assert (caught.value.errno, caught.value.reason) == (code, "busy")
    assert isinstance(caught.value, BlockingIOError) == (timeout == 0)


@pytest.mark.parametrize("timeout", [-1, -1e-9, math.nan, -math.inf, "5", True])
def test_bad_timeout(root, timeout):
    with pytest.raises((ValueError, TypeError), match="timeout must be"):
        root.lock("n", timeout=timeout)


@pytest.mark.parametrize("timeout", [None, math.inf, 10**400, 1e18, 3e9])
def test_long_timeout_waits(root, timeout):
    held = root.lock("n")
    with waiting(root.lock, "n", timeout=timeout) as waiter:
        held.release()
        waiter.result().release()


def test_threads_lose_no_update(root):
    count = 0

    def add(_):
        nonlocal count
        with root.lock("n", timeout=PATIENCE):
            seen = count
            time.sleep(0.0001)
            count = seen + 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(200)))
    assert count == 200


def test_collected_lock_warns_and_counts_as_dying(root):
    with pytest.warns(ResourceWarning, match="unclosed <cubby.Lock 'n'>"):
        root.lock("n")
    with root.lock("n", timeout=0) as lock:
        assert lock.owner_died


def test_exit_while_holding_counts_as_dying(root):
    assert run(python("lock = root.lock('n')")).returncode == 0
    with root.lock("n", timeout=0) as lock:
        assert lock.owner_died


def test_removed_lock_fails_check_and_release(root):
    lock = root.lock("n")
    lock.check()
    shutil.rmtree(root.path / "n.lock")
    for call in (lock.check, lock.release):
        with pytest.raises(cubby.Error) as caught:
            call()
        assert caught.value.errno == errno.ESTALE
    lock.release()
    with pytest.raises(ValueError, match="released"):
        lock.check()


def test_lock_object_serves_one_with(root):
    with root.lock("n") as lock:
        with pytest.raises(ValueError, match="serves one"), lock:
            pass
        lock.check()
    with pytest.raises(ValueError, match="serves one"), lock:
        pass


def test_waiter_and_holder_outlive_their_root(root):
    held = root.lock("n")
    with waiting(root.lock, "n", timeout=PATIENCE) as waiter:
        root.close()
        held.release()
        with waiter.result() as lock:
            lock.check()


@pytest.mark.parametrize(
    "wait",
    [
        "root.lock('n')",
        "root.wait_flag('n')",
        "root.connect('none', timeout=None)",
        "root.listen('n', timeout=None)",
        "root.listen('own').accept()",
        "root.once('n')",
        "root.reset_once('n')",
        "held = cubby.lock_file(root.path / 'f'); cubby.lock_file(root.path / 'f')",
        "asyncio.run(root.lock_async('n'))",
    ],
)
def test_ctrl_c_ends_a_wait(root, wait):
    # Another thread sends the signal, at the second poll: asyncio polls once before the wait.
    source = f"""
        import queue, threading
        polls = queue.SimpleQueue()

        def notice_poll(frame, event, function):
            if event == "c_call" and function.__name__ == "poll":
                polls.put(None)

        def interrupt():
            polls.get()
            polls.get()
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        sys.setprofile(notice_poll)
        {wait}
    """
    with root.lock("n"), root.listen("n"), root.once("n"):
        result = run(python(source))
    assert result.returncode == -signal.SIGINT
    assert "KeyboardInterrupt" in result.stderr


def test_turn_ends_by_release_or_commit(root):
    with root.once("n") as turn:
        turn.release()
    with root.once("n", timeout=0) as turn:
        assert turn
        turn.commit()
    assert not root.once("n", timeout=0)
    assert os.listdir(root.path) == ["n.done"]


@pytest.mark.parametrize("slots", [0, -1, 1025, 2**32 + 1, 2.0, "2", True])
def test_bad_slots(root: cubby.Root, slots: object) -> None:
    for call in (root.lock, root.lock_async):
        with pytest.raises((ValueError, TypeError), match="slots must be"):
            call("n", slots=slots)


def test_slots_cannot_be_shared(root: cubby.Root) -> None:
    with pytest.raises(ValueError, match="shared or slots"):
        root.lock("n", slots=2, shared=True)


def test_a_turn_cannot_wait_for_its_own_reset(root: cubby.Root) -> None:
    with root.once("n"), pytest.raises(cubby.Error, match="EDEADLK"):
        root.reset_once("n")


def test_busy_names_the_holder_even_after_many_tries_on_the_last_one(root: cubby.Root) -> None:
    def assert_held_by(pid: int) -> None:
        with pytest.raises(cubby.BusyError, match=rf"held by process {pid} \(.*python"):
            root.lock("n", timeout=0)

    source = "input()\nwith root.lock('n'):\n    print('held', flush=True)\n    input()"
    with running(python(source)) as other:
        with root.lock("n"):
            for _ in range(500):
                assert_held_by(os.getpid())
        print(file=other.stdin, flush=True)
        assert other.stdout.readline() == "held\n"
        assert_held_by(other.pid)

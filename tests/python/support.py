"""Helpers for tests that need other processes, threads or a count of descriptors."""

import asyncio
import contextlib
import functools
import os
import subprocess
import sys
import textwrap
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

import cubby

TOP = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("BUILD", TOP / "build"), "bin/cubby")
# Only a test that is already failing waits this long.
PATIENCE = 120


def python(source):
    """The command that runs source with `root` open."""
    preamble = "import asyncio, os, signal, sys, time, cubby\nroot = cubby.Root('app')\n"
    return [sys.executable, "-X", "dev", "-c", preamble + textwrap.dedent(source)]


def run(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


@contextlib.contextmanager
def running(command):
    """A process that is killed when the block ends."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def waiting(call, *arguments, **options):
    """Runs the call in a thread, and gives its future once the call has had to wait."""
    polled = threading.Event()

    def notice_poll(_frame, event, function):
        if event == "c_call" and function.__name__ == "poll":
            polled.set()

    def watched_call():
        sys.setprofile(notice_poll)
        return call(*arguments, **options)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(watched_call)
        eventually(lambda: polled.is_set() or future.done())
        assert not future.done(), f"it gave {future.result()!r} without waiting"
        yield future


def in_loop(test):
    @functools.wraps(test)
    def runner(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), PATIENCE), debug=False)

    return runner


async def started(coroutine):
    task = asyncio.create_task(coroutine)
    await asyncio.sleep(0)
    assert not task.done()
    return task


@dataclass
class Locker:
    """The calls for one lock, so that a test serves a name in a root and a file alike."""

    path: Path
    lock: Callable[..., cubby.Lock]
    lock_async: Callable[..., Awaitable[cubby.Lock]]

    def is_free(self) -> bool:
        try:
            self.lock(timeout=0).release()
        except cubby.BusyError:
            return False
        return True


def open_descriptors():
    return len(os.listdir("/dev/fd"))


def need_root():
    if os.geteuid() != 0:
        stop = pytest.fail if os.environ.get("CUBBY_TEST_NO_SKIP") == "1" else pytest.skip
        stop("skipped: needs root, to act as a second user")

"""A started server's life, as far as it is particular to Python. tests/scenarios has the rest."""

import asyncio
import errno
import fcntl
import mmap
import os
import shutil
import signal
import socket

import pytest

import cubby
from support import PATIENCE, waiting

SLEEP = ["sleep", str(PATIENCE)]


def test_drain_from_a_signal_handler_gives_the_queue_and_then_ends(root):
    with root.listen("n") as server, root.connect("n") as client:
        before = signal.signal(signal.SIGUSR1, lambda *_: server.drain())
        signal.raise_signal(signal.SIGUSR1)
        signal.signal(signal.SIGUSR1, before)
        with pytest.raises(FileNotFoundError):
            root.connect("n")
        with server.accept() as peer:
            peer.sendall(b"hi")
        assert client.recv(2) == b"hi"
        with pytest.raises(EOFError):
            server.accept()
    assert os.listdir(root.path) == []


def test_accept_learns_that_the_root_was_removed(root):
    server = root.listen("n")
    with waiting(server.accept, timeout=PATIENCE) as accept:
        shutil.rmtree(root.path)
        assert accept.exception().errno == errno.ESTALE
    with pytest.raises(cubby.Error):
        server.close()


def test_the_supervisor_keeps_no_lock_of_its_starter(root, tmp_path):
    path = tmp_path / "mapped"
    path.write_bytes(bytes(4096))
    with open(path, "r+b") as file, mmap.mmap(file.fileno(), 0):
        fcntl.flock(file, fcntl.LOCK_EX)
        root.ensure("n", SLEEP, activate=True).close()
    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    finally:
        root.stop("n", grace=0)


def test_start_and_stop_in_asyncio(root):
    async def start_and_stop():
        async with root.ensure_async("n", SLEEP, activate=True, server_version="1") as client:
            assert isinstance(client, socket.socket)
            (running,) = (item.run for item in root.status() if item.run)
        await root.stop_async("n", grace=0)
        return running

    running = asyncio.run(start_and_stop())
    (ended,) = (item.run for item in root.status())
    assert running == cubby.Run(ended.pid, "1", None, running.started, None, None)
    assert running.started <= ended.ended
    assert ended.exit_status > 128


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"env": {"A=B": "c"}}, ValueError),
        ({"env": {"": "c"}}, ValueError),
        ({"env": {"A": "\0"}}, ValueError),
        ({"env": {"A": 1}}, TypeError),
        ({"server_version": ""}, ValueError),
        ({"server_version": 1}, TypeError),
    ],
)
def test_bad_setting(root, options, error):
    with pytest.raises(error):
        root.ensure("n", ["true"], **options)
    assert os.listdir(root.path) == []

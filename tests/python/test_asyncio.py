"""The asynchronous forms: they leave the loop running, use no thread, and can be cancelled."""

import asyncio
import os
import sys
import threading

import pytest

import cubby
from support import PATIENCE, TOP, in_loop, open_descriptors, started


@in_loop
async def test_200_tasks_take_turns_without_a_thread(root):
    count, threads = 0, threading.active_count()

    async def add():
        nonlocal count
        async with root.lock_async("n"):
            seen = count
            await asyncio.sleep(0)
            count = seen + 1
            assert threading.active_count() == threads

    await asyncio.gather(*(add() for _ in range(200)))
    assert count == 200


@in_loop
async def test_timeout(root):
    with await root.lock_async("n"), pytest.raises(TimeoutError):
        await root.lock_async("n", timeout=0.01)


@pytest.mark.parametrize("turns", range(5))
@in_loop
async def test_cancelling_around_the_release_never_strands_the_lock(root, turns):
    async def hold():
        async with root.lock_async("n"):
            await asyncio.Event().wait()

    before = open_descriptors()
    with root.lock("n"):
        task = await started(hold())
    for _ in range(turns):
        await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert open_descriptors() == before
    with root.lock("n", timeout=0) as lock:
        assert not lock.owner_died


@in_loop
async def test_cancelled_writer_lets_readers_in_again(root):
    with root.lock("n", shared=True):
        writer = await started(root.lock_async("n"))
        writer.cancel()
        with pytest.raises(asyncio.CancelledError):
            await writer
        root.lock("n", shared=True, timeout=0).release()


def test_forgetting_to_await_warns_and_takes_nothing(root):
    with pytest.warns(RuntimeWarning, match="never awaited"):
        root.lock_async("n")
    assert os.listdir(root.path) == []


@in_loop
async def test_flag(root):
    waiter = await started(root.wait_flag_async("n"))
    root.set_flag("n")
    await waiter


@in_loop
async def test_once_passes_to_the_next_task_when_cancelled(root):
    done = []

    async def work(seconds):
        async with root.once_async("n") as turn:
            if turn:
                await asyncio.sleep(seconds)
                done.append(seconds)

    first = await started(work(PATIENCE))
    others = [await started(work(0)) for _ in range(5)]
    first.cancel()
    await asyncio.gather(*others)
    assert done == [0]


@in_loop
async def test_reset_waits_for_the_turn(root: cubby.Root) -> None:
    with root.once("n"):
        reset = await started(root.reset_once_async("n"))
    await reset
    with root.once("n", timeout=0) as turn:
        assert turn


@in_loop
async def test_streams(root):
    connecting = await started(root.connect_async("n", timeout=None))
    async with root.listen_async("n") as server, server.accept_async() as peer:
        reader, writer = await asyncio.open_unix_connection(sock=await connecting)
        await asyncio.get_running_loop().sock_sendall(peer, b"hello\n")
        assert await reader.readline() == b"hello\n"
        writer.close()
        await writer.wait_closed()


@in_loop
async def test_several_tasks_accept_until_the_server_closes(root):
    with root.listen("n") as server:
        accepts = [await started(server.accept_async()) for _ in range(2)]
        with root.connect("n"):
            (served,), (left,) = await asyncio.wait(accepts, return_when=asyncio.FIRST_COMPLETED)
        served.result().close()
    with pytest.raises(ValueError, match="server is closed"):
        await left


@in_loop
async def test_ensure():
    command = [sys.executable, TOP / "docs/examples/daemon.py", "serve"]
    loop = asyncio.get_running_loop()
    with cubby.Root("example") as root:
        async with root.ensure_async("daemon", command) as server:
            await loop.sock_sendall(server, b"stop\n")
            assert (await loop.sock_recv(server, 100)).endswith(b" stop\n")

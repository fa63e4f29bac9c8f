"""The tasks of one event loop queue for a lock."""

import asyncio
import errno
import gc
import weakref
from pathlib import Path

import pytest

import cubby
from support import PATIENCE, Locker, in_loop, open_descriptors, started


async def note_turn(locker: Locker, served: list[int], number: int, **options: object) -> None:
    async with locker.lock_async(**options):
        served.append(number)
        await asyncio.sleep(0)


@in_loop
async def test_a_task_that_asks_again_at_once_does_not_starve_another(locker: Locker) -> None:
    served: list[int] = []

    async def loop(number: int) -> None:
        for _ in range(3):
            await note_turn(locker, served, number)

    await asyncio.gather(loop(0), loop(1))
    assert served == [0, 1] * 3


@in_loop
async def test_a_crowd_costs_the_descriptors_of_one_and_is_served_in_order(locker: Locker) -> None:
    served: list[int] = []
    with locker.lock():
        tasks = [await started(note_turn(locker, served, 0))]
        for_one = open_descriptors()
        tasks += [await started(note_turn(locker, served, n)) for n in range(1, 400)]
        assert open_descriptors() <= for_one + 1  # the first may have been between two polls
    await asyncio.gather(*tasks)
    assert served == list(range(400))


@in_loop
async def test_attempts_grow_with_the_tasks_and_not_with_their_square(
    root: cubby.Root, monkeypatch: pytest.MonkeyPatch
) -> None:
    steps: list[None] = []
    step = cubby._native.wait_step

    def counted(wait: cubby._native.Handle) -> tuple[int, int] | None:
        steps.append(None)
        return step(wait)

    async def take_turn() -> None:
        async with root.lock_async("n"):
            await asyncio.sleep(0.001)

    monkeypatch.setattr(cubby._native, "wait_step", counted)
    await asyncio.gather(*(take_turn() for _ in range(200)))
    assert 200 <= len(steps) < 200 * 10


@pytest.mark.parametrize("cancelled", [{0}, {2}, {0, 1}, {0, 1, 2, 3}])
@in_loop
async def test_cancelled_tasks_hold_nobody_up(locker: Locker, cancelled: set[int]) -> None:
    served: list[int] = []
    with locker.lock():
        tasks = [await started(note_turn(locker, served, n)) for n in range(5)]
        for number in cancelled:
            tasks[number].cancel()
    await asyncio.wait(tasks)
    assert served == sorted({0, 1, 2, 3, 4} - cancelled)


@pytest.mark.parametrize("turns", range(4))
@in_loop
async def test_a_task_cancelled_as_it_becomes_first_wakes_the_next(
    locker: Locker, turns: int
) -> None:
    served: list[int] = []
    with locker.lock():
        tasks = [await started(note_turn(locker, served, n)) for n in range(3)]
        tasks[0].cancel()
        for _ in range(turns):
            await asyncio.sleep(0)
        tasks[1].cancel()
    await asyncio.wait(tasks)
    assert served == [2]


@pytest.mark.parametrize(("timeout", "code"), [(0, errno.EWOULDBLOCK), (0.02, errno.ETIMEDOUT)])
@in_loop
async def test_a_task_in_the_middle_keeps_its_deadline(
    locker: Locker, timeout: float, code: int
) -> None:
    served: list[int] = []
    with locker.lock():
        first = await started(note_turn(locker, served, 0))
        hasty = asyncio.create_task(note_turn(locker, served, 1, timeout=timeout))
        last = await started(note_turn(locker, served, 2, timeout=PATIENCE))
        with pytest.raises(cubby.BusyError) as caught:
            await hasty
    await asyncio.gather(first, last)
    assert (caught.value.errno, served) == (code, [0, 2])


@in_loop
async def test_readers_in_a_row_share_and_do_not_pass_a_writer(locker: Locker) -> None:
    with locker.lock():
        asked = [await started(locker.lock_async(shared=each)) for each in (1, 1, 0, 1)]
    with await asked[0], await asked[1]:
        await asyncio.sleep(0.01)
        assert not asked[2].done()
    with await asked[2]:
        assert not asked[3].done()
    (await asked[3]).release()


@in_loop
async def test_tasks_fill_the_slots_and_no_more(root: cubby.Root) -> None:
    asked = [asyncio.create_task(root.lock_async("n", slots=3)) for _ in range(5)]
    held = [await task for task in asked[:3]]
    for task in asked[3:]:
        await asyncio.sleep(0.01)
        assert not task.done()
        held.pop(0).release()
        held.append(await task)
    for lock in held:
        lock.release()


@in_loop
async def test_other_slots_are_refused_without_waiting_in_the_queue(root: cubby.Root) -> None:
    with root.lock("n", slots=2), root.lock("n", slots=2):
        waiter = await started(root.lock_async("n", slots=2))
        with pytest.raises(cubby.InvalidError):
            await root.lock_async("n", slots=3)
    (await waiter).release()


@in_loop
async def test_a_crowd_for_run_once_costs_the_descriptors_of_one(root: cubby.Root) -> None:
    with root.once("n"):
        tasks = [await started(root.once_async("n"))]
        for_one = open_descriptors()
        tasks += [await started(root.once_async("n")) for _ in range(100)]
        assert open_descriptors() <= for_one + 1
    assert not any(await asyncio.gather(*tasks))


@in_loop
async def test_a_queued_path_does_not_follow_chdir(
    place: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(place)
    with cubby.lock_file("data"):
        tasks = [await started(cubby.lock_file_async("data")) for _ in range(2)]
        monkeypatch.chdir(tmp_path)
    for task in tasks:
        (await task).release()
    assert list(tmp_path.iterdir()) == []


def test_a_loop_that_is_dropped_leaves_no_waiter(locker: Locker) -> None:
    loop = asyncio.new_event_loop()
    loop.set_exception_handler(lambda *_: None)
    with locker.lock():
        tasks = [weakref.ref(loop.create_task(locker.lock_async())) for _ in range(3)]
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()
        gc.collect()
        assert [task() for task in tasks] == [None] * 3
    locker.lock(timeout=0).release()

"""A forked child never ends what its parent holds."""

import pytest

from support import python, run, running

HOLDING_EVERYTHING = """
    import gc

    def hold():
        with (
            root.lock("n") as lock,
            root.listen("n"),
            root.scratch() as scratch,
            root.once("n"),
            root.spill_writer("n") as file,
        ):
            file.write(b"buffered")
            if os.fork() == 0:
                yield
            assert os.wait()[1] == 0
            lock.check()
            for take in (root.lock, root.listen, root.once):
                try:
                    take("n", timeout=0)
                    sys.exit(f"the child let go of {take.__name__}")
                except cubby.BusyError:
                    pass
            root.connect("n").close()
            assert scratch.is_dir()
        assert root.spill_path("n").read_bytes() == b"buffered"
        print("intact")

    holder = hold()
    for _ in holder:
        CHILD
"""


@pytest.mark.parametrize(
    "child", ["sys.exit()", "holder.throw(SystemExit)", "holder.close(); gc.collect(); break"]
)
def test_child_leaves_the_parents_claims_alone(child):
    result = run(python(HOLDING_EVERYTHING.replace("CHILD", child)))
    assert (result.stdout, result.stderr) == ("intact\n", "")


def test_childs_collector_neither_warns_nor_releases():
    source = """
        lock, server = root.lock("n"), root.listen("n")
        if os.fork() == 0:
            del lock, server
            sys.exit()
        os.wait()
        with lock, server, root.connect("n"):
            try:
                root.lock("n", timeout=0)
            except cubby.BusyError:
                print("intact")
    """
    result = run(python(source))
    assert (result.stdout, result.stderr) == ("intact\n", "")


@pytest.mark.parametrize("block", ["root.once('n')", "root.spill_writer('n')"])
def test_child_cannot_commit(block):
    source = f"""
        with {block}:
            if os.fork() != 0:
                os.wait()
                sys.exit(str(os.listdir(root.path)))
    """
    child, parent = run(python(source)).stderr.splitlines()[-2:]
    assert child.startswith("RuntimeError: cubby: the object belongs to process")
    assert "n.done" not in parent
    assert "n.spill" not in parent


def test_child_takes_its_own_locks_through_an_inherited_root():
    source = """
        held = root.lock("n")
        if os.fork() == 0:
            with root.lock("n") as lock:
                print(lock.owner_died)
            sys.exit()
        held.release()
        os.wait()
        print(os.listdir(root.path))
    """
    assert run(python(source)).stdout == "False\n[]\n"


LOCKS = [
    "root.lock('n', %s)",
    "root.lock('n', slots=1, %s)",
    "cubby.lock_file(root.path / 'f', %s)",
]


def is_free_after_kill(source: str, lock: str) -> bool:
    """Runs source, which forks a child that prints a line, and kills the parent alone."""
    probe = f"""
        try:
            ({lock % "timeout=0"}).release()
        except cubby.BusyError:
            sys.exit(75)
    """
    with running(python(source)) as parent:
        assert parent.stdout.readline() == "child\n"
        assert run(python(probe)).returncode == 75
        parent.kill()
        parent.wait()
        status = run(python(probe)).returncode
        assert parent.communicate("") == ("ended\n", "")
    assert status in (0, 75)
    return status == 0


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize("close_on_fork", [False, True])
def test_child_keeps_a_killed_parents_lock_unless_it_is_closed_on_fork(
    lock: str, close_on_fork: bool
) -> None:
    source = f"""
        with {lock % f"close_on_fork={close_on_fork}"} as lock:
            if os.fork() != 0:
                signal.pause()
            assert lock.closed == {close_on_fork}
            print("child", flush=True)
            sys.stdin.read()
        print("ended")
    """
    assert is_free_after_kill(source, lock) == close_on_fork


@pytest.mark.parametrize("lock", LOCKS)
def test_a_child_forked_during_the_wait_does_not_keep_it_either(lock: str) -> None:
    source = f"""
        async def take():
            return await {lock.replace("(", "_async(", 1) % "close_on_fork=True"}

        held, loop = {lock % "close_on_fork=True"}, asyncio.new_event_loop()
        task = loop.create_task(take())
        loop.run_until_complete(asyncio.sleep(0))
        taken, tell = os.pipe()
        if os.fork() != 0:
            held.release()
            loop.run_until_complete(task)
            os.write(tell, b".")
            signal.pause()
        os.read(taken, 1)
        print("child", flush=True)
        sys.stdin.read()
        print("ended", flush=True)
        os._exit(0)
    """
    assert is_free_after_kill(source, lock)


def test_closing_on_fork_can_be_asked_for_on_reentry() -> None:
    source = """
        outer = root.lock("n", reentrant=True)
        root.lock("n", reentrant=True, close_on_fork=True).release()
        if os.fork() != 0:
            signal.pause()
        print("child", flush=True)
        sys.stdin.read()
        print("ended")
    """
    assert is_free_after_kill(source, LOCKS[0])

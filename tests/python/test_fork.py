"""A forked child never ends what its parent holds."""

import pytest

from support import python, run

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

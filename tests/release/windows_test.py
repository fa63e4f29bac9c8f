"""The installed wheel on Windows. windows.bats runs it, with a CUBBY_PARENT of its own."""

import asyncio
import contextlib
import errno
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

import cubby

COMMAND = Path(sys.executable).with_name("cubby.exe")
# A descriptor in text mode would change the line ends, and stop reading at Ctrl-Z.
BINARY = b"a\nb\r\n\x1a\0\xff"


@pytest.fixture
def root() -> Iterator[cubby.Root]:
    with cubby.Root("py") as opened:
        yield opened


@pytest.fixture
def folder() -> Path:
    return Path(tempfile.mkdtemp(dir=os.getcwd()))


@contextlib.contextmanager
def holder(name: str) -> Iterator[None]:
    """Another process holds the lock, and is killed when the block ends."""
    source = f"import cubby; held = cubby.Root('py').lock({name!r}); print(flush=True); input()"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", source], stdin=pipe, stdout=pipe) as process:
        assert process.stdout is not None
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()
            # A virtual environment's python.exe only starts the real one, which ends after it.
            process.stdout.read()


def test_the_root_follows_a_change_of_the_environment(
    folder: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CUBBY_PARENT", str(folder))
    with cubby.Root("app") as root:
        assert root.path.parent == folder
    assert [item for item in cubby.doctor("app") if item.errno] == []


@pytest.mark.parametrize(
    ("timeout", "builtin", "code"),
    [(0, BlockingIOError, errno.EWOULDBLOCK), (0.03, TimeoutError, errno.ETIMEDOUT)],
)
def test_contention_has_the_errno_and_the_class_that_python_has(
    root: cubby.Root, timeout: float, builtin: type[OSError], code: int
) -> None:
    with root.lock("busy"), pytest.raises(builtin) as caught:
        root.lock("busy", timeout=timeout)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, cubby.BusyError)
        assert error.errno == code
        assert "Unknown" not in str(error.strerror)


def test_errors_that_wine_cannot_cause_have_pythons_numbers() -> None:
    numbers = {"ELOOP": 114, "ENOTSUP": 129, "ECANCELED": 105, "ESTALE": 10070, "EDQUOT": 10069}
    for name, number in numbers.items():
        error = cubby._errors.make_error(number, "system", None, "message")
        assert error.errno == getattr(errno, name)


def test_readers_share_and_slots_are_counted(root: cubby.Root) -> None:
    with root.lock("r", shared=True), root.lock("r", shared=True, timeout=0):
        with pytest.raises(cubby.BusyError):
            root.lock("r", timeout=0)
    with root.lock("s", slots=2), root.lock("s", slots=2, timeout=0):
        with pytest.raises(cubby.BusyError):
            root.lock("s", slots=2, timeout=0)


def test_waiting_for_ones_own_lock_is_a_deadlock(root: cubby.Root) -> None:
    with root.lock("own"), pytest.raises(cubby.Error) as caught:
        root.lock("own", timeout=1)
    assert caught.value.errno == errno.EDEADLK
    assert caught.value.filename == str(root.path / "own.lock")


def test_the_command_finds_a_lock_busy_and_a_task_hears_of_the_death(root: cubby.Root) -> None:
    async def wait() -> bool:
        with holder("job"):
            command = [COMMAND, "lock", "job", "--app", "py", "--nowait", "--", "cmd", "/c", "exit"]
            assert subprocess.run(command, capture_output=True).returncode == 75
            task = asyncio.ensure_future(root.lock_async("job"))
            await asyncio.sleep(0)
            assert not task.done()
        with await task as lock:
            return lock.owner_died

    assert asyncio.run(wait())


def test_ctrl_c_ends_a_wait(root: cubby.Root) -> None:
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])

    def wait() -> None:
        timer.start()
        root.wait_flag("never")

    with pytest.raises(KeyboardInterrupt):
        wait()
    timer.join()


def test_a_file_is_one_lock_by_its_relative_and_its_absolute_path() -> None:
    with cubby.lock_file("data.lock"):
        with pytest.raises(cubby.BusyError):
            cubby.lock_file(Path("data.lock").absolute(), timeout=0.03)
        with pytest.raises(cubby.Error) as caught:
            cubby.lock_file("DATA.lock", timeout=1)
    assert caught.value.errno == errno.EDEADLK
    cubby.lock_file("data.lock", timeout=0).release()
    with pytest.raises(cubby.Error):
        cubby.lock_file("folder/")


def test_a_flag_has_one_winner_and_work_is_done_once(root: cubby.Root) -> None:
    assert [root.set_flag("ready"), root.set_flag("ready")] == [True, False]
    root.wait_flag("ready")
    with root.once("setup") as turn:
        assert turn
    assert not root.once("setup")


def test_spills_and_scratch_directories_are_files_that_python_can_use(root: cubby.Root) -> None:
    with root.open_spill() as spill:
        spill.write(BINARY)
        spill.seek(0)
        assert spill.read() == BINARY
        assert not os.get_inheritable(spill.fileno())
    assert root.write_spill("out", BINARY).read_bytes() == BINARY
    with root.scratch() as scratch:
        (scratch / "file").touch()
    assert not scratch.exists()


def test_a_directory_opens_files_as_open_does(folder: Path) -> None:
    name = "é𝄞"
    with cubby.Dir(folder) as directory:
        with directory.open(name, "wb") as file:
            file.write(BINARY)
        with directory.open(name, "a") as file:
            file.write("é\n")
        with directory.open(name, "r+b") as file:
            assert file.read() == (folder / name).read_bytes() == BINARY + "é\r\n".encode()
            file.truncate(1)
        assert directory.listdir() == [name]
        assert directory.stat(name).size == 1
        with pytest.raises(FileExistsError):
            directory.open(name, "x")


def test_a_bad_descriptor_is_an_error() -> None:
    for bad in -1, 1000, 2**31 - 1:
        with pytest.raises(cubby.Error) as caught:
            cubby.Dir(bad)
        assert caught.value.errno == errno.EBADF


def test_a_directory_copies_trees_and_refuses_paths_that_leave_it(folder: Path) -> None:
    with cubby.Dir(folder) as directory:
        directory.mkdir(Path("a/b"), parents=True)
        directory.write_bytes("a/b/file", BINARY)
        directory.copy("a", "c", max_bytes=1 << 32)
        assert directory.read_bytes(Path("c/b/file"), max_bytes=1 << 32) == BINARY
        for name in "..\\x", "C:\\x", "NUL", "a/b/file:stream":
            with pytest.raises(cubby.RefusedError):
                directory.write_bytes(name, b"")
        with pytest.raises(FileNotFoundError):
            directory.stat("none")


def test_a_policy_takes_and_gives_native_paths(folder: Path) -> None:
    policy = cubby.Policy(folder, deny_glob=".env")
    assert policy.decide(folder / "a/b")[2:] == (folder / "a/b", folder, Path("a/b"))
    with policy.open(folder / "file", "wb") as file:
        file.write(BINARY)
    assert (folder / "file").read_bytes() == BINARY
    with pytest.raises(PermissionError):
        policy.open(folder / ".ENV", "w")


@pytest.mark.parametrize("call", ["listen", "connect", "ensure", "stop", "socket_path", "log_path"])
def test_sockets_and_daemons_are_refused_with_a_sentence(root: cubby.Root, call: str) -> None:
    with pytest.raises(cubby.Error, match="Windows") as caught:
        getattr(root, call)("s", *([["cmd"]] if call == "ensure" else []))
    assert caught.value.errno == errno.ENOTSUP

"""Listening, connecting and starting servers, and the example daemon."""

import contextlib
import errno
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import cubby
from support import PATIENCE, TOP, need_root, python, run, running, waiting

DAEMON = [sys.executable, TOP / "docs/examples/daemon.py"]


def test_both_ends_are_ordinary_sockets(root):
    with root.listen("n") as server, root.connect("n") as client, server.accept() as peer:
        client.sendall(b"ping")
        assert peer.recv(4) == b"ping"
        for end in (client, peer):
            assert os.get_blocking(end.fileno())
            assert not end.get_inheritable()
        with socket.socket(socket.AF_UNIX) as plain:
            plain.connect(str(root.socket_path("n")))
    assert os.listdir(root.path) == []


def test_no_server(root):
    with pytest.raises(FileNotFoundError):
        root.connect("n")
    with pytest.raises(TimeoutError):
        root.connect("n", timeout=0.01)


@pytest.mark.parametrize(("timeout", "code"), [(0, errno.EWOULDBLOCK), (0.03, errno.ETIMEDOUT)])
def test_second_server_and_idle_accept_are_busy(root, timeout, code):
    with root.listen("n") as server:
        with pytest.raises(cubby.BusyError) as second:
            root.listen("n", timeout=timeout)
        with pytest.raises(cubby.BusyError) as idle:
            server.accept(timeout=timeout)
    assert second.value.errno == idle.value.errno == code


def test_standby_server_takes_over(root):
    first = root.listen("n")
    with waiting(root.listen, "n", timeout=PATIENCE) as standby:
        first.close()
        with standby.result():
            root.connect("n").close()


def test_closing_a_server_ends_accept_in_other_threads(root):
    with contextlib.ExitStack() as threads:
        with root.listen("n") as server:
            accepts = [
                threads.enter_context(waiting(server.accept, timeout=PATIENCE)) for _ in range(3)
            ]
        for accept in accepts:
            with pytest.raises(ValueError, match="server is closed"):
                accept.result()


def test_client_of_another_user_is_turned_away(root):
    need_root()
    source = """
        import socket
        os.chdir(root.path)
        os.chmod(".", 0o711)
        os.chmod("n.sock", 0o777)
        os.setuid(1001)
        with socket.socket(socket.AF_UNIX) as client:
            client.connect("n.sock")
    """
    with root.listen("n") as server:
        assert run(python(source)).stderr == ""
        root.path.chmod(0o700)
        with pytest.raises(PermissionError) as caught:
            server.accept()
        assert caught.value.reason == "peer"
        with root.connect("n"):
            server.accept().close()


def test_collected_server_warns_and_stops_serving(root):
    with pytest.warns(ResourceWarning, match="Server"):
        root.listen("n")
    assert os.listdir(root.path) == []


@pytest.mark.parametrize(
    ("command", "error"), [("sh -c true", TypeError), ([], ValueError), (["a\0b"], ValueError)]
)
def test_bad_command(root, command, error):
    with pytest.raises(error):
        root.ensure("n", command)


def test_activated_server_gets_descriptor_3(root):
    serve = "import socket; socket.socket(fileno=3).accept()[0].sendall(b'hi')"
    command = [sys.executable, "-c", serve]
    with root.ensure("n", command, activate=True, timeout=PATIENCE) as client:
        assert client.recv(2) == b"hi"
    root.listen("n", timeout=PATIENCE).close()


def test_example_serves_alone_until_stopped(monkeypatch, root):
    monkeypatch.setenv("CUBBY_APP", "app")
    with running([*DAEMON, "serve"]) as server, root.connect("daemon", timeout=PATIENCE):
        second = run([*DAEMON, "serve"])
        assert second.returncode == 75
        assert second.stderr.startswith("cubby: ")
        assert run([*DAEMON, "ask", "hé llo"]).stdout == f"{server.pid} hé llo\n"
        assert run([*DAEMON, "ask", "stop"]).stdout == f"{server.pid} stop\n"
        assert server.wait(PATIENCE) == 0
        assert server.stderr.read() == ""


def test_example_starts_one_server_for_racing_clients():
    try:
        with ThreadPoolExecutor(4) as pool:
            answers = {result.stdout for result in pool.map(run, [[*DAEMON, "ask", "x"]] * 4)}
    finally:
        pid, _ = run([*DAEMON, "ask", "stop"]).stdout.split()
    assert answers == {f"{pid} x\n"}
    cubby.Root("example").listen("daemon", timeout=PATIENCE).close()

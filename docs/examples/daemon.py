#!/usr/bin/env python3
"""A daemon that its clients start and upgrade, and that leaves without losing one.

daemon.py serve                 answers each line with "PID LINE", until the line "stop"
daemon.py ask TEXT [VERSION]    prints the answer to TEXT, from a server of that version
daemon.py stop                  ends a server that ask started
"""

import os
import signal
import socket
import sys
import threading

import cubby

SOCKET = "daemon"
IDLE_SECONDS = 600


def converse(server: cubby.Server, client: socket.socket, stopped: threading.Event) -> None:
    text = b""
    try:
        with client, client.makefile("rb") as lines:
            for line in lines:
                text = line.removesuffix(b"\n")
                if text == b"stop":
                    server.close()  # first, so that whoever reads the answer finds the name free
                client.sendall(b"%d %s\n" % (os.getpid(), text))
                if text == b"stop":
                    break
    except ConnectionError as error:
        print(f"daemon: a client left early: {error}", file=sys.stderr)
    finally:
        if text == b"stop":
            stopped.set()


def serve(root: cubby.Root) -> None:
    stopped = threading.Event()
    threads: list[threading.Thread] = []
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])  # until it can start a drain
    with root.listen(SOCKET) as server:  # BusyError if another process is serving
        signal.signal(signal.SIGTERM, lambda *_: None if server.closed else server.drain())
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        while True:
            threads = [thread for thread in threads if thread.is_alive()]
            try:
                client = server.accept(timeout=IDLE_SECONDS)
            except cubby.BusyError:
                if not any(thread.is_alive() for thread in threads):
                    server.drain()
            except PermissionError as error:  # another user's client was turned away
                print(error, file=sys.stderr)
            except EOFError:  # the drain has given its last client
                break
            except ValueError:  # converse closed the server
                stopped.wait()
                return
            else:
                arguments = (server, client, stopped)
                threads.append(threading.Thread(target=converse, args=arguments, daemon=True))
                threads[-1].start()
        for thread in threads:
            thread.join()


def ask(root: cubby.Root, text: str, version: str | None) -> None:
    command = [sys.executable, os.path.abspath(__file__), "serve"]
    server = root.ensure(SOCKET, command, server_version=version, cwd="/", timeout=30)
    with server, server.makefile("rb") as lines:
        server.sendall(os.fsencode(text) + b"\n")
        answer = lines.readline()
    if not answer:
        raise ConnectionError("daemon: the server left without answering")
    sys.stdout.buffer.write(answer)


def main(arguments: list[str]) -> int:
    try:
        with cubby.Root(os.environ.get("CUBBY_APP") or "example") as root:
            match arguments:
                case ["serve"]:
                    serve(root)
                case ["ask", text]:
                    ask(root, text, None)
                case ["ask", text, version]:
                    ask(root, text, version)
                case ["stop"]:
                    root.stop(SOCKET)
                case _:
                    print("usage: daemon.py serve | ask TEXT [VERSION] | stop", file=sys.stderr)
                    return 2
    except OSError as error:
        print(error, file=sys.stderr)
        return 75 if isinstance(error, cubby.BusyError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

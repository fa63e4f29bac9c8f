#!/usr/bin/env python3
"""A daemon of which only one runs at a time, and a client that starts it when needed.

daemon.py serve       answers each line with "PID LINE", until the line "stop"
daemon.py ask TEXT    prints the answer to TEXT
"""

import os
import socket
import sys
import threading

import cubby

SOCKET = "daemon"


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
    with root.listen(SOCKET) as server:  # BusyError if another process is serving
        while True:
            try:
                client = server.accept()
            except PermissionError as error:  # another user's client was turned away
                print(error, file=sys.stderr)
                continue
            except ValueError:  # converse closed the server
                stopped.wait()
                return
            threading.Thread(target=converse, args=(server, client, stopped), daemon=True).start()


def ask(root: cubby.Root, text: str) -> None:
    command = [sys.executable, os.path.abspath(__file__), "serve"]
    with root.ensure(SOCKET, command, timeout=30) as server, server.makefile("rb") as lines:
        server.sendall(os.fsencode(text) + b"\n")
        answer = lines.readline()
    if not answer:
        raise ConnectionError("daemon: the server left without answering")
    sys.stdout.buffer.write(answer)


def main(arguments: list[str]) -> int:
    if arguments != ["serve"] and (len(arguments) != 2 or arguments[0] != "ask"):
        print("usage: daemon.py serve | daemon.py ask TEXT", file=sys.stderr)
        return 2
    try:
        with cubby.Root(os.environ.get("CUBBY_APP") or "example") as root:
            if arguments[0] == "serve":
                serve(root)
            else:
                ask(root, arguments[1])
    except OSError as error:
        print(error, file=sys.stderr)
        return 75 if isinstance(error, cubby.BusyError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Carries out the table's orders with the Python binding. README.md has the protocol."""

import errno
import os
import sys
import time
from pathlib import Path
from typing import Any

import cubby

POLICY_ORDERS = {"check", "peek", "touch"}
SWITCHES = {"shared", "activate", "clear-env", "force", "dry-run"}
SWITCHES |= {"edit", "in-place", "keep-links", "keep-times", "allow-hardlinks", "skip-unreadable"}


class WorkError(Exception):
    pass


def next_order() -> list[str]:
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    print(".", flush=True)
    return line.split()


def hold(answer: str, held: cubby.Lock | cubby.Turn) -> str:
    print(answer + " owner-died" * held.owner_died, flush=True)
    order = next_order()
    if order == ["fail"]:
        raise WorkError
    if order == ["abandon"] and isinstance(held, cubby.Lock):
        held.abandon()
    return "ok"


def report(items: list[cubby.Item]) -> str:
    return " ".join(f"{item.kind}:{item.name}:{item.state}" for item in items)


def describe(kind: str, run: cubby.Run) -> str:
    fields = (kind, run.version, run.key, run.exit_status)
    return ":".join("" if field is None else str(field) for field in fields)


def parse(words: list[str]) -> tuple[list[str], dict[str, Any]]:
    operands: list[str] = []
    options: dict[str, Any] = {}
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if word == "--":
            return operands, {**options, "command": words[index + 1 :]}
        if name in ("timeout", "grace"):
            options[name] = int(value) / 1000
        elif name == "slots":
            options[name] = int(value)
        elif name == "env":
            options[name] = dict([value.split(":")])
        elif equals:
            options[name.replace("-", "_")] = value
        elif word in SWITCHES:
            options[word.replace("-", "_")] = True
        else:
            operands.append(word)
    return operands, options


def obey_in(root: cubby.Root, words: list[str], options: dict[str, Any]) -> str:
    match words:
        case ["lock", name]:
            with root.lock(name, **options) as lock:
                return hold("held", lock)
        case ["once", name]:
            with root.once(name, **options) as turn:
                return hold("turn", turn) if turn else "done"
        case ["reset", name]:
            root.reset_once(name, **options)
            return "ok"
        case ["count", name, times]:
            for _ in range(int(times)):
                with root.lock(name):
                    seen = int(Path("counter").read_text())
                    time.sleep(0.001)
                    Path("counter").write_bytes(b"%d\n" % (seen + 1))
            return "ok"
        case ["await", name]:
            root.wait_flag(name, **options)
            return "ok"
        case ["ensure", name]:
            root.ensure(name, **options).close()
            return "connected"
        case ["stop", name]:
            root.stop(name, **options)
            return "stopped"
        case ["log", name]:
            return root.log_path(name, **options).name
        case ["runs"]:
            return " ".join(describe(item.kind, item.run) for item in root.status() if item.run)
        case ["status"]:
            return report(root.status())
        case ["clean"]:
            return report(root.clean(**options))
    return f"no such order: {words}"


def obey_policy(verb: str, directory: str, path: str, *words: str) -> str:
    rules: dict[str, Any] = {"allow": [os.path.abspath(directory)]}
    for word in words:
        name, _, value = word.partition("=")
        if value:
            rule = value if name.endswith("glob") else os.path.abspath(value)
            rules.setdefault(name.replace("-", "_"), []).append(rule)
    policy = cubby.Policy(**rules, follow_allowed="follow-allowed" in words)
    if verb == "check":
        answer = policy.decide(path, write="write" in words, on_disk="on-disk" in words)
        return f"{answer.decision} {answer.reason or ''}".strip()
    with policy.open_dir(".") as box:
        if verb == "peek":
            return box.read_bytes(path).decode().strip()
        box.write_bytes(path, b"")
    return "ok"


def obey_beneath(box: cubby.Dir, words: list[str], options: dict[str, Any]) -> str:
    match words:
        case ["find", path]:
            return " ".join(sorted(box.find(path, **options)))
        case ["write", path, text]:
            box.write_bytes(path, text.encode(), **options)
        case ["chmod", path, mode]:
            box.chmod(path, int(mode, 8))
        case ["copy", source, destination]:
            box.copy(source, destination, **options)
    return "ok"


def obey(words: list[str], options: dict[str, Any]) -> str:
    match words:
        case ["doctor", kind]:
            return report([item for item in cubby.doctor("app") if item.kind == kind])
        case ["lock-file", path]:
            with cubby.lock_file(path, **options) as lock:
                return hold("held", lock)
        case ["read", directory, path]:
            with cubby.Dir(directory) as box:
                return box.read_bytes(path).decode().strip()
        case ["find" | "write" | "chmod" | "copy" as verb, directory, *rest]:
            with cubby.Dir(directory) as box:
                return obey_beneath(box, [verb, *rest], options)
    with cubby.Root("app") as root:
        return obey_in(root, words, options)


while True:
    try:
        order = next_order()
        answer = obey_policy(*order) if order[0] in POLICY_ORDERS else obey(*parse(order))
    except WorkError:
        answer = "failed"
    except cubby.Error as error:
        # On Windows, Python gives some errno values the names of Winsock.
        name = errno.errorcode[error.errno or 0].removeprefix("WSA")
        answer = (
            f"{name.replace('EWOULDBLOCK', 'EAGAIN')} reason={error.reason} "
            f"status={error.exit_status} path={os.path.basename(error.filename or '')}"
        )
    print(answer, flush=True)

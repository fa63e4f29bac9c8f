"""agent.py KIND DIRECTORY: agent.c for cubby, cubby-file or filelock, imported from there."""

import os
import sys
import time

DEADLINE = 600
kind, sys.path[0] = sys.argv[1:]

if kind == "cubby":
    import cubby

    root = cubby.Root(os.environ["CUBBY_APP"])

    def lock():
        return root.lock("x", timeout=DEADLINE)
elif kind == "cubby-file":
    import cubby

    path = os.path.abspath("cubby-file")

    def lock():
        return cubby.lock_file(path, timeout=DEADLINE)
else:
    import filelock

    # Making the object once is filelock's cheapest use.
    path = os.path.abspath(f"filelock-{filelock.__version__}")
    reused = filelock.FileLock(path, timeout=DEADLINE)

    def lock():
        return reused


def loop(count):
    start = time.monotonic_ns()
    for _ in range(count):
        with lock():
            pass
    return (time.monotonic_ns() - start) / count


left_at = 0
for line in sys.stdin:
    order, number = line.split()
    if order == "loop":
        print(loop(int(number)), flush=True)
    elif order == "take":
        with lock():
            print(time.monotonic_ns(), flush=True)
            order, number = next(sys.stdin).split()
            assert order == "leave"
            time.sleep(int(number) / 1e6)
            left_at = time.monotonic_ns()
    else:
        assert order == "when"
        print(left_at, flush=True)

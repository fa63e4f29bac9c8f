"""worker.c in Python."""

import itertools
import os
import signal
import sys
import time
from pathlib import Path

import cubby


def update(recount, die):
    last = Path("ledger").read_text().count("\n") if recount else int(Path("counter").read_text())
    time.sleep(0.001)
    with open("ledger", "a") as ledger:
        ledger.write(f"{last + 1} py\n")
    if die:
        os.kill(os.getpid(), signal.SIGKILL)
    with open("counter", "r+") as counter:
        counter.write(f"{last + 1}\n")


with cubby.Root("cubby") as root:
    for turn in itertools.count(1):
        is_last = turn == int(sys.argv[2])
        if sys.argv[1] == "locked":
            with root.lock("ledger") as lock:
                update(lock.owner_died, is_last)
        else:
            update(True, is_last)
        if turn == 1:
            print(os.getpid(), flush=True)
        time.sleep(0.005)

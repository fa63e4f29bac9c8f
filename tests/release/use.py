"""What helpers.bash expects of every program: see `meets_the_command`."""

import sys
from pathlib import Path

import cubby

with cubby.Root("cubby") as root, cubby.Dir(".") as here:
    try:
        with root.lock("job", key="a key", timeout=0):
            sys.exit("the lock was not held")
    except cubby.BusyError:
        Path("waiting").touch()
    with root.lock("job", key="a key", timeout=120) as lock:
        here.write_bytes("result", b"died=%d\n" % lock.owner_died)

"""under.py python|filelock SECONDS CMD...: runs CMD under a lock on `data`, or exits with 75."""

import subprocess
import sys

import filelock

import cubby

tool, seconds, *command = sys.argv[1:]
lock = cubby.lock_file if tool == "python" else filelock.FileLock
try:
    with lock("data", timeout=float(seconds)):
        sys.exit(subprocess.call(command))
except TimeoutError:
    sys.exit(75)

"""check.py ALLOWED DENIED: `cubby check --stdin` as one would write it in Python."""

import json
import sys
from os.path import normpath

allowed, denied = sys.argv[1:]


def is_within(path, root):
    return path == root or path.startswith(root + "/")


def decide(text):
    path = normpath(text)
    if is_within(path, ".."):
        return {"input": text, "decision": "reject", "reason": "escapes"}
    if not path.startswith("/"):
        path = allowed if path == "." else f"{allowed}/{path}"
    if not is_within(path, allowed) or is_within(path, denied):
        return {"input": text, "decision": "deny", "path": path}
    rel = path[len(allowed) + 1 :] or "."
    return {"input": text, "decision": "allow", "path": path, "root": allowed, "rel": rel}


encode = json.JSONEncoder(separators=(",", ":")).encode
for line in sys.stdin:
    sys.stdout.write(encode(decide(line[:-1])) + "\n")

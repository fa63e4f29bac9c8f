"""status, doctor and clean: what Python adds to the rows in tests/scenarios."""

import errno
import json
import os
import pickle
from pathlib import Path

import pytest

import cubby
from support import COMMAND, run


def as_json(item: cubby.Item) -> dict[str, object]:
    changed = {"path": str(item.path or ""), "holders": [*item.holders], "errno": item.errno or 0}
    return {name: value for name, value in (item._asdict() | changed).items() if value is not None}


def test_reports_are_the_commands(root: cubby.Root) -> None:
    (root.path / "odd.flag").symlink_to("nowhere")
    with root.lock("n"), root.listen("n"):
        for verb, report in (("status", root.status()), ("doctor", cubby.doctor("app"))):
            printed = json.loads(run([COMMAND, "-a", "app", verb, "--json"]).stdout)["items"]
            assert list(map(as_json, report)) == printed != []


def test_item_has_python_types_and_any_name(root: cubby.Root) -> None:
    name = os.fsdecode(b"caf\xe9")
    with root.lock(name):
        assert root.status() == [
            cubby.Item("lock", name, "held", root.path / f"{name}.lock", "", (os.getpid(),), None)
        ]


def test_doctor_takes_the_options_of_a_root_and_makes_nothing(tmp_path: Path) -> None:
    def root_item(*, strict: bool) -> cubby.Item:
        return next(
            i for i in cubby.doctor("app", parent=tmp_path, strict=strict) if i.kind == "root"
        )

    path = tmp_path / f"app-{os.geteuid()}"
    assert root_item(strict=False)[:4] == ("root", "app", "missing", path)
    path.mkdir()
    path.chmod(0o755)
    assert [root_item(strict=strict).errno for strict in (False, True)] == [None, errno.EACCES]
    with pytest.raises(cubby.InvalidError):
        cubby.doctor("a/b")


def test_failed_clean_raises_with_its_whole_report(root: cubby.Root) -> None:
    (root.path / "a.lock").symlink_to("nowhere")
    root.lock("b").abandon()
    with pytest.raises(PermissionError, match=r"^cubby: .*a\.lock") as caught:
        root.clean(force=True)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert error.filename == str(root.path / "a.lock")
        assert [(item.state, item.errno) for item in error.items] == [
            ("failed", errno.EACCES),
            ("removed", None),
        ]

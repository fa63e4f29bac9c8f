"""The path policy."""

import os
from pathlib import Path

import pytest

import cubby


def test_decisions():
    policy = cubby.Policy(["/srv/w", Path("/srv/v")], deny="/srv/w/.git")
    assert policy.decide("a/../b") == ("allow", None, Path("/srv/w/b"), Path("/srv/w"), Path("b"))
    assert policy.decide("/srv/wx") == ("deny", None, Path("/srv/wx"), None, None)
    assert policy.decide(b"/srv/v/\xff").rel == Path(os.fsdecode(b"\xff"))
    assert policy.decide("/srv/v")
    assert not policy.decide(".git/config")


@pytest.mark.parametrize(("path", "reason"), [("", "empty"), ("a\0b", "nul"), ("../w", "escapes")])
def test_rejection_is_false(path, reason):
    decision = cubby.Policy("/srv/w").decide(path)
    assert decision == ("reject", reason, None, None, None)
    assert not decision


def test_base_and_allow_all():
    policy = cubby.Policy(allow_all=True, deny=["/etc"], base="/srv")
    assert policy.decide("x").path == Path("/srv/x")
    assert not policy.decide("/etc/x")


@pytest.mark.parametrize("root", ["relative", "/srv/w/", "/srv/../w", "/"])
def test_root_must_be_canonical(root):
    with pytest.raises(cubby.InvalidError):
        cubby.Policy(root)


def test_mistakes_are_warnings_or_errors_when_strict(tree):
    with pytest.warns(cubby.CubbyWarning, match="/elsewhere") as seen:
        cubby.Policy("/srv/w", deny="/elsewhere")
    assert seen[0].message.reason == "ineffective"
    with pytest.raises(PermissionError):
        cubby.Policy("/srv/w", deny="/elsewhere", strict=True)
    with pytest.warns(cubby.CubbyWarning, match="missing"):
        cubby.Policy(tree / "missing", check_disk=True)


def test_open_applies_the_rules_and_confinement(tree):
    audited = []
    policy = cubby.Policy(tree, deny=tree / "sub", audit=lambda _, e: audited.append(e.reason))
    with policy.open("new", "w") as file:
        file.write("text")
    with policy.open(tree / "new") as file:
        assert file.read() == "text"
    with policy.open_dir(tree) as box:
        for call, path in [(policy.open, "link"), (policy.open, "sub/file"), (box.rmtree, "sub")]:
            with pytest.raises(cubby.RefusedError):
                call(path)
    assert audited == ["symlink", "denied", "denied"]

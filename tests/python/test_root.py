"""The root, names, errors, warnings, flags and private files."""

import copy
import errno
import hashlib
import os
import pickle
import shutil
import stat
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import cubby
from support import COMMAND, PATIENCE, need_root, run


def permissions(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_root_and_version_are_the_commands(root):
    assert run([COMMAND, "-a", "app", "path"]).stdout == f"{root.path}\n"
    assert permissions(root.path) == 0o700
    assert cubby.__version__ in run([COMMAND, "--version"]).stdout.split()


def test_parent_and_scope(place, tmp_path, monkeypatch):
    assert cubby.Root("app", parent=tmp_path).path == tmp_path / f"app-{os.geteuid()}"
    monkeypatch.delenv("CUBBY_PARENT")
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(place))
    assert cubby.Root("app", scope="persistent").path == place / ".local/state/app/keep"
    assert cubby.Root("app", scope="boot").path.name.startswith("run-")
    with pytest.raises(ValueError, match="auto, boot, persistent"):
        cubby.Root("app", scope="session")


def test_squatted_root_is_a_permission_error_that_survives_pickling(place):
    squat = place / f"app-{os.geteuid()}"
    squat.symlink_to(place)
    with pytest.raises(PermissionError) as caught:
        cubby.Root("app")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, cubby.Error)
        assert isinstance(error, PermissionError)
        assert (error.errno, error.reason, error.filename) == (errno.EACCES, "squatted", str(squat))
        assert str(error).startswith(f"cubby: {squat}: Permission denied (EACCES): ")


def test_another_users_root_is_a_permission_error(root):
    need_root()
    os.chown(root.path, 1001, 1001)
    with pytest.raises(PermissionError, match="uid 1001"):
        cubby.Root("app")


def test_warning_points_at_the_caller(root):
    root.path.chmod(0o755)
    with pytest.warns(cubby.CubbyWarning, match=str(root.path)) as seen:
        cubby.Root("app").close()
    assert [warning.filename for warning in seen] == [__file__]
    assert seen[0].message.filename == str(root.path)


def test_warning_raised_as_an_error_leaves_nothing_open(root):
    root.path.chmod(0o755)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(cubby.CubbyWarning):
            cubby.Root("app")


def test_strict_turns_a_warning_into_a_permission_error(root):
    root.path.chmod(0o755)
    with pytest.raises(PermissionError):
        cubby.Root("app", strict=True)


def test_removed_root_is_stale(root):
    shutil.rmtree(root.path)
    with pytest.raises(cubby.Error) as caught:
        root.set_flag("n")
    assert (caught.value.errno, caught.value.reason) == (errno.ESTALE, "stale")


def test_closed_root_refuses_work(root):
    root.close()
    root.close()
    assert root.closed
    with pytest.raises(ValueError, match="root is closed"):
        root.lock("n")
    with pytest.raises(ValueError, match="cannot be used again"), root:
        pass


def test_handles_cannot_be_copied(root):
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(root)


@pytest.mark.parametrize("name", ["", "a/b", ".hidden", "a\nb", "x" * 129, "a\0b", "\ud800"])
def test_bad_name_is_a_value_error(root, name):
    for call in (cubby.Root, root.lock, root.set_flag, root.listen, root.once, root.spill_path):
        with pytest.raises(ValueError, match=r"cubby: |null byte|surrogate"):
            call(name)
    assert os.listdir(root.path) == []


@pytest.mark.parametrize("name", [None, 7, ["n"]])
def test_name_of_the_wrong_type(root, name):
    with pytest.raises(TypeError):
        root.lock(name)


def test_name_that_is_not_utf8(root):
    assert root.set_flag(b"caf\xe9")
    assert root.test_flag(os.fsdecode(b"caf\xe9"))
    assert os.listdir(os.fsencode(root.path)) == [b"caf\xe9.flag"]


@pytest.mark.parametrize("key", ["", "/a/project", "\udcff"])
def test_key_is_hashed_into_the_name(root, key):
    root.set_flag("n", key=key)
    digest = hashlib.sha256(os.fsencode(key)).hexdigest()[:16]
    assert os.listdir(root.path) == [f"n-{digest}.flag"]


def test_key_is_never_cut_at_a_nul(root):
    with pytest.raises(ValueError, match="null byte"):
        root.set_flag("n", key="a\0b")


def test_one_thread_wins_a_flag_and_wakes_a_waiter(root):
    with pytest.raises(TimeoutError):
        root.wait_flag("n", timeout=0.01)
    with ThreadPoolExecutor(9) as pool:
        waiter = pool.submit(root.wait_flag, "n", timeout=PATIENCE)
        assert sum(pool.map(root.set_flag, ["n"] * 8)) == 1
        waiter.result()
    assert root.test_flag("n")
    root.clear_flag("n")
    root.clear_flag("n")
    assert not root.test_flag("n")


def test_nameless_spill(root):
    with root.open_spill() as file:
        file.write(b"secret")
        file.seek(0)
        assert file.read() == b"secret"
        assert os.listdir(root.path) == []
        assert not os.get_inheritable(file.fileno())


def test_named_spill(root):
    path = root.write_spill("n", bytearray(b"one"))
    assert (path.read_bytes(), permissions(path)) == (b"one", 0o600)
    with root.spill_writer("n", encoding="utf-8") as file:
        print("two", file=file, flush=True)
        assert path.read_bytes() == b"one"
    assert root.spill_path("n").read_bytes() == b"two\n"
    root.remove_spill("n")
    assert os.listdir(root.path) == []


def test_scratch_is_removed_with_its_content(root):
    with root.scratch() as path:
        assert (path.parent, permissions(path)) == (root.path, 0o700)
        (path / "a/b").mkdir(parents=True)
    assert os.listdir(root.path) == []


def test_collected_scratch_warns_and_is_removed(root):
    with pytest.warns(ResourceWarning, match="Scratch"):
        root.scratch()
    assert os.listdir(root.path) == []

"""Joins a release's Python tests, to show which binding and command they and their children use."""

import os
from pathlib import Path

import cubby
from support import COMMAND, python, run


def test_the_suite_runs_todays_build() -> None:
    installed = Path(os.environ["CUBBY_TEST_WORK"], "python").resolve()
    assert Path(cubby.__file__).resolve().is_relative_to(installed)
    assert run(python("print(cubby.__file__)")).stdout == f"{cubby.__file__}\n"
    assert f" {installed}/" in Path("/proc/self/maps").read_text()
    assert COMMAND.samefile(Path(os.environ["CUBBY_TEST_BUILD"], "bin/cubby"))

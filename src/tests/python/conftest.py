import os
import subprocess
import sys
import textwrap

import pytest

import clfft

pytest.register_assert_rewrite("support")


def pytest_report_header():
    return f"{clfft.__file__} on {clfft.get_queue().device.name}"


def pytest_collection_modifyitems(items):
    """Keeps the shard that GoogleTest's variables choose."""
    first = int(os.environ.get("GTEST_SHARD_INDEX", 0))
    items[:] = items[first :: int(os.environ.get("GTEST_TOTAL_SHARDS", 1))]


@pytest.fixture(autouse=True, scope="session")
def files_of_its_own(tmp_path_factory):
    """The tests neither depend on the user's caches and tuning, nor add to them."""
    for name in ("CLFFT_CACHE_PATH", "CLFFT_TUNING_PATH", "XDG_CACHE_HOME"):
        os.environ[name] = str(tmp_path_factory.mktemp(name))


@pytest.fixture(autouse=True)
def strides_as_given(monkeypatch):
    """The tests' small NumPy arrays stand for large ones, which are not put in C's order."""
    monkeypatch.setattr(clfft._transform, "SMALL_BYTES", 0)


@pytest.fixture
def queue():
    return clfft.get_queue()


@pytest.fixture
def python(tmp_path):
    """Gives the output of a program, which must end well and with nothing on stderr."""

    def run(program, **variables):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(program)],
            cwd=tmp_path,
            env={**os.environ, **{name: str(value) for name, value in variables.items()}},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run

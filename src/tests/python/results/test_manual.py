"""What the documents say. Their code must print what its comments promise."""

import re
from pathlib import Path

import pytest

import clfft

ROOT = Path(__file__).resolve().parents[4]


@pytest.mark.parametrize("page", ["README.md", "doc/python.md", "doc/formulas.md", "doc/nufft.md"])
def test_the_code_on_a_page(page, python):
    text = (ROOT / page).read_text(encoding="utf-8")
    code = "".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    promised = re.findall(r"^print\(.*\) +# (.*)", code, re.MULTILINE)
    assert promised and python(code).splitlines() == promised


def test_pip_is_told_the_librarys_version():
    assert f'\nversion = "{clfft.__version__}"\n' in (ROOT / "pyproject.toml").read_text()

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


def test_the_version_is_the_headers():
    header = (ROOT / "src/include/clFFT.version.h").read_text()
    assert clfft.__version__.split(".") == re.findall(r" (\d+)\n", header)

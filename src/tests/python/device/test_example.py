"""The examples."""

from pathlib import Path

import matplotlib.image
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[4]


def test_the_example_checks_itself_and_draws_both_liquids(python, tmp_path):
    output = python((ROOT / "examples" / "phase_separation.py").read_text())
    assert "The free energy fell to 0.07" in output
    picture = matplotlib.image.imread(tmp_path / "phase_separation.png")
    redness = picture[..., 0] - picture[..., 2]
    assert np.mean(redness > 0.2) > 0.1 and np.mean(redness < -0.2) > 0.1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("denoise", "The noise fell by 1"),
        ("navier_stokes", "fell from 0.125"),
        ("radial_mri", "The error fell"),
    ],
)
def test_the_others_check_themselves_and_draw(python, tmp_path, name, words):
    assert words in python((ROOT / "examples" / f"{name}.py").read_text())
    assert matplotlib.image.imread(tmp_path / f"{name}.png").std() > 0.1

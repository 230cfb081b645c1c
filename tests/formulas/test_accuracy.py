"""The errors against measured runs stay within what docs/methods.md tells users to expect."""

import numpy as np
import pytest

from tests.measured.accuracy import errors

LIMITS = {
    "Serving, cache pool": (0.02, 0.08),
    "Serving, peak output": (0.13, 0.26),
    "Serving, tokens held": (0.02, 0.08),
    "Serving, weights on a GPU": (0.02, 0.08),
    "Training memory, HF Trainer": (0.05, 0.15),
    "Training memory, Megatron": (0.05, 0.15),
    "Training memory, nanotron": (0.12, 0.30),
    "Training memory, torchtitan": (0.20, 0.45),
    "Training speed, Megatron and Llama 3": (0.15, 0.30),
}


@pytest.fixture(scope="module")
def found():
    return errors()


@pytest.mark.parametrize("name", LIMITS)
def test_median_and_ninetieth_percentile(found, name):
    assert (np.percentile(abs(found[name]), [50, 90]) <= LIMITS[name]).all()
